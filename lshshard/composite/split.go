package composite

import (
	"cmp"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/form"
)

const (
	// minPartShare of a part's hashes that a column's sample could show must be in it, and at least minPartHashes.
	// The column may be the smaller side.
	minPartShare, minPartHashes = 0.25, 2
	// maxSplitsPerColumn bounds the pairs of columns that one column is tried against, and maxSplitsPerTable the tuples
	// that a table is read for.
	maxSplitsPerColumn, maxSplitsPerTable = 4, 8
	// minSplitContained is below minContained, because some names part at another place than the last space.
	minSplitContained = 0.8
)

// split is a column whose two parts may be two columns of another table.
type split struct {
	whole uint32
	forms form.Split
	parts [2]uint32
	fit   float64
}

func (s split) names(cat *catalog.Catalog) (whole, parts []string) {
	name := cat.Column(s.whole).Name
	return []string{s.forms[0].On(name), s.forms[1].On(name)}, namesOf(cat, s.parts[:])
}

// part is one side of one of a column's splits.
type part struct{ column, split, side uint32 }

// wordParts lists the first part of words of each of a table's splits, with columns by position.
var wordParts = catalog.NewTrait(func(table *catalog.Table) *[]part {
	var parts []part
	for c := range table.Columns {
		for i, s := range table.Columns[c].Splits {
			if side := slices.IndexFunc(s[:], func(p catalog.Part) bool { return !p.Numbers }); side >= 0 && s[0].Form.Valid() && s[1].Form.Valid() {
				parts = append(parts, part{uint32(c), uint32(i), uint32(side)})
			}
		}
	}
	return &parts
})

// eachPart visits the hashes under which a table's parts of words are found, of those that pass.
func eachPart(cat *catalog.Catalog, table uint32, filter lshshard.Filter, visit func(p part, hash uint64)) {
	first, _ := cat.ColumnsOf(table)
	for _, p := range *wordParts.Of(cat, table) {
		p.column += first
		for _, hash := range cat.Column(p.column).Splits[p.split][p.side].Sample {
			if filter.Passes(hash) {
				visit(p, hash)
			}
		}
	}
}

// eachHeld visits the hashes of a table's columns that could be a part, of those that pass.
func eachHeld(cat *catalog.Catalog, table uint32, filter lshshard.Filter, visit func(column uint32, hash uint64)) {
	for c, end := cat.ColumnsOf(table); c < end; c++ {
		if column := cat.Column(c); column.Type == catalog.Text && usableIn(cat.Tables[table], column) {
			visitPassing(c, column.Sample, filter, visit)
		}
	}
}

// proposeSplits finds, in each table, the columns that hold a part of words, and then one beside each that holds the
// other part. Two parts that are both numbers are in any two counters.
func (p *Proposed) proposeSplits(last *Proposed, change *catalog.Change) {
	cat, moved := p.cat, map[posting]bool{}
	note := func(_ part, hash uint64) { moved[posting{hash: hash}] = true }
	for was, now := range change.Now {
		if now == catalog.None || last.derived[was] != p.derived[now] {
			eachPart(change.Old, uint32(was), nil, note)
		}
	}
	for now, was := range change.Was {
		if was == catalog.None && len(change.Now) > 0 {
			eachPart(cat, uint32(now), nil, note)
		}
	}
	filter := filterOf(moved)
	redone := p.touched(last, change, func(table uint32) (touched bool) {
		if len(moved) > 0 {
			eachHeld(cat, table, filter, func(_ uint32, hash uint64) { touched = touched || moved[posting{hash: hash}] })
		}
		return touched
	}, func(now, was uint32) {
		for _, s := range last.splits[was] {
			s.whole, s.parts = change.ColumnNow(s.whole), [2]uint32(renumbered(change, s.parts[:]))
			p.splits[now] = append(p.splits[now], s)
		}
	})
	wanted, posted := wantedBy(cat, redone, eachHeld), map[posting][]part{}
	for table := range uint32(len(cat.Tables)) {
		eachPart(cat, table, wanted, func(found part, hash uint64) {
			if parts := posted[posting{hash: hash}]; len(parts) < maxCrowd && !p.derived[table] {
				posted[posting{hash: hash}] = append(parts, found)
			}
		})
	}
	filter = filterOf(posted)
	for _, table := range redone {
		hits := map[[2]part]int{}
		eachHeld(cat, table, filter, func(c uint32, hash uint64) {
			for _, found := range posted[posting{hash: hash}] {
				pair := [2]part{found, {column: c}}
				if hits[pair]++; hits[pair] == minPartHashes && cat.TableOf(found.column) != table {
					p.splits[table] = append(p.splits[table], completeSplit(cat, found.column, cat.Column(found.column).Splits[found.split], found.side, c)...)
				}
			}
		})
	}
}

// bestSplits returns, best first, those that are worth reading.
func (p *Proposed) bestSplits() (kept []split) {
	cat, found := p.cat, slices.Concat(p.splits...)
	slices.SortFunc(found, func(a, b split) int {
		return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(a.whole, b.whole), slices.Compare(a.parts[:], b.parts[:]), slices.Compare(a.forms[:], b.forms[:]))
	})
	tried, read := map[uint32]int{}, map[uint32][][2]uint32{}
	for _, s := range found {
		table := cat.TableOf(s.parts[0])
		if known := slices.Contains(read[table], s.parts); tried[s.whole] < maxSplitsPerColumn && (known || len(read[table]) < maxSplitsPerTable) {
			if tried[s.whole]++; !known {
				read[table] = append(read[table], s.parts)
			}
			kept = append(kept, s)
		}
	}
	return kept
}

// completeSplit pairs the holder of one part with each column of its table that holds the other.
func completeSplit(cat *catalog.Catalog, whole uint32, parts catalog.Split, side, holder uint32) (found []split) {
	share := func(column uint32, part catalog.Part) float64 {
		held, witnesses := cat.Column(column).Holds(part.Sample)
		if held < min(minPartHashes, witnesses) || !usable(cat, column) {
			return 0
		}
		return (float64(held) + minPartShare) / float64(witnesses+1) // without a witness it is just worth a try
	}
	own := share(holder, parts[side])
	for other, end := cat.ColumnsOf(cat.TableOf(holder)); other < end && own >= minPartShare; other++ {
		s := split{whole: whole, forms: form.Split{parts[0].Form, parts[1].Form}}
		s.parts[side], s.parts[1-side] = holder, other
		fit := share(other, parts[1-side])
		if other != holder && fit >= minPartShare && (isKey(cat.Column(whole)) || couldBeUnique(cat, s.parts[:])) && !cat.Column(other).Type.Temporal() {
			// Parts mostly stand side by side.
			s.fit = own + fit + 1/float64(1+max(holder, other)-min(holder, other))
			found = append(found, s)
		}
	}
	return found
}

func isKey(c *catalog.Column) bool { return c.Uniqueness() >= minUniqueness }

// measureSplit reads a reference from a column's two parts to two columns, and lets the side that is a key be the parent.
func measureSplit(cat *catalog.Catalog, tuples map[catalog.TableID][]catalog.Tuple, table catalog.TableID, r Reference) (best Join, found bool) {
	parts, hasParts := numbersOf(cat, r.Parent, r.ParentColumns)
	one, two := tupleOf(tuples[table], r.Columns), tupleOf(tuples[r.Parent], r.ParentColumns)
	if !hasParts || len(parts) != 2 || len(r.Columns) != 2 || one == nil || two == nil {
		return best, false
	}
	var down, up Join
	for i, written := range r.Columns {
		name, f := form.Cut(written)
		whole, known := cat.FindColumn(catalog.ColumnID{TableID: table, Column: name})
		if !known || cat.Column(whole).Withheld || cat.TableOf(whole) == cat.TableOf(parts[i]) {
			return best, false
		}
		down.Pairs, down.Forms = append(down.Pairs, Pair{whole, parts[i]}), append(down.Forms, form.Pair{Child: f})
		up.Pairs, up.Forms = append(up.Pairs, Pair{parts[i], whole}), append(up.Forms, form.Pair{Key: f})
	}
	down.weigh(one, two)
	up.weigh(two, one)
	for _, j := range []Join{down, up} {
		if float64(j.Key.Distinct) >= minUniqueness*float64(j.Key.Rows) && j.Contained >= minSplitContained && j.Contained > best.Contained {
			best, found = j, true
		}
	}
	return best, found
}

// chooseSplits keeps the best join of each child's columns, unless its first pair carries another.
func chooseSplits(found []Join, taken map[Pair]bool) (chosen []Join) {
	slices.SortFunc(found, func(a, b Join) int {
		return cmp.Or(cmp.Compare(b.Contained, a.Contained), cmp.Compare(b.Key.Distinct, a.Key.Distinct),
			slices.CompareFunc(a.Pairs, b.Pairs, func(a, b Pair) int { return cmp.Or(cmp.Compare(a.Child, b.Child), cmp.Compare(a.Key, b.Key)) }),
			slices.CompareFunc(a.Forms, b.Forms, func(a, b form.Pair) int { return cmp.Compare(a.Child+a.Key, b.Child+b.Key) }))
	})
	referring := map[[2]uint32]bool{}
	for _, j := range found {
		first, children := j.Pairs[0], [2]uint32{min(j.Pairs[0].Child, j.Pairs[1].Child), max(j.Pairs[0].Child, j.Pairs[1].Child)}
		if !referring[children] && !taken[first] && !taken[Pair{first.Key, first.Child}] {
			chosen, referring[children], taken[first] = append(chosen, j), true, true
		}
	}
	return chosen
}
