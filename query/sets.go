package query

func setPrimitives() []primitive { return nil }
