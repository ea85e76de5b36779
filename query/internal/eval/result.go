package eval

import (
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
	"aurum/query/internal/snapshot"
)

// ResultType is what a result lists; users choose it with --view. The empty one lets the query choose.
type ResultType string

// The types of result.
const (
	ColumnsResult ResultType = "columns"
	TablesResult  ResultType = "tables"
	PathsResult   ResultType = "paths"
)

// Options says how to present a query's results.
type Options struct {
	Type ResultType
	// Rank overrides the order that the program chose.
	Rank drs.Ranking
	// Limit keeps only so many of the best results, unless it is zero.
	Limit int
	// Why and How ask for an Explanation of the first MaxExplained results.
	Why, How bool
	// Vocabulary is the asked agent's glossary and functions.
	Vocabulary Vocabulary
	// Expect, if set, is told before the query comes to hold about so many bytes. It may wait, or refuse.
	Expect func(bytes int64) error
}

// Result is the answer to a query. It has Paths or Items, as its Type says, best first.
type Result struct {
	Type      ResultType
	Items     []Item
	Paths     []Path
	Truncated bool
	Gaps      []snapshot.Gap
	// Doubt says that even the best route is a guess, or that the model was missed.
	Doubt string
}

// Item is a column or, without one in its ID, a table.
type Item struct {
	ID        catalog.ColumnID
	Score     float64
	ScoreText string
	drs.Detail
	Explanation
}

// Explanation says why and how a result was found, as far as Options asked for it.
type Explanation struct {
	Why *Why
	How []Step
}

// Why lists the inputs that led to a result, and the edges on the way, best first.
type Why struct {
	// Inputs are searched terms in quotes, and the full names of tables and columns. ShortInputs has their short names.
	Inputs, ShortInputs []string
	Evidence            []joins.Hop
	// Truncated says that there is more than the limits allow.
	Truncated bool
}

// Step is a primitive on a result's best chain, with the term that it looked up and the thing that it gave.
type Step struct {
	Primitive, Term string
	Gave            catalog.ColumnID // without a column, a table
}

// Path is a way to join tables, with its explanation.
type Path struct {
	joins.Path
	Explanation
}
