package wire

import (
	"encoding/json"
	"fmt"
)

// The views of a query's results.
const (
	ViewColumns = "columns"
	ViewTables  = "tables"
	ViewPaths   = "paths"
)

// The rankings of a query's results.
const (
	RankCertainty = "certainty"
	RankCoverage  = "coverage"
)

// Query asks for an SRQL program to be run. Without a view, the program's value chooses one.
type Query struct {
	SRQL string `json:"query"`
	View string `json:"view,omitempty"`
	Rank string `json:"rank,omitempty"`
	Why  bool   `json:"why,omitempty"`
	How  bool   `json:"how,omitempty"`
	// SQL is a dialect, in which each path or view is then written as a join.
	SQL string `json:"sql,omitempty"`
	// Limit keeps only so many of the best results, unless it is zero.
	Limit int `json:"limit,omitempty"`
	// With is a file whose tables are in the catalog for this query alone.
	With *Upload `json:"with,omitempty"`
}

// Result is the answer to a query. Only the list that View names is filled, best first; in JSON it is "results".
type Result struct {
	Answer
	View    string
	Columns []ScoredColumn
	Tables  []ScoredTable
	Paths   []Path
}

// Standing is what a reader should know before using a result's table.
type Standing struct {
	Family  *Family `json:"family,omitempty"`
	Role    *Role   `json:"role,omitempty"`
	Contact string  `json:"contact,omitempty"`
	Stale   bool    `json:"stale,omitempty"`
	// Doubts says what is unsure about how the table was read.
	Doubts []string `json:"doubts,omitempty"`
}

// ScoredColumn is one result of the columns view.
type ScoredColumn struct {
	Column
	Score     float64 `json:"score"`
	ScoreText string  `json:"score_text"`
	Standing
	Detail
	Explanation
}

// ScoredTable is one result of the tables view.
type ScoredTable struct {
	Table
	Score     float64 `json:"score"`
	ScoreText string  `json:"score_text"`
	Standing
	Detail
	Explanation
}

// Path is one result of the paths view. It is stale if any of its tables is, and has the contacts of them all.
type Path struct {
	Score     float64  `json:"score"`
	ScoreText string   `json:"score_text"`
	Hops      []Hop    `json:"hops"`
	Contacts  []string `json:"contacts,omitempty"`
	Stale     bool     `json:"stale,omitempty"`
	// Rows is how many rows the whole join gives, if that is known. It is an estimate unless RowsExact is set.
	Rows      *int64 `json:"rows,omitempty"`
	RowsExact bool   `json:"rows_exact,omitempty"`
	RowsText  string `json:"rows_text,omitempty"`
	// Doubt says why a route is only a guess.
	Doubt string `json:"doubt,omitempty"`
	// Tables is set if the hops form a tree: for a route of three tables or more, and for a view, which also has Gives.
	Tables   []Table   `json:"tables,omitempty"`
	Gives    []Given   `json:"gives,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
	SQL      *JoinSQL  `json:"sql,omitempty"`
	Explanation
}

// Hop is an edge in the direction of travel, so From may be the key.
type Hop struct {
	Edge
	// Cardinality is N:1, 1:N, 1:1 or N:M. Only a join has it, and a match rate.
	Cardinality string `json:"cardinality,omitempty"`
	// MatchRate is the share of the referring column's distinct values that are in the key. It is nil if unknown.
	MatchRate *float64 `json:"match_rate,omitempty"`
	// RowMatchRate is the share of the referring table's rows with a value that find a match. It is nil if they were not counted.
	RowMatchRate *float64 `json:"row_match_rate,omitempty"`
	// IgnoresCase says that the join is made without regard to letter case and outer spaces.
	IgnoresCase bool `json:"ignores_case,omitempty"`
	// Via names the tables that a route passes over, since their keys only hand the same values on.
	Via []Table `json:"via,omitempty"`
	// ConditionColumns are those that Condition reads.
	ConditionColumns []Column `json:"condition_columns,omitempty"`
	// Reversed says that From is a join's key.
	Reversed bool `json:"reversed,omitempty"`
	Labels
}

// RouteRequest asks how tables join.
type RouteRequest struct {
	// Tables has two names or more. A table may be named twice.
	Tables []string `json:"tables"`
	// Hops is the most joins that lead to each table. Without it, 6.
	Hops int `json:"hops,omitempty"`
	// Limit is the most routes to give. Without it, 10.
	Limit int `json:"limit,omitempty"`
	// SQL and Why are as in Query. SQL may also be auto, for the first dialect that the caller can run.
	SQL string `json:"sql,omitempty"`
	Why bool   `json:"why,omitempty"`
}

// AutoDialect stands for the first dialect that can write a route, and that the caller can run.
const AutoDialect = "auto"

// Routes lists the ways to join tables, best first. Query asks the same in SRQL.
type Routes struct {
	Answer
	Tables  []Table `json:"tables"`
	Query   string  `json:"query"`
	Results []Path  `json:"results"`
}

// Joins is one page of the keys that join a table. It is truncated if more follow.
type Joins struct {
	Answer
	Table   ListedTable `json:"table"`
	Total   int         `json:"total"`
	Results []Join      `json:"results"`
}

// Join is a hop that leaves the asked table. Stale is about the table at its end.
type Join struct {
	Hop
	Stale bool `json:"stale,omitempty"`
}

type resultObject[List any] struct {
	Answer
	View    string `json:"view"`
	Results List   `json:"results"`
}

// MarshalJSON writes the view's list as "results".
func (r Result) MarshalJSON() ([]byte, error) {
	var list any = []struct{}{}
	switch {
	case r.View == ViewColumns && r.Columns != nil:
		list = r.Columns
	case r.View == ViewTables && r.Tables != nil:
		list = r.Tables
	case r.View == ViewPaths && r.Paths != nil:
		list = r.Paths
	}
	return json.Marshal(resultObject[any]{r.Answer, r.View, list})
}

// UnmarshalJSON reads "results" into the view's list.
func (r *Result) UnmarshalJSON(data []byte) error {
	var object resultObject[json.RawMessage]
	if err := json.Unmarshal(data, &object); err != nil {
		return err
	}
	*r = Result{Answer: object.Answer, View: object.View}
	switch r.View {
	case ViewColumns:
		return json.Unmarshal(object.Results, &r.Columns)
	case ViewTables:
		return json.Unmarshal(object.Results, &r.Tables)
	case ViewPaths:
		return json.Unmarshal(object.Results, &r.Paths)
	}
	return fmt.Errorf("unknown view %q", r.View)
}
