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
	Contact string  `json:"contact,omitempty"`
	Stale   bool    `json:"stale,omitempty"`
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
	// Tables and Gives are set for a view, whose hops are its joins, if it needs any.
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
	// Reversed says that From is a join's key.
	Reversed bool `json:"reversed,omitempty"`
	Labels
}

// PathRequest asks how two tables join.
type PathRequest struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Hops  int    `json:"hops,omitempty"`  // zero: 4
	Limit int    `json:"limit,omitempty"` // zero: the agent's default
	// Overlaps follows columns whose values overlap, as well as keys.
	Overlaps bool   `json:"overlaps,omitempty"`
	SQL      string `json:"sql,omitempty"` // as in Query
}

// Paths lists the best ways to join two tables. Query asks the same in SRQL.
type Paths struct {
	Answer
	From    Table  `json:"from"`
	To      Table  `json:"to"`
	Query   string `json:"query"`
	Results []Path `json:"results"`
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
