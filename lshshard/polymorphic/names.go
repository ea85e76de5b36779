package polymorphic

import (
	"context"
	"slices"
	"strings"

	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

// typesAndIDs returns the pairs of a table's columns that are named as a type and its id.
func typesAndIDs(table *catalog.Table) (pairs [][2]*catalog.Column) {
	for k := range table.Columns {
		kind := &table.Columns[k]
		if kind.Withheld || kind.Distinct == 0 || kind.Distinct > profile.MaxGroups || !mayNameAType(kind.Name) {
			continue
		}
		typed := withoutID(names.Tokens(kind.Name))
		if len(typed) == 0 || !isTypeWord(typed[len(typed)-1]) {
			continue
		}
		for i := range table.Columns {
			id, words := &table.Columns[i], names.Tokens(table.Columns[i].Name)
			subject := withoutID(words)
			own := id.Unique() && i < k && len(subject) > 0 && slices.Contains(names.Tokens(names.TableStem(table.ID.Table)), subject[0])
			if i != k && !own && !id.Withheld && id.Distinct > 0 && len(subject) > 0 && len(subject) < len(words) && !isTypeWord(subject[len(subject)-1]) &&
				(subject[0] == typed[0] || len(subject) == 1 && isAnyThing(subject[0])) {
				pairs = append(pairs, [2]*catalog.Column{kind, id})
			}
		}
	}
	return pairs
}

var typeWords = []string{"type", "typ", "tipo", "kind", "class", "model", "table"}

// mayNameAType spares most names the splitting into words.
func mayNameAType(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(typeWords, func(word string) bool { return strings.Contains(name, word) })
}

func isTypeWord(word string) bool { return slices.Contains(typeWords, word) }

func isAnyThing(word string) bool {
	return slices.Contains([]string{"object", "entity", "record", "row", "target", "resource", "res", "subject", "reference"}, word)
}

// withoutID also drops the last word of table_name.
func withoutID(words []string) []string {
	if last := len(words) - 1; last >= 0 && (slices.Contains([]string{"id", "key", "pk", "uuid"}, words[last]) || words[last] == "name" && last > 0 && isTypeWord(words[last-1])) {
		return words[:last]
	}
	return words
}

// meaning is a table that a type may stand for, with the test that picks that type.
type meaning struct {
	parent    *catalog.Table
	condition composite.Condition
}

// spelling is one way to write a table's name as a type. Module is the word before it that it leaves out, if any.
type spelling struct {
	table        *catalog.Table
	text, module string
}

// folder knows the hashes of the ways to write its tables' names.
type folder struct {
	Site
	tables    []*catalog.Table
	spellings map[uint64][]spelling
	words     map[uint32]bool
	// lookups holds the meanings in each table of types, which many columns refer to.
	lookups map[*catalog.Table]map[uint64][]meaning
}

func newFolder(site Site, tables []*catalog.Table) *folder {
	f := &folder{site, tables, map[uint64][]spelling{}, map[uint32]bool{}, map[*catalog.Table]map[uint64][]meaning{}}
	for _, table := range tables {
		if join.PrimaryColumn(table) < 0 {
			continue
		}
		var written []string
		for word := range names.Words(names.TableStem(table.ID.Table)) {
			written = append(written, strings.ToLower(word))
		}
		if len(written) == 0 {
			continue
		}
		singular := append(slices.Clone(written[:len(written)-1]), names.Singular(written[len(written)-1]))
		for _, words := range [][]string{written, singular} {
			for _, separator := range []string{"", "_", ".", " "} {
				f.add(spelling{table, strings.Join(words, separator), ""})
				if len(words) > 1 {
					f.add(spelling{table, strings.Join(words[1:], separator), words[0]})
				}
			}
		}
	}
	return f
}

func (f *folder) add(s spelling) {
	if hash := f.Key.Hash([]byte(s.text)); !slices.Contains(f.spellings[hash], s) {
		f.spellings[hash], f.words[uint32(hash)] = append(f.spellings[hash], s), true
		// A whole name comes before a part of one.
		slices.SortStableFunc(f.spellings[hash], func(a, b spelling) int { return min(len(a.module), 1) - min(len(b.module), 1) })
	}
}

// namesATable reports whether a signature shows a table's name as a value, or as a word of one.
func (f *folder) namesATable(c *catalog.Column) bool {
	return slices.ContainsFunc(c.Sample, func(hash uint64) bool { return f.spellings[hash] != nil }) ||
		slices.ContainsFunc(c.Terms, func(term catalog.Term) bool { return f.words[term.Hash] })
}

func (f *folder) spelledBy(g catalog.Group, column string) (meanings []meaning) {
	spellings, skip := f.spellings[g.By], 0
	if spellings == nil {
		spellings, skip = f.spellings[g.Tail], g.Skip
	}
	for _, s := range spellings {
		meanings = append(meanings, meaning{s.table, composite.Condition{Tests: []composite.Test{{Column: column, Text: s.text, Skip: skip}}}})
	}
	return meanings
}

// lookupFor reads the table of types that a column refers to, as Django's content types are, and returns the meanings
// of each of its ids.
func (f *folder) lookupFor(ctx context.Context, kind *catalog.Column) map[uint64][]meaning {
	for _, table := range f.tables {
		primary := join.PrimaryColumn(table)
		if primary < 0 || table.Rows > profile.MaxGroups || !mayNameAType(names.TableStem(table.ID.Table)) {
			continue
		}
		if held, witnesses := table.Columns[primary].Holds(kind.Sample); held == 0 || held < witnesses {
			continue
		}
		named, most := -1, 1
		for i := range table.Columns {
			if count := f.countTables(table.Columns[i].Sample); count > most {
				named, most = i, count
			}
		}
		if named >= 0 {
			if f.lookups[table] == nil {
				f.lookups[table] = f.readLookup(ctx, table, table.Columns[primary].Name, table.Columns[named].Name)
			}
			return f.lookups[table]
		}
	}
	return nil
}

func (f *folder) countTables(hashes []uint64) (count int) {
	for _, hash := range hashes {
		count += min(len(f.spellings[hash]), 1)
	}
	return count
}

func (f *folder) readLookup(ctx context.Context, lookup *catalog.Table, key, named string) map[uint64][]meaning {
	meanings := map[uint64][]meaning{}
	for _, group := range f.Groups(ctx, lookup.ID, named, key) {
		for _, s := range f.spellings[group.By] {
			condition := composite.Condition{Lookup: lookup.ID.Table, LookupKey: key, Tests: []composite.Test{{Column: named, Text: s.text}}}
			ids := group.Values.Sample
			if column, inModule := f.rowsOfModule(ctx, lookup, key, named, s.module); column != "" {
				condition.Tests = append(condition.Tests, composite.Test{Column: column, Text: s.module})
				ids = slices.DeleteFunc(slices.Clone(ids), func(id uint64) bool { return !slices.Contains(inModule, id) })
			}
			// A test that picks two types would join the rows of both.
			if len(ids) == 1 {
				meanings[ids[0]] = append(meanings[ids[0]], meaning{s.table, condition})
			}
		}
	}
	return meanings
}

// rowsOfModule finds the lookup's column that names a module, and the ids of that module's rows.
func (f *folder) rowsOfModule(ctx context.Context, lookup *catalog.Table, key, named, module string) (column string, ids []uint64) {
	hash := f.Key.Hash([]byte(module))
	for _, c := range lookup.Columns {
		if _, holds := slices.BinarySearch(c.Sample, hash); !holds || c.Name == named {
			continue
		}
		for _, group := range f.Groups(ctx, lookup.ID, c.Name, key) {
			if group.By == hash {
				return c.Name, group.Values.Sample
			}
		}
	}
	return "", nil
}
