package query

import (
	"aurum/lshshard"
	"aurum/profile/catalog"
)

// View is the form in which results are shown. The empty view lets the query choose.
type View string

// The views.
const (
	ViewColumns View = "columns"
	ViewTables  View = "tables"
	ViewPaths   View = "paths"
)

// Options says how to present a query's results.
type Options struct {
	View View
}

// Result is the answer to a query. Only the list that View names is filled, best first.
type Result struct {
	View      View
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
}

// ScoredTable is one result of the tables view.
type ScoredTable struct {
	ID    catalog.TableID
	Score float64
}

// Path is one result of the paths view. Its hops are in travel order.
type Path struct {
	Score float64
	Hops  []Edge
}

// Edge is an edge between two named columns. The link's To is the number of the column To.
type Edge struct {
	From, To catalog.ColumnID
	Link     lshshard.Link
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
