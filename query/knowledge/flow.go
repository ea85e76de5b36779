package knowledge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"aurum/profile/catalog"
)

// FlowKind is what makes or reads something.
type FlowKind string

// The kinds. The last two only read: their ids name no table.
const (
	OwnView          FlowKind = "aurum view"
	DatabaseView     FlowKind = "view"
	MaterializedView FlowKind = "materialized view"
	Model            FlowKind = "dbt model"
	JobOutput        FlowKind = "job output"
	Exposure         FlowKind = "dbt exposure"
	Job              FlowKind = "job"
)

// IsView reports a kind that a statement defines.
func (k FlowKind) IsView() bool { return k == OwnView || k.InDatabase() }

// InDatabase reports a view that a source defines.
func (k FlowKind) InDatabase() bool { return k == DatabaseView || k == MaterializedView }

// OnlyReads reports a kind that makes no table.
func (k FlowKind) OnlyReads() bool { return k == Exposure || k == Job }

// Flow says what another system makes a table from, or what it reads.
type Flow struct {
	ViewRecord `msgpack:",inline"`
	Kind       FlowKind `msgpack:"Kind"`
	// By names the project or the job. Its later flow into one table replaces the earlier.
	By    string `msgpack:"By,omitempty"`
	Owner string `msgpack:"Owner,omitempty"`
	// Opaque lists those of Uses of which it is not known which columns are read. Untraced says why, for a view.
	Opaque   []catalog.TableID `msgpack:"Opaque,omitempty"`
	Untraced string            `msgpack:"Untraced,omitempty"`
}

// Check returns the reason why a flow cannot be entered.
func (f *Flow) Check() error {
	switch size := len(f.reads()) + len(f.Uses); {
	case f.ID.Table == "" || f.By == "":
		return errors.New("the flow has no name")
	case size > MaxViewOrigins:
		return fmt.Errorf("%s has %d origins, over the limit of %d", f.ID.Table, size, MaxViewOrigins)
	case max(len(f.ID.Table), len(f.By), len(f.Owner)) > MaxValueBytes:
		return fmt.Errorf("the name or the owner of %.40q is over the limit of %d bytes", f.ID.Table, MaxValueBytes)
	}
	return nil
}

// Places lists the tables and columns that the flow names, with repeats.
func (f *Flow) Places() []Place {
	if f.Kind.OnlyReads() {
		return f.places()[1:]
	}
	return f.places()
}

// Flows lists the imported flows that stand, under their tables' present names.
func (b Base) Flows() (flows []Flow) {
	type key struct {
		by string
		id catalog.TableID
	}
	standing := map[key]*Flow{}
	for _, entry := range b.inOrder(func(e *Entry) bool { return e.Flow != nil || e.Rename != nil }) {
		switch flow := entry.Flow; {
		case flow != nil && flow.Drop:
			delete(standing, key{flow.By, flow.ID})
		case flow != nil:
			standing[key{flow.By, flow.ID}] = new(*flow)
		default:
			renamed := make(map[key]*Flow, len(standing))
			for _, flow := range standing {
				flow.follow(entry.Rename)
				flow.followItself(entry.Rename)
				if other := renamed[key{flow.By, flow.ID}]; other == nil {
					renamed[key{flow.By, flow.ID}] = flow
				} else {
					other.merge(flow)
				}
			}
			standing = renamed
		}
	}
	for flow := range maps.Values(standing) {
		flows = append(flows, *flow)
	}
	slices.SortFunc(flows, func(a, b Flow) int { return cmp.Or(catalog.CompareTables(a.ID, b.ID), cmp.Compare(a.By, b.By)) })
	return flows
}

func (f *Flow) followItself(rename *Rename) {
	if f.ID != rename.From.TableID() {
		return
	}
	f.Columns = slices.Clone(f.Columns)
	for i, column := range f.Columns {
		f.Columns[i].Name = rename.Follow(ColumnPlace(catalog.ColumnID{TableID: f.ID, Column: column.Name})).Column
	}
	f.ID = rename.Follow(TablePlace(f.ID)).TableID()
}

// merge adds what another flow into the same table reads. It copies what it changes.
func (f *Flow) merge(other *Flow) {
	f.Uses, f.Opaque, f.Conditions = union(f.Uses, other.Uses), union(f.Opaque, other.Opaque), union(f.Conditions, other.Conditions)
	f.Columns = slices.Clone(f.Columns)
	for _, column := range other.Columns {
		if own := f.Column(column.Name); own != nil {
			own.Origins = union(own.Origins, column.Origins)
		} else {
			f.Columns = append(f.Columns, column)
		}
	}
}

func union[T comparable](a, b []T) []T {
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(item T) bool { return slices.Contains(a, item) }))
}

// Lineage is Views with the sources' own views, and the imported flows. A definition that was traced says all that a
// view is made from, so an import only adds who looks after it.
func (b Base) Lineage(surveys []Survey) Views {
	all := b.Views()
	for _, survey := range surveys {
		for _, flow := range survey.Views {
			all.saved[flow.ID] = &SavedView{Flow: flow}
		}
	}
	for _, flow := range b.Flows() {
		known := all.saved[flow.ID]
		if known == nil {
			all.saved[flow.ID] = &SavedView{Flow: flow}
			continue
		}
		if !known.Kind.IsView() || known.Untraced != "" {
			known.merge(&flow)
		}
		if known.Owner = cmp.Or(known.Owner, flow.Owner); known.By == "" {
			known.By = flow.By
		} else {
			known.By += ", " + flow.By
		}
	}
	return all.indexed()
}
