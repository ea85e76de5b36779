package catalog

import (
	"strconv"

	"github.com/zeebo/xxh3"
)

// EventKind says what happened to a table.
type EventKind string

// The kinds of event.
const (
	FirstSeen     EventKind = "first_seen"
	TableRenamed  EventKind = "table_renamed"
	ColumnAdded   EventKind = "column_added"
	ColumnDropped EventKind = "column_dropped"
	ColumnRenamed EventKind = "column_renamed"
	ColumnRetyped EventKind = "column_retyped"
	RowsJumped    EventKind = "rows"
	NullsJumped   EventKind = "nulls"
	TableDropped  EventKind = "table_dropped"
	TableReturned EventKind = "table_returned"
	// For a join, Column refers to a table of the site From, and To is that table's Digest.
	JoinCame  EventKind = "join_came"
	JoinBroke EventKind = "join_broke"
	// For a kept rule, From and To are the rows that broke it before and now.
	RuleWorse EventKind = "rule_worse"
)

// IsOfJoin reports an event that the graph shows, and not the table alone.
func (k EventKind) IsOfJoin() bool { return k == JoinCame || k == JoinBroke }

// Event is one change of a table, as other sites may know it.
type Event struct {
	// Time is when the change was noticed, in Unix milliseconds.
	Time   int64     `msgpack:"Time"`
	Kind   EventKind `msgpack:"Kind"`
	Column string    `msgpack:"Column"`
	// From and To are names, types, counts of rows or percentages of nulls.
	From string `msgpack:"From"`
	To   string `msgpack:"To"`
	// Rule words a kept rule, whose last column is Column.
	Rule string `msgpack:"Rule,omitempty" json:",omitempty"`
}

// PrivateEvent is an event with what a share policy, also a later one, needs to decide on it.
type PrivateEvent struct {
	Event
	// Before and After are the event's subject on each side of it.
	Before Subject `msgpack:"Before"`
	After  Subject `msgpack:"After"`
	// Others are the further columns that a rule names.
	Others []Subject `msgpack:"Others,omitempty" json:",omitempty"`
}

// Subject is a table, or one of its columns, as it was at some time.
type Subject struct {
	Source string `msgpack:"Source"`
	Table  string `msgpack:"Table"`
	// Column has no hashes. It is nil for a whole table.
	Column *Column `msgpack:"Column,omitempty" json:",omitempty"`
	// Columns are those of a renamed table, whose name is hidden if they all are.
	Columns       []Column `msgpack:"Columns,omitempty" json:",omitempty"`
	DoubtfulNames bool     `msgpack:"DoubtfulNames,omitempty" json:",omitempty"`
}

// Name is the name of the subject's column, if it has one.
func (s Subject) Name() string {
	if s.Column == nil {
		return ""
	}
	return s.Column.Name
}

// Digest stands for a table's name where it must not be kept: its site may withdraw the name later.
func (id TableID) Digest() string { return strconv.FormatUint(xxh3.HashString(id.String()), 36) }

// TableChange is all that was noticed of a table at one time.
type TableChange struct {
	Table  TableID `msgpack:"Table"`
	Time   int64   `msgpack:"Time"`
	Events []Event `msgpack:"Events"`
	// Columns names those that a dropped table had.
	Columns []string `msgpack:"Columns,omitempty"`
}

// ChangeQuery asks a site for its newest changes after a time.
type ChangeQuery struct {
	Since int64 `msgpack:"Since"`
	Limit int   `msgpack:"Limit"`
	// Gone, if set, asks only about vanished tables whose names hold this text, in any letter case.
	Gone string `msgpack:"Gone,omitempty"`
}

// Changes answers a ChangeQuery, newest first.
type Changes struct {
	Items []TableChange `msgpack:"Items"`
	More  bool          `msgpack:"More"`
	// Settled is the time up to which no event will be added.
	Settled int64 `msgpack:"Settled"`
}
