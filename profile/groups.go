package profile

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/internal/sketch"
)

// MaxGroups is the most values that a column may have to be grouped by.
const MaxGroups = 2048

// grouping is the stored groups of one column by another.
type grouping struct {
	By     string          `msgpack:"By"`
	Of     string          `msgpack:"Of"`
	Groups []catalog.Group `msgpack:"Groups"`
}

// Groups returns the signature of one column for each value of another. Like Get, it reads a version of a table once.
func (s TupleStore) Groups(ctx context.Context, id catalog.TableID, by, of string, reading config.Reading, locate Locate) ([]catalog.Group, error) {
	stored := s.load(tableName{id.Source, id.Table})
	if at := slices.IndexFunc(stored.Groups, func(g grouping) bool { return g.By == by && g.Of == of }); at >= 0 {
		return stored.Groups[at].Groups, nil
	}
	type gathering struct {
		catalog.Group
		values sketch.Tuple
	}
	found := map[uint64]*gathering{}
	err := s.scan(ctx, id, [][]string{{by, of}}, reading, locate, func() { clear(found) }, func(scan *tupleScan, _ int, columns []*tupleColumn) {
		g := found[columns[0].hash]
		if g == nil && len(found) < MaxGroups {
			g = &gathering{Group: catalog.Group{By: columns[0].hash}}
			text := scan.valueOf(columns[0], columns[0].cell).Text
			if at := bytes.LastIndexAny(text, `\:./`); at >= 0 {
				g.Tail, g.Skip = scan.key.Hash(text[at+1:]), utf8.RuneCount(text[:at+1])
			}
			found[g.By] = g
		}
		if g != nil {
			g.values.Add(columns[1].hash)
		}
	})
	if err != nil {
		return nil, err
	}
	read := grouping{By: by, Of: of}
	for _, hash := range slices.Sorted(maps.Keys(found)) {
		found[hash].Values = found[hash].values.Finish([]string{of})
		read.Groups = append(read.Groups, found[hash].Group)
	}
	stored.Groups = append(stored.Groups, read)
	if err := s.save(stored); err != nil {
		s.store.options.Logger.Warn("cannot store the signatures of polymorphic keys", "cause", err)
	}
	return read.Groups, nil
}

// Grouped lists the pairs of columns that Groups has read of a table's current version.
func (s TupleStore) Grouped(id catalog.TableID) (pairs [][]string) {
	for _, g := range s.load(tableName{id.Source, id.Table}).Groups {
		pairs = append(pairs, []string{g.By, g.Of})
	}
	return pairs
}
