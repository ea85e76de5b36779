package query

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/drs"
)

// implementation returns a value's content: a *drs.Set that it has passed to keep, or a relation.
type implementation func(r *run, ctx context.Context, call invocation) (any, error)

type primitive struct {
	signature
	doc string
	run implementation
}

// registry lists the primitives. A new one needs an entry here, and a row in docs/srql.md.
func registry() []primitive {
	words := []parameter{{name: "words", repeated: true}}
	sought := []parameter{{name: "values", repeated: true}}
	things := []parameter{{name: "x", repeated: true}}
	edges := []parameter{{name: "x", optional: true}, {name: "min", optional: true}}
	ends := []parameter{{name: "a"}, {name: "b"}, {name: "relation"}, {name: "hops", fallback: 3}, {name: "limit", fallback: 1000}}
	return slices.Concat(setPrimitives(), unionPrimitives(), relatedPrimitives(), []primitive{
		{signature{"schemaSearch", words}, "columns whose name, comment or note has any of the words", searchNames(drs.Columns)},
		{signature{"tableSearch", words}, "tables whose name, comment or note has any of the words", searchNames(drs.Tables)},
		{signature{"valueSearch", sought}, "columns that hold any of the values, whole or as a word", (*run).searchValues},
		{signature{"columns", things}, "the same things as columns", convertTo(drs.Columns)},
		{signature{"table", things}, "the same things as tables", convertTo(drs.Tables)},
		{signature{"jaccardContentSim", edges}, "columns with much the same values", follow(lshshard.Jaccard)},
		{signature{"cosineSim", edges}, "columns of text with much the same words", follow(lshshard.Cosine)},
		{signature{"rangeSim", edges}, "columns whose numbers or dates are spread alike", follow(lshshard.Range)},
		{signature{"attributeNameSim", edges}, "columns with a similar name", follow(lshshard.Name)},
		{signature{"overlap", edges}, "keys that hold a column's values, and columns whose values a key holds", follow(lshshard.Overlap)},
		{signature{"pkfkCandidate", edges}, "keys that a column refers to, and columns that refer to a key", follow(lshshard.PKFK)},
		{signature{"path", ends}, "the ways from a to b, shortest first", (*run).findPaths},
	})
}

// Primitive describes a built-in function, for help and completion.
type Primitive struct{ Name, Signature, Doc string }

// Primitives lists the built-in functions.
func Primitives() []Primitive {
	var list []Primitive
	for _, p := range registry() {
		list = append(list, Primitive{p.name, p.String(), p.doc})
	}
	return list
}

func convertTo(grain drs.Grain) implementation {
	return func(r *run, ctx context.Context, call invocation) (any, error) {
		set, err := r.setAs(ctx, call.arguments["x"], grain)
		if err != nil {
			return nil, err
		}
		return set.WithoutPaths(), nil
	}
}
