package composite

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// ProbesVersion is the format of Probes.
const ProbesVersion = 1

// Probes is what one site has read for composite keys. It names columns, because it outlives its catalog.
type Probes struct {
	Version int           `msgpack:"Version"`
	Site    string        `msgpack:"Site"`
	Tables  []TableProbes `msgpack:"Tables"`
}

// TableProbes holds a table's tuples, and the keys that they may refer to.
type TableProbes struct {
	Source     string          `msgpack:"Source"`
	Table      string          `msgpack:"Table"`
	Tuples     []catalog.Tuple `msgpack:"Tuples"`
	References []Reference     `msgpack:"References"`
	// Splits lead from the two parts of one of its columns. Either end may turn out to be the key.
	Splits []Reference `msgpack:"Splits,omitempty"`
}

// Reference is a candidate, as its child's site records it.
type Reference struct {
	Columns       []string        `msgpack:"Columns"`
	Parent        catalog.TableID `msgpack:"Parent"`
	ParentColumns []string        `msgpack:"ParentColumns"`
	Strength      int             `msgpack:"Strength"`
}

// maxReads bounds the tables that are read at once.
const maxReads = 4

// Reader reads a site's own tables, several at once.
type Reader interface {
	// Tuples returns the signatures of those of the wanted lists of columns that can be read and shared.
	Tuples(ctx context.Context, table catalog.TableID, wanted [][]string) []catalog.Tuple
}

// Probe reads one site's side of every candidate. Last is what an earlier Probe gave, or nil. The result does not depend on it.
func Probe(ctx context.Context, cat *catalog.Catalog, roles *role.Roles, site string, reader Reader, last *Proposed) (*Probes, *Proposed, error) {
	proposed, err := propose(ctx, cat, roles, last)
	if err != nil {
		return nil, nil, err
	}
	wanted, references, splits := map[uint32][][]string{}, map[uint32][]Reference{}, map[uint32][]Reference{}
	want := func(column uint32, names []string) {
		if table := cat.TableOf(column); cat.Tables[table].ID.Site == site && !slices.ContainsFunc(wanted[table], func(other []string) bool { return slices.Equal(other, names) }) {
			wanted[table] = append(wanted[table], names)
		}
	}
	for _, s := range proposed.bestSplits() {
		whole, parts := s.names(cat)
		want(s.whole, whole)
		want(s.parts[0], parts)
		splits[cat.TableOf(s.whole)] = append(splits[cat.TableOf(s.whole)], Reference{Columns: whole, Parent: cat.ColumnID(s.parts[0]).TableID, ParentColumns: parts})
	}
	for _, c := range proposed.candidates() {
		want(c.child[0], namesOf(cat, c.child))
		want(c.key[0], namesOf(cat, c.key))
		if child, key := c.tables(cat); child.ID.Site == site {
			table := cat.TableOf(c.child[0])
			references[table] = append(references[table], Reference{namesOf(cat, c.child), key.ID, namesOf(cat, c.key), c.strength})
		}
	}
	probes := &Probes{Version: ProbesVersion, Site: site, Tables: slices.Grow([]TableProbes(nil), len(wanted))[:len(wanted)]}
	var reads errgroup.Group
	reads.SetLimit(min(runtime.GOMAXPROCS(0), maxReads))
	for i, table := range slices.Sorted(maps.Keys(wanted)) {
		reads.Go(func() error {
			if id := cat.Tables[table].ID; ctx.Err() == nil {
				probes.Tables[i] = TableProbes{id.Source, id.Table, reader.Tuples(ctx, id, wanted[table]), references[table], splits[table]}
			}
			return ctx.Err()
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, nil, err
	}
	return probes, proposed, nil
}

func namesOf(cat *catalog.Catalog, columns []uint32) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = cat.Column(column).Name
	}
	return names
}

// numbersOf fails if a column is gone or withheld.
func numbersOf(cat *catalog.Catalog, table catalog.TableID, names []string) (columns []uint32, found bool) {
	for _, name := range names {
		column, found := cat.FindColumn(catalog.ColumnID{TableID: table, Column: name})
		if !found || cat.Column(column).Withheld {
			return nil, false
		}
		columns = append(columns, column)
	}
	return columns, len(columns) > 1
}
