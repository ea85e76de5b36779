package catalog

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
)

// Event is one change of a table, as other sites may know it.
type Event struct {
	// Time is when the change was noticed, in Unix milliseconds.
	Time   int64     `msgpack:"Time"`
	Kind   EventKind `msgpack:"Kind"`
	Column string    `msgpack:"Column"`
	// From and To are names, types, counts of rows or percentages of nulls.
	From string `msgpack:"From"`
	To   string `msgpack:"To"`
}

// PrivateEvent is an event with what a share policy, also a later one, needs to decide on it.
type PrivateEvent struct {
	Event
	// Before and After are the event's subject on each side of it.
	Before Subject `msgpack:"Before"`
	After  Subject `msgpack:"After"`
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
