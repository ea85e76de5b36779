package profile

import (
	"context"
	"errors"
	"fmt"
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

// Intersect calls found, in order, with the index of each hash that is a whole value of the column.
// The hashes are ascending and distinct. The column's site is not looked at.
func (s *Store) Intersect(ctx context.Context, column catalog.ColumnID, sortedHashes []uint64, found func(index int)) error {
	return s.withFile(tableName{column.Source, column.Table}, func(r *record, f *valueindex.File) error {
		for i := range r.Columns {
			if r.Columns[i].Name == column.Column {
				return f.Intersect(ctx, r.Columns[i].Values, sortedHashes, found)
			}
		}
		return fmt.Errorf("%s: %w", column, ErrUnknown)
	})
}

// Search returns one hit for each column and hash that it holds, by source, table, column position and hash index.
func (s *Store) Search(ctx context.Context, hashes []uint64) ([]Hit, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	places := map[uint64][]int{}
	for i, hash := range hashes {
		places[hash] = append(places[hash], i)
	}
	sorted := slices.Sorted(maps.Keys(places))
	tables, err := s.findCandidates(ctx, sorted)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for _, name := range slices.SortedFunc(maps.Keys(tables), compareNames) {
		err := s.withFile(name, func(r *record, f *valueindex.File) error {
			for _, column := range r.Columns {
				id, first := catalog.ColumnID{TableID: s.tableID(name), Column: column.Name}, len(hits)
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

func (s *Store) findCandidates(ctx context.Context, hashes []uint64) (map[tableName]candidates, error) {
	ctx, release, err := s.take(ctx, s.indexing)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := s.updateIndex(ctx); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		// A full disk only makes searching slower.
		s.options.Logger.Warn("searching without a complete value index", "cause", err)
	}
	tables := map[tableName]candidates{}
	err = s.inverted.Candidates(ctx, hashes, func(id valueindex.ListID) {
		r, alive := s.owners[id.File]
		if !alive {
			return
		}
		if tables[r.Name].record == nil {
			tables[r.Name] = candidates{r, map[valueindex.List]bool{}}
		}
		tables[r.Name].lists[id.List] = true
	})
	return tables, err
}

// BuildIndex brings the index from hashes to columns up to date, which the next Search would otherwise wait for.
func (s *Store) BuildIndex(ctx context.Context) error {
	ctx, release, err := s.take(ctx, s.indexing)
	if err != nil {
		return err
	}
	defer release()
	return s.updateIndex(ctx)
}

func (s *Store) updateIndex(ctx context.Context) error {
	s.lock.RLock()
	generation := s.generation
	s.lock.RUnlock()
	if s.indexed == generation {
		return nil
	}
	var lists []valueindex.ListID
	s.owners = map[string]*record{}
	for _, t := range s.sortedTables() {
		s.owners[t.file] = t.record
		for _, column := range t.Columns {
			for _, list := range []valueindex.List{column.Values, column.Words} {
				if list.Count > 0 {
					lists = append(lists, valueindex.ListID{File: t.file, List: list})
				}
			}
		}
	}
	if err := s.inverted.Update(ctx, lists); err != nil {
		return fmt.Errorf("build the value index: %w", err)
	}
	s.indexed = generation
	return nil
}
