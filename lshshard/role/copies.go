package role

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// These bound the search for a table's original, which keeps it linear.
const (
	// A table is sought by the first hashes of its most telling columns, and by runs of the words of its name.
	soughtColumns, soughtHashes, soughtWords = 3, 3, 8
	// reach is how many tables are compared from each end of the list of those that share a hash or a name.
	reach = 4
)

// contender is a table with what decides which of two like tables is the original.
type contender struct {
	*catalog.Table
	marks   int
	words   []string // of its own name
	pattern string
	folder  catalog.TableID
	// Others find the table by the clues that it has given, and it looks for its original by those sought.
	given, sought []uint64
	// last spares the comparisons while the candidates stay the same.
	last atomic.Pointer[search]
}

var contenders = catalog.NewTrait(func(table *catalog.Table) *contender {
	c := &contender{Table: table, marks: copyMarks(table.ID), words: names.Tokens(names.TableStem(table.ID.Table)), pattern: pattern(table.ID.Table), folder: Folder(table.ID)}
	c.given, c.sought = c.clues()
	return c
})

// search is the outcome of comparing a table with its candidates.
type search struct {
	candidates []*contender
	likest     int               // among them, or -1 if it copies none
	ownData    []catalog.TableID // folders with a table of another's design, but with other rows
}

func (t *contender) searchAmong(candidates []*contender) *search {
	if last := t.last.Load(); last != nil && slices.Equal(last.candidates, candidates) {
		return last
	}
	s, best := &search{candidates: slices.Clone(candidates), likest: -1}, 0.0
	for i, other := range candidates {
		c := compare(t, other)
		if fit := c.agreement + c.naming(); c.isCopy() && fit > best {
			s.likest, best = i, fit
		} else if c.otherRows && slices.Equal(t.words, other.words) {
			s.ownData = append(s.ownData, t.folder, other.folder)
		}
	}
	t.last.Store(s)
	return s
}

// entrant is a contender with its number in one catalog.
type entrant struct {
	*contender
	number uint32
}

// compareContenders puts the likelier original first. Of dated tables that is the latest.
func compareContenders(a, b entrant) int {
	order := cmp.Or(cmp.Compare(a.marks, b.marks),
		cmp.Compare(min(len(b.PrimaryKey)+len(b.ForeignKeys), 1), min(len(a.PrimaryKey)+len(a.ForeignKeys), 1)),
		cmp.Compare(len(a.words), len(b.words)), cmp.Compare(b.Rows, a.Rows))
	if order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.ID.Source, b.ID.Source), strings.Compare(a.pattern, b.pattern),
		cmp.Compare(b.ID.Table, a.ID.Table), cmp.Compare(a.number, b.number))
}

// originalsOf returns, for each table, the one that it copies, or itself. Each table looks only among those that
// rank before it, so copies form no cycle.
func originalsOf(cat *catalog.Catalog) []uint32 {
	ranked, originals := make([]entrant, len(cat.Tables)), make([]uint32, len(cat.Tables))
	for t := range uint32(len(cat.Tables)) {
		ranked[t], originals[t] = entrant{contenders.Of(cat, t), t}, t
	}
	slices.SortFunc(ranked, compareContenders)
	holders, likest, ownData := make(map[uint64]ends, len(ranked)*(soughtColumns*soughtHashes+1)), make([]uint32, len(ranked)), map[catalog.TableID]bool{}
	var places []uint32
	var others []*contender
	for at, table := range ranked {
		places, others = candidates(places[:0], holders, table.sought), others[:0]
		for _, place := range places {
			others = append(others, ranked[place].contender)
		}
		found := table.searchAmong(others)
		if likest[at] = uint32(at); found.likest >= 0 {
			likest[at] = places[found.likest]
		}
		for _, folder := range found.ownData {
			ownData[folder] = true
		}
		for _, clue := range table.given {
			holders[clue] = holders[clue].with(uint32(at))
		}
	}
	for at, table := range ranked {
		// Tenants number their rows alike, so some of their tables agree by chance.
		original := ranked[likest[at]]
		if tenant := table.folder != original.folder && ownData[table.folder] && table.marks == original.marks &&
			slices.Equal(table.words, original.words); !tenant {
			originals[table.number] = originals[original.number]
		}
	}
	return originals
}

// clues returns hashes of what a copy shares with its original.
func (t *contender) clues() (given, sought []uint64) {
	if t.Rows == 0 {
		return nil, nil
	}
	var telling []*catalog.Column
	for i := range t.Columns {
		if distinctive(&t.Columns[i]) {
			telling = append(telling, &t.Columns[i])
		}
	}
	slices.SortStableFunc(telling, func(a, b *catalog.Column) int { return cmp.Compare(b.Distinct, a.Distinct) })
	for _, column := range telling[:min(len(telling), soughtColumns)] {
		given = append(given, column.Sample[:min(len(column.Sample), soughtHashes)]...)
	}
	sought = slices.Clone(given)
	words := t.words[:min(len(t.words), soughtWords)]
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			if t.marks > 0 || start == 0 || end == len(words) {
				sought = append(sought, xxh3.HashString(strings.Join(words[start:end], " ")))
			}
		}
	}
	return append(given, xxh3.HashString(strings.Join(words, " "))), sought
}

// ends is the first and the last few of a list.
type ends struct {
	items [2 * reach]uint32
	count uint8
}

func (e ends) with(item uint32) ends {
	if int(e.count) == len(e.items) {
		e.count = reach + uint8(copy(e.items[reach:], e.items[reach+1:]))
	}
	e.items[e.count] = item
	e.count++
	return e
}

// candidates fills an empty list with, ascending, the likeliest originals and the nearest neighbours that share a clue.
func candidates(found []uint32, holders map[uint64]ends, clues []uint64) []uint32 {
	for _, c := range clues {
		list := holders[c]
		found = append(found, list.items[:list.count]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
