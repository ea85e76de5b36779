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
	// Kind is first_seen, table_renamed, table_dropped, table_returned, column_added, column_dropped, column_renamed,
	// column_retyped, rows, nulls or rule_worse. Among changes it may also be join_came or join_broke.
	Kind   string `json:"kind"`
	Column string `json:"column,omitempty"`
	// From and To are names, types, counts of rows or percentages of nulls.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Rule words the kept rule that more rows now break.
	Rule string `json:"rule,omitempty"`
	// Parent is the table that a join leads to, unless its site no longer names it.
	Parent *Table `json:"parent,omitempty"`
	// Text says it all in words.
	Text string `json:"text"`
}

// Changes lists how all sites' tables have changed, newest first.
type Changes struct {
	Answer
	Results []Change `json:"results"`
}

// Change is all that was noticed of a table at one time.
type Change struct {
	Table
	Time   time.Time `json:"time"`
	Events []Event   `json:"events"`
	// Text says the events in one line.
	Text string `json:"text"`
	// Impact is what is made from the parts that changed, or reads them. ImpactText sums it up.
	Impact     []Affected `json:"impact"`
	ImpactText string     `json:"impact_text,omitempty"`
	Tell       []string   `json:"tell,omitempty"`
}

// ChangeReport is what a webhook is sent, oldest first. A change may come twice: its table and time identify it.
type ChangeReport struct {
	// Text has a line for each change, for a chat.
	Text    string   `json:"text"`
	Results []Change `json:"results"`
	// Truncated says that a site had more changes than it lists at once, and that the oldest are left out.
	Truncated bool `json:"truncated"`
}

// The states of a name.
const (
	Present    = "present"
	Renamed    = "renamed"
	Gone       = "gone"
	UnreadView = "unread view"
)

// Whereabouts says what has become of a table or a column.
type Whereabouts struct {
	Answer
	// State is present, renamed, gone, or unread view: one that is known only by its definition.
	State string `json:"state"`
	// Place is its present name, or its last.
	Place Place `json:"place"`
	// Gone is when its site noticed that, and Successor what most likely took its place.
	Gone      *time.Time `json:"gone,omitempty"`
	Successor *Place     `json:"successor,omitempty"`
	// Columns and Notes are those of a table that is gone or unread. Used says that something is made from it, or reads it.
	Columns []string     `json:"columns"`
	Notes   []PlacedNote `json:"notes"`
	Used    bool         `json:"used"`
}

// Stranded lists the tables and columns that have notes, and have gone.
type Stranded struct {
	Answer
	Results []StrandedPlace `json:"results"`
}

// StrandedPlace is a table with its columns' notes, or a column.
type StrandedPlace struct {
	On        Place        `json:"on"`
	Notes     []PlacedNote `json:"notes"`
	Successor *Place       `json:"successor,omitempty"`
}

// Move says that what has gone lives on under another name. Its notes, decisions and imported lineage follow.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}
