// Package role judges what a table is to the others: an original, a copy, one of a family, a summary or a lookup.
// Keys, routes, search, topics and the review queue all read this one judgement.
package role

import (
	"slices"
	"sync"

	"aurum/profile/catalog"
)

// Kind is what a table is. A table of any kind may also be one of a Family.
type Kind string

// The kinds.
const (
	Original Kind = "original"
	Copy     Kind = "copy"    // holds another table's rows, perhaps not all or not the latest
	Summary  Kind = "summary" // counts or adds up another table's rows
	Lookup   Kind = "lookup"  // a short list of codes with their names
)

// The largest lookup.
const (
	maxLookupRows    = 300
	maxLookupColumns = 5
)

// Derivation says that a table is a copy or a summary of another. It names tables, because it outlives its catalog.
type Derivation struct {
	Table catalog.TableID `msgpack:"Table"`
	Kind  Kind            `msgpack:"Kind"`
	// Of is empty for a summary that may be of several tables.
	Of catalog.TableID `msgpack:"Of"`
}

// derive finds the copies and the summaries.
func derive(cat *catalog.Catalog) (found []Derivation) {
	originals := originalsOf(cat)
	summarised := summariesOf(cat, originals)
	for t, table := range cat.Tables {
		if original := originals[t]; original != uint32(t) {
			found = append(found, Derivation{table.ID, Copy, cat.Tables[original].ID})
		} else if source, isSummary := summarised[uint32(t)]; isSummary {
			found = append(found, Derivation{table.ID, Summary, source})
		}
	}
	return found
}

// Roles holds the judgement of every table of a catalog. It is safe for concurrent use.
type Roles struct {
	cat         *catalog.Catalog
	derivations []Derivation
	derived     map[uint32]derivation
	families    func() []*Family
}

type derivation struct {
	kind      Kind
	of        uint32
	hasOrigin bool
}

// New takes what the sites have derived. It ignores what was derived about tables that are gone.
func New(cat *catalog.Catalog, derivations []Derivation) *Roles {
	r := &Roles{cat, derivations, map[uint32]derivation{}, sync.OnceValue(func() []*Family { return families(cat) })}
	for _, d := range derivations {
		table, hasTable := cat.FindTable(d.Table)
		if of, hasOrigin := cat.FindTable(d.Of); hasTable && (d.Kind == Copy && hasOrigin || d.Kind == Summary) {
			r.derived[table] = derivation{d.Kind, of, hasOrigin}
		}
	}
	return r
}

// Judge finds the copies and summaries itself.
func Judge(cat *catalog.Catalog) *Roles { return New(cat, derive(cat)) }

// Derivations lists all that is derived. It must not be changed.
func (r *Roles) Derivations() []Derivation { return r.derivations }

// At lists what is derived about one site's tables.
func (r *Roles) At(site string) []Derivation {
	return slices.DeleteFunc(slices.Clone(r.derivations), func(d Derivation) bool { return d.Table.Site != site })
}

// Kind returns what a table is.
func (r *Roles) Kind(table uint32) Kind {
	if d, derived := r.derived[table]; derived {
		return d.kind
	}
	if isLookup(r.cat.Tables[table]) {
		return Lookup
	}
	return Original
}

// Derived reports a copy or a summary.
func (r *Roles) Derived(table uint32) bool { return r.derived[table].kind != "" }

// MadeFrom returns the table that a copy or a summary is made from, if that is known.
func (r *Roles) MadeFrom(table uint32) (uint32, bool) {
	d := r.derived[table]
	return d.of, d.hasOrigin
}

// Original returns the table that a table copies, or else the table itself.
func (r *Roles) Original(table uint32) uint32 {
	if d := r.derived[table]; d.kind == Copy {
		return d.of
	}
	return table
}

// Family returns a table's family, or nil. It is shared, and must not be changed.
func (r *Roles) Family(table uint32) *Family { return r.families()[table] }

func isLookup(table *catalog.Table) bool {
	if table.Rows > maxLookupRows || len(table.Columns) > maxLookupColumns || table.Rows < 2 {
		return false
	}
	keys, named := 0, false
	for i := range table.Columns {
		if table.Columns[i].Type == catalog.Number {
			return false // it measures something
		}
		if c := &table.Columns[i]; c.Stored() == table.Rows {
			keys, named = keys+1, named || c.Type == catalog.Text
		}
	}
	return named && 2*keys >= len(table.Columns)
}
