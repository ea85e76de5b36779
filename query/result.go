package query

import (
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/knowledge"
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
	Rank Ranking
	// Why and How ask for an Explanation of the first MaxExplained results.
	Why, How bool
	// Vocabulary is the asked agent's glossary and functions.
	Vocabulary Vocabulary
}

// Ranking is an order of results: "certainty" or "coverage".
type Ranking = drs.Ranking

// Result is the answer to a query. Only the list that Type names is filled, best first.
type Result struct {
	Type      ResultType
	Columns   []ScoredColumn
	Tables    []ScoredTable
	Paths     []Path
	Truncated bool
	Gaps      []Gap
}

// Gap is a site whose part an answer lacks.
type Gap struct{ Site, Reason string }

// ScoredColumn is one result of the columns view.
type ScoredColumn struct {
	ID    catalog.ColumnID
	Score float64
	Detail
	Explanation
}

// ScoredTable is one result of the tables view.
type ScoredTable struct {
	ID    catalog.TableID
	Score float64
	Detail
	Explanation
}

// Detail is a drs.Detail with names for numbers. Its count is the result's score.
type Detail struct {
	Estimated bool
	Summary   string
	Matched   []string
	Aligned   []Pair
	Adds      []string // columns of the result's table
}

// Pair is a column of the asked table, and the result's column that holds the same kind of thing.
type Pair struct {
	From, To catalog.ColumnID
	Weight   float64
}

// Given is the column by which a view meets a term.
type Given struct {
	Term   string
	Column catalog.ColumnID
}

// Explanation says why and how a result was found, as far as Options asked for it.
type Explanation struct {
	Why *Why
	How []Step
}

// Why lists the inputs that led to a result, and the edges on the way, best first.
type Why struct {
	Inputs   []string
	Evidence []Evidence
	// Truncated says that there is more than the limits allow.
	Truncated bool
}

// Evidence is an edge, with its grounds in words.
type Evidence struct {
	Edge
	Text string
}

// Step is a primitive on a result's best chain, with the term that it looked up and the thing that it gave.
type Step struct {
	Primitive, Term string
	Gave            catalog.ColumnID // without a column, a table
}

// Warning says that a join multiplies or loses rows.
type Warning struct {
	Kind    string // "multiplies" or "loses"
	Hop     int    // counted from 1
	Rows    int64  // if not zero, an estimate of the rows that the join gives
	Message string
}

// Path is one result of the paths view. Its hops are in travel order.
type Path struct {
	Score float64
	Hops  []Edge
	// Tables and Gives are set for a view, whose hops are its joins, if it needs any.
	Tables   []catalog.TableID
	Gives    []Given
	Warnings []Warning
	Explanation
}

// Edge is an edge between two named columns. The link's To is the number of the column To.
type Edge struct {
	From, To catalog.ColumnID
	Link     lshshard.Link
	Also     []ColumnPair // the further pairs of a composite key
	Note     *knowledge.Annotation
}

// Class is a set of columns that are equal in what one kind scores.
type Class struct {
	Kind    lshshard.Kind
	Columns []catalog.ColumnID
}

// EdgeFilter chooses the edges to list.
type EdgeFilter struct {
	Kinds []lshshard.Kind // none: every kind
	// Min is the least weight. Nil lists all but the pkfk edges below lshshard.BelievedKey.
	Min *float64
}
