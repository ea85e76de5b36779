package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/internal/hashset"
	"aurum/profile/internal/sketch"
	"aurum/profile/internal/valueindex"
)

// ErrUncounted means that a profile is from before values had their rows, and has not been read again yet.
var ErrUncounted = errors.New("its rows have not been counted yet")

const (
	// severalSpellings is stored for a value that is written in more than one way.
	severalSpellings = 1<<16 - 1
	// valuesPerPage bounds the memory of a pass over a column's values.
	valuesPerPage = 1 << 14
)

func storedSpelling(spellings []hashset.Entry) uint64 {
	if spellings[0].Spelling != spellings[len(spellings)-1].Spelling {
		return severalSpellings
	}
	return min(uint64(spellings[0].Spelling)&severalSpellings, severalSpellings-2)
}

// Matches counts the rows of an equality join.
type Matches struct {
	// From and To count the rows of each side that find a match, and Rows those of the join.
	From, To, Rows int64
}

func (m *Matches) add(from, to int64) {
	m.From, m.To = m.From+from, m.To+to
	// No real join comes near the bound.
	m.Rows = int64(min(float64(m.Rows)+float64(from)*float64(to), 1<<62))
}

// Join is how two columns match.
type Join struct {
	// Stored compares cells as they are stored, and Folded without regard to letter case and outer spaces.
	Stored, Folded Matches
	// Unsure says that Stored is an estimate, as some values have several spellings.
	Unsure bool
}

// page is some values of a column, each with its rows and its spelling.
type page struct {
	hashes, further, spellings []uint64
}

func (l *columnLists) unpack(f *valueindex.File, positions []int64) (p page, err error) {
	if p.further, err = f.Unpack(l.Rows, positions); err == nil {
		p.spellings, err = f.Unpack(l.Spellings, positions)
	}
	return p, err
}

// eachPage reads all of a column's values.
func (x *Index) eachPage(ctx context.Context, column catalog.ColumnID, use func(page) error) error {
	var failure error // of use, which is not to be blamed on this column's file
	err := x.withCounts(column, func(f *valueindex.File, lists *columnLists) error {
		for skip := int64(0); skip < lists.Values.Count && failure == nil; skip += valuesPerPage {
			hashes, err := f.Page(ctx, lists.Values, skip, valuesPerPage)
			if err != nil {
				return err
			}
			positions := make([]int64, len(hashes))
			for i := range positions {
				positions[i] = skip + int64(i)
			}
			p, err := lists.unpack(f, positions)
			if err != nil {
				return err
			}
			p.hashes = hashes
			failure = use(p)
		}
		return nil
	})
	return cmp.Or(err, failure)
}

func (x *Index) withCounts(column catalog.ColumnID, use func(*valueindex.File, *columnLists) error) error {
	if t, known := x.store.state(tableName{column.Source, column.Table}); known && !t.Counted {
		return ErrUncounted
	}
	return x.withColumn(column, use)
}

// Join counts the rows that match between two columns. Its work follows the first one's distinct values.
func (x *Index) Join(ctx context.Context, from, to catalog.ColumnID) (join Join, err error) {
	err = x.eachPage(ctx, from, func(near page) error {
		return x.withCounts(to, func(f *valueindex.File, lists *columnLists) error {
			indexes, positions, err := f.Locate(ctx, lists.Values, near.hashes)
			if err != nil {
				return err
			}
			far, err := lists.unpack(f, positions)
			for j := 0; err == nil && j < len(indexes); j++ {
				i := indexes[j]
				join.add(int64(near.further[i])+1, int64(far.further[j])+1, near.spellings[i], far.spellings[j])
			}
			return err
		})
	})
	return join, err
}

func (j *Join) add(fromRows, toRows int64, fromSpelling, toSpelling uint64) {
	several := fromSpelling == severalSpellings || toSpelling == severalSpellings
	if several || fromSpelling == toSpelling || (fromSpelling|toSpelling)&sketch.Respelled == 0 {
		j.Folded.add(fromRows, toRows)
	}
	switch {
	case toSpelling == severalSpellings: // each row is taken to find the one that is written as it is
		j.Stored.From, j.Stored.To, j.Stored.Rows = j.Stored.From+fromRows, j.Stored.To+min(fromRows, toRows), j.Stored.Rows+fromRows
	case several: // at least one row is written otherwise
		j.Stored.add(fromRows-1, toRows)
	case fromSpelling == toSpelling:
		j.Stored.add(fromRows, toRows)
	}
	j.Unsure = j.Unsure || several
}

// Common is a value's hash, and the number of rows that hold it.
type Common struct {
	Hash uint64
	Rows int64
}

// Commonest returns the values of a column that have at least so many rows each, by ascending hash.
func (x *Index) Commonest(ctx context.Context, column catalog.ColumnID, leastRows int64) (common []Common, err error) {
	err = x.eachPage(ctx, column, func(p page) error {
		for i, further := range p.further {
			if int64(further)+1 >= leastRows {
				common = append(common, Common{p.hashes[i], int64(further) + 1})
			}
		}
		return nil
	})
	return slices.Clip(common), err
}
