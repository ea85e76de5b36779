// Package polymorphic finds the keys whose type column says which table an id refers to. Such a key lies within one
// source, so its site finds it alone.
package polymorphic

import (
	"context"
	"slices"

	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
	"aurum/profile/values"
)

// minContained is the least share of one type's ids that its table must hold. Logs keep the ids of deleted rows.
const minContained = 0.6

// Key is one parent of a polymorphic id, as its site records it. It names columns, because it outlives its catalog.
type Key struct {
	Source       string              `msgpack:"Source"`
	Table        string              `msgpack:"Table"`
	Column       string              `msgpack:"Column"`
	Parent       string              `msgpack:"Parent"`
	ParentColumn string              `msgpack:"ParentColumn"`
	Condition    composite.Condition `msgpack:"Condition"`
	// Size counts the child's rows of this type, and Contained is the share of their ids that the parent holds.
	Size      composite.Size `msgpack:"Size"`
	Contained float64        `msgpack:"Contained"`
}

// Reader reads a site's own tables.
type Reader interface {
	// Groups returns the signature of one column for each value of another, if they can be read and shared.
	Groups(ctx context.Context, table catalog.TableID, by, of string) []catalog.Group
}

// Site is what only a table's own site has.
type Site struct {
	Key values.Key
	Reader
	Index join.KeyIndex
}

var typed = catalog.NewTrait(func(table *catalog.Table) *[][2]*catalog.Column { return new(typesAndIDs(table)) })

// Probe finds the polymorphic keys of one site's tables.
func Probe(ctx context.Context, cat *catalog.Catalog, roles *role.Roles, name string, site Site) (keys []Key, err error) {
	folders := map[catalog.TableID][]*catalog.Table{}
	for t, table := range cat.Tables {
		if table.ID.Site == name && !roles.Derived(uint32(t)) {
			folders[role.Folder(table.ID)] = append(folders[role.Folder(table.ID)], table)
		}
	}
	read := map[catalog.TableID]*folder{}
	for t, table := range cat.Tables {
		if table.ID.Site != name || roles.Derived(uint32(t)) {
			continue
		}
		for _, pair := range *typed.Of(cat, uint32(t)) {
			place := role.Folder(table.ID)
			if read[place] == nil {
				read[place] = newFolder(site, folders[place])
			}
			found, err := read[place].keysOf(ctx, table, pair[0], pair[1])
			if err != nil {
				return nil, err
			}
			keys = append(keys, found...)
		}
	}
	return keys, ctx.Err()
}

// keysOf tests each table that a type names.
func (f *folder) keysOf(ctx context.Context, table *catalog.Table, kind, id *catalog.Column) (keys []Key, err error) {
	var meanings func(catalog.Group) []meaning
	if kind.Type == catalog.Text && f.namesATable(kind) {
		meanings = func(g catalog.Group) []meaning { return f.spelledBy(g, kind.Name) }
	} else if lookup := f.lookupFor(ctx, kind); lookup != nil {
		meanings = func(g catalog.Group) []meaning { return lookup[g.By] }
	} else {
		return nil, nil
	}
	for _, group := range f.Groups(ctx, table.ID, kind.Name, id.Name) {
		best := Key{Contained: minContained}
		for _, m := range meanings(group) {
			key, held := m.parent.Columns[join.PrimaryColumn(m.parent)].Name, 0
			if err := f.Index.Intersect(ctx, catalog.ColumnID{TableID: m.parent.ID, Column: key}, group.Values.Sample, func(int) { held++ }); err != nil {
				return nil, err
			}
			if contained := float64(held) / float64(len(group.Values.Sample)); contained > best.Contained {
				m.condition.Type = kind.Name
				best = Key{table.ID.Source, table.ID.Table, id.Name, m.parent.ID.Table, key, m.condition, composite.Size{Rows: group.Values.Rows, Distinct: group.Values.Distinct}, contained}
			}
		}
		// One edge joins two columns, so of two spellings of a type the commoner stands.
		switch at := slices.IndexFunc(keys, func(k Key) bool { return k.Parent == best.Parent }); {
		case best.Parent == "":
		case at < 0:
			keys = append(keys, best)
		case best.Size.Rows > keys[at].Size.Rows:
			keys[at] = best
		}
	}
	return keys, nil
}

// Joins numbers a site's keys, and leaves out those with a column that is gone or withheld.
func Joins(cat *catalog.Catalog, site string, keys []Key) (joins []composite.Join) {
	for _, k := range keys {
		present := true
		find := func(table, column string) uint32 {
			number, found := cat.FindColumn(catalog.ColumnID{TableID: catalog.TableID{Site: site, Source: k.Source, Table: table}, Column: column})
			present = present && found && !cat.Column(number).Withheld
			return number
		}
		pair, tested := composite.Pair{Child: find(k.Table, k.Column), Key: find(k.Parent, k.ParentColumn)}, k.Table
		if find(k.Table, k.Condition.Type); k.Condition.Lookup != "" {
			tested = k.Condition.Lookup
			find(tested, k.Condition.LookupKey)
		}
		for _, test := range k.Condition.Tests {
			find(tested, test.Column)
		}
		if !present || pair.Child == pair.Key {
			continue
		}
		key := cat.Column(pair.Key)
		joins = append(joins, composite.Join{
			Pairs: []composite.Pair{pair}, Condition: &k.Condition, Child: k.Size, Key: composite.Size{Rows: key.Values, Distinct: key.Distinct},
			Contained: k.Contained, Covered: min(k.Contained*float64(k.Size.Distinct)/float64(max(key.Distinct, 1)), 1),
			ChildUnique: k.Size.Rows == k.Size.Distinct, KeyUnique: key.Unique(),
		})
	}
	return joins
}
