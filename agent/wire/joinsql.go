package wire

import "encoding/json"

// JoinSQL is a path or a view in the dialect that the query asked for. It has either a Statement or a Problem.
type JoinSQL struct {
	Dialect   string `json:"dialect"`
	Statement string `json:"statement,omitempty"`
	// Notes say where and how to run the statement.
	Notes    []string  `json:"notes,omitempty"`
	Extracts []Extract `json:"extracts,omitempty"`
	// Problem says why the dialect cannot run the join, and Instead which ones can.
	Problem string   `json:"problem,omitempty"`
	Instead []string `json:"instead,omitempty"`
}

// Extract is a CSV file to ask of a table's owner, whose agent makes it with Statement.
type Extract struct {
	Table
	Contact   string   `json:"contact,omitempty"`
	Columns   []string `json:"columns"`
	File      string   `json:"file"`
	Statement string   `json:"statement"`
}

// RunRequest asks for routes, and may have one of them run.
type RunRequest struct {
	RouteRequest
	// Run counts the rows of one route, and gives the first of them. POST /v1/join/rows runs it in any case.
	Run bool `json:"run,omitempty"`
	// Route is the place of the route to run, from 1. Without it, the first.
	Route int `json:"route,omitempty"`
	// RouteID is the id of a route that was shown. It overrules Route, so that a newer snapshot cannot put another in its place.
	RouteID string `json:"route_id,omitempty"`
}

// FirstRows is how many rows a run shows.
const FirstRows = 20

// Ran says where a route ran.
type Ran struct {
	// RanOn is the engine: aurum, postgres, mysql or trino. RanOnText says it to a person, with the source or the user.
	RanOn     string `json:"ran_on,omitempty"`
	RanOnText string `json:"ran_on_text,omitempty"`
}

// JoinRun is what a route gave when it ran.
type JoinRun struct {
	// Rows is the count of all its rows, whatever sql.max_rows is.
	Rows int64 `json:"rows"`
	Ran
	Columns []SQLColumn `json:"columns"`
	// FirstRows are spelt as the rows of a statement: see AppendRow.
	FirstRows []json.RawMessage `json:"first_rows"`
}
