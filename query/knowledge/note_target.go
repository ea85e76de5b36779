package knowledge

import (
	"cmp"
	"errors"
	"fmt"

	"aurum/profile/names"
)

// Target is what a note is on: a place or, with To, the edges of every kind between two columns, either way round.
type Target struct{ On, To Place }

// IsEdge reports whether the target has two ends.
func (t Target) IsEdge() bool { return t.To != Place{} }

// Kind is source, table, column or edge.
func (t Target) Kind() string {
	switch {
	case t.IsEdge():
		return "edge"
	case t.On.Column != "":
		return "column"
	case names.IsSchema(t.On.Table):
		return "schema"
	case t.On.Table != "":
		return "table"
	}
	return "source"
}

// key is the same for both directions of an edge.
func (t Target) key() Target {
	if t.IsEdge() && comparePlaces(t.On, t.To) > 0 {
		return Target{On: t.To, To: t.On}
	}
	return t
}

func (t Target) check() error {
	switch {
	case t.On.Source == "":
		return errors.New("the note names no source, table or column")
	case t.IsEdge() && (t.On.Column == "" || t.To.Column == ""):
		return errors.New("a note on an edge names two columns")
	case t.On == t.To:
		return fmt.Errorf("%s has no edge to itself", t.On.FullName())
	}
	return nil
}

// FullName returns site/source, site/source/table or site/source/table:column.
func (p Place) FullName() string {
	switch {
	case p.Column != "":
		return p.ColumnID().String()
	case p.Table != "":
		return p.TableID().String()
	}
	return p.Site + "/" + p.Source
}

// SourcePlace returns the source that the place is, or lies in.
func (p Place) SourcePlace() Place { return Place{Site: p.Site, Source: p.Source} }

func comparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table), cmp.Compare(a.Site, b.Site), cmp.Compare(a.Column, b.Column))
}
