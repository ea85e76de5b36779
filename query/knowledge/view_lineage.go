package knowledge

import (
	"slices"

	"aurum/profile/catalog"
)

// Role is what the earlier of two places gives the later.
type Role string

// The roles.
const (
	GivesValues Role = "values"  // a column's values go into a view's column
	ChoosesRows Role = "rows"    // a column filters, joins, groups or orders a view
	IsUsed      Role = "table"   // a view names a table or a view
	MayBeUsed   Role = "unknown" // the table is read, and it is not known which of its columns
)

// Step is one line of a lineage tree, which lists each place before those that lie beyond it.
type Step struct {
	Place Place
	// Via is the place one step nearer to the start, which is at depth 0.
	Via   Place
	Role  Role
	Depth int
	// Repeated says that what lies beyond the place was listed earlier.
	Repeated bool
}

type walk struct {
	steps  []Step
	seen   map[Place]bool // whether anything lies beyond
	beyond func(Place) []Step
}

func walkFrom(start Place, beyond func(Place) []Step) []Step {
	w := walk{seen: map[Place]bool{}, beyond: beyond}
	w.visit(start, 1)
	return w.steps
}

func (w *walk) visit(from Place, depth int) {
	next := w.beyond(from)
	w.seen[from] = len(next) > 0
	for _, step := range next {
		leadsOn, seen := w.seen[step.Place]
		step.Via, step.Depth, step.Repeated = from, depth, leadsOn
		if w.steps = append(w.steps, step); !seen {
			w.visit(step.Place, depth+1)
		}
	}
}

// Upstream returns what a view or its column is made from. What chooses a view's rows is listed once, at the first
// column that they reach.
func (s Views) Upstream(start Place) []Step {
	listed := map[catalog.TableID]bool{}
	return walkFrom(start, func(place Place) (steps []Step) {
		view := s.Of(place.TableID())
		if view == nil {
			return nil
		}
		if place.Column == "" {
			for _, used := range view.Uses {
				steps = append(steps, Step{Place: TablePlace(used), Role: IsUsed})
			}
			return steps
		}
		for _, origin := range s.origins(place.ColumnID()) {
			steps = append(steps, Step{Place: ColumnPlace(origin), Role: GivesValues})
		}
		for _, used := range view.Opaque {
			steps = append(steps, Step{Place: TablePlace(used), Role: MayBeUsed})
		}
		return s.appendConditions(steps, view, listed)
	})
}

// appendConditions includes those of the views below, whose rows count even where none of their columns does.
func (s Views) appendConditions(steps []Step, view *SavedView, listed map[catalog.TableID]bool) []Step {
	if view == nil || listed[view.ID] {
		return steps
	}
	listed[view.ID] = true
	for _, condition := range view.Conditions {
		if step := (Step{Place: ColumnPlace(condition), Role: ChoosesRows}); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, used := range view.Uses {
		steps = s.appendConditions(steps, s.Of(used), listed)
	}
	return steps
}

// Downstream returns the views and their columns that a table or a column goes into.
func (s Views) Downstream(start Place) []Step { return s.downstream(start, true) }

func (s Views) downstream(start Place, possible bool) []Step {
	return walkFrom(start, func(place Place) (steps []Step) {
		for _, view := range s.Using(place.TableID()) {
			if place.Column == "" {
				steps = append(steps, Step{Place: TablePlace(view.ID), Role: IsUsed})
				continue
			}
			for _, column := range view.Columns {
				if slices.Contains(column.Origins, place.ColumnID()) {
					steps = append(steps, Step{Place: ColumnPlace(catalog.ColumnID{TableID: view.ID, Column: column.Name}), Role: GivesValues})
				}
			}
			if slices.Contains(view.Conditions, place.ColumnID()) {
				steps = append(steps, Step{Place: TablePlace(view.ID), Role: ChoosesRows})
			} else if possible && slices.Contains(view.Opaque, place.TableID()) {
				steps = append(steps, Step{Place: TablePlace(view.ID), Role: MayBeUsed})
			}
		}
		return steps
	})
}

// Places lists the views, their columns, and the tables and columns that they read, with repeats.
func (s Views) Places() (places []Place) {
	for _, view := range s.ordered {
		places = append(places, view.Places()...)
	}
	return places
}

// Affected is something that is made from a table or a column, or reads it.
type Affected struct {
	*SavedView
	// Columns are those of its own that the values go into. Whole says that all of it depends on the start.
	Columns []string
	Whole   bool
	// Possible says that it reads the table on the way, and perhaps not the column.
	Possible bool
	// Via lists the tables one step nearer to the start, and Depth counts the fewest steps.
	Via   []catalog.TableID
	Depth int
}

// Impact lists all that lies downstream of a table or a column, nearest first.
func (s Views) Impact(start Place) []*Affected {
	found, onward := map[catalog.TableID]*Affected{}, map[catalog.TableID][]*Affected{}
	for _, step := range s.Downstream(start) {
		id, via := step.Place.TableID(), step.Via.TableID()
		if found[id] == nil {
			found[id] = &Affected{SavedView: s.Of(id), Possible: true}
		}
		if a := found[id]; !slices.Contains(a.Via, via) {
			a.Via, onward[via] = append(a.Via, via), append(onward[via], a)
		}
	}
	for _, step := range s.downstream(start, false) {
		a := found[step.Place.TableID()]
		if a.Possible = false; step.Place.Column == "" {
			a.Whole = true
		} else {
			a.Columns = union(a.Columns, []string{step.Place.Column})
		}
	}
	var all []*Affected
	reach := func(from catalog.TableID, depth int) {
		for _, a := range onward[from] {
			if a.Depth == 0 && a.ID != start.TableID() {
				a.Depth, all = depth, append(all, a)
			}
		}
	}
	reach(start.TableID(), 1)
	for i := 0; i < len(all); i++ {
		reach(all[i].ID, all[i].Depth+1)
	}
	return all
}
