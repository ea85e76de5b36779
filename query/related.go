package query

func relatedPrimitives() []primitive { return nil }
