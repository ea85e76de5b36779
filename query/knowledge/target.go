package knowledge

import "aurum/profile/catalog"

// Place names a source, a schema, a table or a column. A schema is in Table, as names.Schemas has it.
// The parts that it does not need are empty.
type Place struct {
	Site   string `msgpack:"Site"`
	Source string `msgpack:"Source"`
	Table  string `msgpack:"Table"`
	Column string `msgpack:"Column"`
}

// TablePlace returns the place of a table.
func TablePlace(id catalog.TableID) Place {
	return Place{Site: id.Site, Source: id.Source, Table: id.Table}
}

// ColumnPlace returns the place of a column.
func ColumnPlace(id catalog.ColumnID) Place {
	return Place{Site: id.Site, Source: id.Source, Table: id.Table, Column: id.Column}
}

// TableID returns the table that the place is, or lies in.
func (p Place) TableID() catalog.TableID {
	return catalog.TableID{Site: p.Site, Source: p.Source, Table: p.Table}
}

// ColumnID returns the column that the place is.
func (p Place) ColumnID() catalog.ColumnID {
	return catalog.ColumnID{TableID: p.TableID(), Column: p.Column}
}

// Rename says that a table or a column has a new name. What earlier entries say of it follows.
type Rename struct {
	From Place `msgpack:"From"`
	To   Place `msgpack:"To"`
}

// Follow returns the place as it is named after the rename.
func (r *Rename) Follow(p Place) Place {
	switch {
	case p == r.From:
		return r.To
	case r.From.Column == "" && p.TableID() == r.From.TableID():
		return Place{Site: r.To.Site, Source: r.To.Source, Table: r.To.Table, Column: p.Column}
	}
	return p
}

// Renames lists them in the order in which they take effect.
func (b Base) Renames() (renames []*Rename) {
	for _, entry := range b.inOrder(func(e *Entry) bool { return e.Rename != nil }) {
		renames = append(renames, entry.Rename)
	}
	return renames
}
