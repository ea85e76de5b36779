package query

func unionPrimitives() []primitive { return nil }
