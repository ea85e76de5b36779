// Package survey learns how a source is used, from its views' definitions and from people's queries. Only names and
// counts come out of it.
package survey

import (
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/profile/source"
)

// Tables finds tables by the names that other systems give them.
type Tables struct {
	byName  map[string][]catalog.TableID
	columns func(catalog.TableID) []string
}

// Home says where a name was written.
type Home struct {
	// Site and Source are looked in first. Within says that nothing else is meant, nor any table without the Prefix.
	Site, Source string
	Within       bool
	Prefix       string
	// Schema, if known, is the only one that a table without a schema has.
	Schema string
}

// NewTables indexes tables, whose columns are asked for when they are needed.
func NewTables(ids []catalog.TableID, columns func(catalog.TableID) []string) *Tables {
	t := &Tables{make(map[string][]catalog.TableID, len(ids)), columns}
	for _, id := range ids {
		stem, outer := names.TableStem(id.Table), strings.TrimRight(names.Outer(id.Table), "/.#")
		schema, table := source.SplitName(id.Table)
		keys := append(names.Spellings(id.Table), stem, names.TableStem(outer)+"."+stem, id.Table[strings.LastIndexAny(id.Table, "/#")+1:])
		if hasSchema(id) {
			keys = append(keys, schema+"."+table, table)
		}
		for i := range keys {
			keys[i] = strings.ToLower(keys[i])
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if !slices.Contains(t.byName[key][max(len(t.byName[key])-1, 0):], id) {
				t.byName[key] = append(t.byName[key], id)
			}
		}
	}
	return t
}

func hasSchema(id catalog.TableID) bool {
	return strings.HasSuffix(strings.TrimSuffix(names.Outer(id.Table), `"`), ".")
}

// Find returns the one table that a name means.
func (t *Tables) Find(name string, home Home) (catalog.TableID, bool) {
	if found := t.Match(name, home); len(found) == 1 {
		return found[0], true
	}
	return catalog.TableID{}, false
}

// Match lists the tables that fit a name best. What stands before its dots or slashes may be more than the catalog
// knows, as a database's or a bucket's name is. Another schema's table of the same name is never taken.
func (t *Tables) Match(name string, home Home) []catalog.TableID {
	for rest, dropped := name, ""; ; {
		found := slices.DeleteFunc(slices.Clone(t.byName[strings.ToLower(rest)]), func(id catalog.TableID) bool {
			elsewhere := id.Site != home.Site || id.Source != home.Source || !strings.HasPrefix(id.Table, home.Prefix)
			bare := dropped != "" && !strings.Contains(rest, ".")
			return home.Within && elsewhere || bare && (hasSchema(id) || home.Schema != "" && !strings.EqualFold(dropped, home.Schema))
		})
		if len(found) > 0 {
			return likeliest(found, rest, home)
		}
		cut := strings.IndexAny(rest, "./")
		if cut < 0 {
			return nil
		}
		dropped, rest = rest[:cut], rest[cut+1:]
	}
}

func likeliest(found []catalog.TableID, name string, home Home) []catalog.TableID {
	for _, prefers := range [...]func(catalog.TableID) bool{
		func(id catalog.TableID) bool { return id.Site == home.Site && id.Source == home.Source },
		func(id catalog.TableID) bool { return id.Table == home.Prefix+name },
		func(id catalog.TableID) bool {
			return strings.HasSuffix(id.Table, "."+name) || names.TableStem(id.Table) == name
		},
		func(id catalog.TableID) bool { return strings.HasPrefix(id.Table, "public.") },
		func(id catalog.TableID) bool { return id.Site == home.Site },
	} {
		if slices.ContainsFunc(found, prefers) {
			found = slices.DeleteFunc(found, func(id catalog.TableID) bool { return !prefers(id) })
		}
	}
	return found
}

// Column returns a table's spelling of a column's name.
func (t *Tables) Column(id catalog.TableID, name string) (catalog.ColumnID, bool) {
	columns := t.columns(id)
	at := slices.Index(columns, name)
	if at < 0 {
		at = slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
	}
	if at < 0 {
		return catalog.ColumnID{}, false
	}
	return catalog.ColumnID{TableID: id, Column: columns[at]}, true
}

// ColumnsOf serves lineage.Trace. All unknown tables have the zero id.
func (t *Tables) ColumnsOf(home Home) func(string) (catalog.TableID, []string, error) {
	return func(name string) (catalog.TableID, []string, error) {
		if id, found := t.Find(name, home); found {
			return id, t.columns(id), nil
		}
		return catalog.TableID{}, nil, nil
	}
}

func unknown(id catalog.TableID) bool { return id == catalog.TableID{} }

// known keeps the columns that their tables have.
func (t *Tables) known(columns []catalog.ColumnID) []catalog.ColumnID {
	return slices.DeleteFunc(slices.Clone(columns), func(c catalog.ColumnID) bool {
		return unknown(c.TableID) || !slices.Contains(t.columns(c.TableID), c.Column)
	})
}
