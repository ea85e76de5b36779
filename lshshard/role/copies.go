package role

import (
	"cmp"
	"slices"
	"strings"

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
	number uint32
	marks  int
	words  []string // of its own name
	folder catalog.TableID
}

// compareContenders puts the likelier original first. Of dated tables that is the latest.
func compareContenders(a, b contender) int {
	order := cmp.Or(cmp.Compare(a.marks, b.marks),
		cmp.Compare(min(len(b.PrimaryKey)+len(b.ForeignKeys), 1), min(len(a.PrimaryKey)+len(a.ForeignKeys), 1)),
		cmp.Compare(len(a.words), len(b.words)), cmp.Compare(b.Rows, a.Rows))
	if order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.ID.Source, b.ID.Source), cmp.Compare(pattern(a.ID.Table), pattern(b.ID.Table)),
		cmp.Compare(b.ID.Table, a.ID.Table), cmp.Compare(a.number, b.number))
}

// clue is something that a copy shares with its original.
type clue struct {
	name string
	hash uint64
}

// originalsOf returns, for each table, the one that it copies, or itself. Each table looks only among those that
// rank before it, so copies form no cycle.
func originalsOf(cat *catalog.Catalog) []uint32 {
	ranked, originals := make([]contender, len(cat.Tables)), make([]uint32, len(cat.Tables))
	for t, table := range cat.Tables {
		ranked[t] = contender{table, uint32(t), copyMarks(table.ID), names.Tokens(names.TableStem(table.ID.Table)), Folder(table.ID)}
		originals[t] = uint32(t)
	}
	slices.SortFunc(ranked, compareContenders)
	holders, likest := map[clue][]int{}, make([]int, len(ranked))
	ownData := map[catalog.TableID]bool{} // folders with a table of another's design, but with other rows
	for at := range ranked {
		table, best := &ranked[at], 0.0
		given, sought := table.clues()
		likest[at] = at
		for _, other := range candidates(holders, sought) {
			c := compare(table, &ranked[other])
			if fit := c.agreement + c.naming(); c.isCopy() && fit > best {
				likest[at], best = other, fit
			} else if c.otherRows && slices.Equal(table.words, ranked[other].words) {
				ownData[table.folder], ownData[ranked[other].folder] = true, true
			}
		}
		for _, c := range given {
			holders[c] = append(holders[c], at)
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

// clues returns those by which others find the table, and those by which it looks for its original.
func (t *contender) clues() (given, sought []clue) {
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
		for _, hash := range column.Sample[:min(len(column.Sample), soughtHashes)] {
			given = append(given, clue{hash: hash})
		}
	}
	sought = slices.Clone(given)
	words := t.words[:min(len(t.words), soughtWords)]
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			if t.marks > 0 || start == 0 || end == len(words) {
				sought = append(sought, clue{name: strings.Join(words[start:end], " ")})
			}
		}
	}
	return append(given, clue{name: strings.Join(words, " ")}), sought
}

// candidates returns, ascending, the likeliest originals and the nearest neighbours that share a clue.
func candidates(holders map[clue][]int, clues []clue) (found []int) {
	for _, c := range clues {
		list := holders[c]
		found = append(append(found, list[:min(len(list), reach)]...), list[max(len(list)-reach, 0):]...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
