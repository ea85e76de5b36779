package profile

import (
	"context"
	"errors"
	"maps"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/internal/valueindex"
)

// Hit is a column that holds one of the hashes searched for.
type Hit struct {
	ID catalog.ColumnID
	// Hash is an index into the hashes.
	Hash int
	// Whole is set for a whole value, and clear for what is only a word of one.
	Whole bool
}

// candidates are the lists of one version of a table that are worth searching.
type candidates struct {
	record *record
	lists  map[valueindex.List]bool
}

// Search returns one hit for each column and hash that it holds, by source, table, column position and hash index.
func (x *Index) Search(ctx context.Context, hashes []uint64) ([]Hit, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	places := map[uint64][]int{}
	for i, hash := range hashes {
		places[hash] = append(places[hash], i)
	}
	sorted := slices.Sorted(maps.Keys(places))
	tables, err := x.findCandidates(ctx, sorted)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for _, name := range slices.SortedFunc(maps.Keys(tables), compareNames) {
		err := x.store.withFile(name, func(r *record, f *valueindex.File) error {
			for _, column := range r.Columns {
				id, first := catalog.ColumnID{TableID: x.store.tableID(name), Column: column.Name}, len(hits)
				for _, list := range []valueindex.List{column.Values, column.Words} {
					// A version that came since the index was asked is searched in full.
					if c := tables[name]; c.record == r && !c.lists[list] {
						continue
					}
					err := f.Intersect(ctx, list, sorted, func(index int) {
						for _, place := range places[sorted[index]] {
							hits = append(hits, Hit{id, place, list == column.Values})
						}
					})
					if err != nil {
						return err
					}
				}
				hits = hits[:first+len(onePerHash(hits[first:]))]
			}
			return nil
		})
		if err != nil && !errors.Is(err, ErrUnknown) {
			return nil, err
		}
	}
	return hits, nil
}

// onePerHash sorts a column's hits and keeps the first of each hash, which is the whole value if there is one.
func onePerHash(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Hash - b.Hash })
	return slices.CompactFunc(hits, func(a, b Hit) bool { return a.Hash == b.Hash })
}

func (x *Index) findCandidates(ctx context.Context, hashes []uint64) (map[tableName]candidates, error) {
	tables := map[tableName]candidates{}
	return tables, x.withInverted(ctx, func(ctx context.Context) error {
		return x.inverted.Candidates(ctx, hashes, func(id valueindex.ListID) {
			r, alive := x.owners[id.File]
			if !alive {
				return
			}
			if tables[r.Name].record == nil {
				tables[r.Name] = candidates{r, map[valueindex.List]bool{}}
			}
			tables[r.Name].lists[id.List] = true
		})
	})
}
