package catalog

import "aurum/profile/form"

// How many of their smallest hashes a Reduced and a Part keep. Both are only looked for in other columns.
const (
	FormSampleSize = 64
	PartSampleSize = 8
)

// Reduced is the signature of a column's values under a form. Its Name is that of its JSON field, if any.
type Reduced struct {
	Form   form.Form `msgpack:"Form"`
	Column `msgpack:",inline"`
}

// Split is the two parts of a column's values.
type Split [2]Part

// Part has a few hashes of one part of a column's values.
type Part struct {
	Form    form.Form `msgpack:"Form"`
	Sample  []uint64  `msgpack:"Sample"`
	Numbers bool      `msgpack:"Numbers,omitempty"`
}

// Under returns the signature of the column under a form, or nil if it has none.
func (c *Column) Under(f form.Form) *Column {
	if f == "" {
		return c
	}
	for i := range c.Forms {
		if c.Forms[i].Form == f {
			return &c.Forms[i].Column
		}
	}
	return nil
}

// Under names the column's values under a form, for a value index.
func (id ColumnID) Under(f form.Form) ColumnID { return ColumnID{id.TableID, f.On(id.Column)} }

// Signature returns that of a column, or of its values under a form. It is nil if the catalog has none.
func (c *Catalog) Signature(id ColumnID) *Column {
	name, f := form.Cut(id.Column)
	if column, found := c.FindColumn(ColumnID{id.TableID, name}); found {
		return c.Column(column).Under(f)
	}
	return nil
}
