package profile

import (
	"aurum/profile/catalog"
	"aurum/profile/source"
)

// JoinedRows spells the rows of a join that a server ran, as Rows.Read spells a table's.
type JoinedRows struct{ converter converter }

// AtSource reports whether the source itself has a column, and Aurum does not derive it from another.
func (r *Rows) AtSource(column string) bool {
	at := r.record.index(column)
	return at >= 0 && !r.record.Columns[at].Derived
}

// Add makes a profiled column the next of each row. It must be AtSource.
func (j *JoinedRows) Add(table *Rows, column string) {
	at := table.record.index(column)
	j.add(table.record.Columns[at], table.types[at])
}

// AddTyped adds a column of which only the type is known.
func (j *JoinedRows) AddTyped(valueType catalog.Type, lists bool) {
	var column columnLists
	column.Reading.List = lists
	j.add(column, valueType)
}

func (j *JoinedRows) add(column columnLists, valueType catalog.Type) {
	c := &j.converter
	c.ownNulls = true // as every database has
	c.add(column, valueType)
	c.columns[len(c.columns)-1].from = len(c.columns) - 1
}

// Spell returns a new batch.
func (j *JoinedRows) Spell(batch *source.Batch) (*source.Batch, error) {
	return j.converter.convert(batch)
}
