package wire

import "time"

// History is how one table has changed, newest first.
type History struct {
	Answer
	Table   Table   `json:"table"`
	Results []Event `json:"results"`
}

// Event is one change of a table.
type Event struct {
	// Time is when the table's site noticed it.
	Time time.Time `json:"time"`
	// Kind is first_seen, table_renamed, column_added, column_dropped, column_renamed, column_retyped, rows or nulls.
	Kind   string `json:"kind"`
	Column string `json:"column,omitempty"`
	// From and To are names, types, counts of rows or percentages of nulls.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}
