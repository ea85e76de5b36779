package knowledge

import (
	"slices"

	"aurum/profile/catalog"
)

// Survey is what a source shows of its own use: its views, and what people's queries read. It holds names and counts only.
type Survey struct {
	Source Place  `msgpack:"Source"`
	Views  []Flow `msgpack:"Views,omitempty"`
	// WithheldViews counts those whose names stay at the site.
	WithheldViews int `msgpack:"WithheldViews,omitempty"`
	// ViewsFailed and QueriesFailed say that the last try did not work, so that what is here may be old or nothing.
	ViewsFailed   bool `msgpack:"ViewsFailed,omitempty"`
	QueriesFailed bool `msgpack:"QueriesFailed,omitempty"`
	Usage         `msgpack:",inline"`
}

// Usage counts statements.
type Usage struct {
	// Queries read a known table, and Skipped could not be traced.
	Queries int        `msgpack:"Queries,omitempty"`
	Skipped int        `msgpack:"Skipped,omitempty"`
	Reads   []Read     `msgpack:"Reads,omitempty"`
	Joins   []UsedJoin `msgpack:"Joins,omitempty"`
}

// Read counts the queries that read a table or a column.
type Read struct {
	Of      Place `msgpack:"Of"`
	Queries int   `msgpack:"Queries"`
}

// UsedJoin counts the queries that make a join.
type UsedJoin struct {
	// Pairs lead from the child to the key, the most selective first.
	Pairs   []JoinPair `msgpack:"Pairs"`
	Queries int        `msgpack:"Queries"`
	// Contained is the share of the child's distinct values that the key holds, and Covered the reverse.
	// Of several pairs, the worst counts.
	Contained float64 `msgpack:"Contained"`
	Covered   float64 `msgpack:"Covered"`
}

// IsEmpty reports a survey that says nothing.
func (s *Survey) IsEmpty() bool {
	return len(s.Views)+s.WithheldViews+s.Queries+s.Skipped == 0 && !s.ViewsFailed && !s.QueriesFailed
}

// Places lists all that it names, with repeats.
func (s *Survey) Places() (places []Place) {
	for i := range s.Views {
		places = append(places, s.Views[i].Places()...)
	}
	for _, read := range s.Reads {
		places = append(places, read.Of)
	}
	for _, join := range s.Joins {
		for _, pair := range join.Pairs {
			places = append(places, pair.From, pair.To)
		}
	}
	return places
}

// Shared returns what may leave of a site's own survey. Counts leave only for columns whose signatures do.
func (s Survey) Shared(judge Judge) Survey {
	shares := func(place Place, values bool) bool {
		shared, _ := judge(place, values)
		return shared
	}
	views := s.Views
	s.Views = nil
	for _, view := range views {
		if shares(TablePlace(view.ID), false) {
			s.Views = append(s.Views, view.shared(func(place Place) bool { return shares(place, false) }))
		} else {
			s.WithheldViews++
		}
	}
	s.Reads = slices.DeleteFunc(slices.Clone(s.Reads), func(read Read) bool { return !shares(read.Of, true) })
	s.Joins = slices.DeleteFunc(slices.Clone(s.Joins), func(join UsedJoin) bool {
		return slices.ContainsFunc(join.Pairs, func(pair JoinPair) bool { return !shares(pair.From, true) || !shares(pair.To, true) })
	})
	return s
}

// shared leaves out what may not be named. A column that is made from such a thing may repeat its name, so it goes too,
// and its other origins count for the whole view.
func (f Flow) shared(named func(Place) bool) Flow {
	hiddenTable := func(id catalog.TableID) bool { return !named(TablePlace(id)) }
	hidden := func(id catalog.ColumnID) bool { return !named(ColumnPlace(id)) }
	columns := f.Columns
	f.Columns, f.Conditions = nil, slices.Clone(f.Conditions)
	for _, column := range columns {
		if hidden(catalog.ColumnID{TableID: f.ID, Column: column.Name}) || slices.ContainsFunc(column.Origins, hidden) {
			f.Conditions = union(f.Conditions, column.Origins)
		} else {
			f.Columns = append(f.Columns, column)
		}
	}
	f.Conditions = slices.DeleteFunc(f.Conditions, hidden)
	f.Uses, f.Opaque = slices.DeleteFunc(slices.Clone(f.Uses), hiddenTable), slices.DeleteFunc(slices.Clone(f.Opaque), hiddenTable)
	return f
}
