package query

import (
	"aurum/profile/catalog"
	"aurum/query/imports"
	"aurum/query/internal/naming"
	"aurum/query/knowledge"
)

// Holds reports whether a place is in the catalog, is a family there, or is a view that a source has.
func (e *Engine) Holds(place knowledge.Place) bool {
	if members := e.built.Members(place); members != nil {
		place.Table = e.Catalog().Tables[members[len(members)-1]].ID.Table
	}
	if e.Names().Holds(place) {
		return true
	}
	view := e.Views().Of(place.TableID())
	return view != nil && (view.Kind.InDatabase() || view.Kind.OnlyReads()) && (place.Column == "" || view.Column(place.Column) != nil)
}

// Place is Names().Place. It also finds a view whose rows are not read, and a family by a name such as sales_*.csv.
func (e *Engine) Place(name string) (knowledge.Place, error) {
	place, err := e.Names().Place(name)
	if !naming.IsUnknown(err) {
		return place, err
	}
	if place, otherErr := PlaceAmong(e.outlines(), name); !naming.IsUnknown(otherErr) {
		return place, otherErr
	}
	return place, err
}

// PlaceAmong finds a table or a column among tables that are not in the catalog.
func PlaceAmong(tables []*catalog.Table, name string) (knowledge.Place, error) {
	return naming.Among(tables, name)
}

// IsUnknownName reports the error of a name that fits nothing, rather than too much.
func IsUnknownName(err error) bool { return naming.IsUnknown(err) }

// outlines names what is like a table and not in the catalog. A family has its last member's columns.
func (e *Engine) outlines() (tables []*catalog.Table) {
	for id, members := range e.built.Families() {
		tables = append(tables, &catalog.Table{ID: id, Columns: e.Catalog().Tables[members[len(members)-1]].Columns})
	}
	for _, view := range e.Views().All() {
		if _, read := e.Catalog().FindTable(view.ID); view.Kind.InDatabase() && !read {
			outline := &catalog.Table{ID: view.ID}
			for _, column := range view.Columns {
				outline.Columns = append(outline.Columns, catalog.Column{Name: column.Name})
			}
			tables = append(tables, outline)
		}
	}
	return tables
}

// Importer returns what reads other tools' files, as someone at a site means their names.
func (e *Engine) Importer(site string) *imports.Importer {
	return imports.New(site, append(e.outlines(), e.Catalog().Tables...), e.Knowledge())
}
