package role

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// minFamily is the fewest tables of a family. Two, such as line1 and line2, are often not versions of one dataset.
	minFamily = 3
	// minShared is the share of their columns that one snapshot has in common with the one before.
	minShared = 0.6
	// comparedLayouts is how many recent layouts under one name a new layout is compared with. It keeps the work linear.
	comparedLayouts = 16
)

var (
	letters = regexp.MustCompile(`\p{L}+`)
	month   = regexp.MustCompile(`^(?i:jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)$`)
	stamp   = regexp.MustCompile(`\d+([-_.:+ T]+\d+)*Z?`)
)

// Family is the snapshots of one dataset, which are all in one source.
type Family struct {
	// Name is the tables' name with * for what varies. No other family of the source has it.
	Name    string
	Members []uint32 // table numbers, ascending
}

var counter = regexp.MustCompile(` \(\d+\)$`)

// Pattern is its name without the number that tells two families of one pattern apart.
func (f *Family) Pattern() string { return counter.ReplaceAllString(f.Name, "") }

// series is the tables of one pattern and layout. With minFamily members it is a family.
type series struct {
	Family
	columns []uint64 // of the latest member
}

// patternGroup holds the series whose tables have one pattern.
type patternGroup struct {
	series   []*series
	byLayout map[uint64]*series
}

// families returns the family of each table, or nil for a table that has none.
func families(cat *catalog.Catalog) []*Family {
	groups := map[catalog.TableID]*patternGroup{}
	for number, table := range cat.Tables {
		id, shape := table.ID, shapes.Of(cat, uint32(number))
		if id.Table = shape.pattern; id == table.ID {
			continue
		}
		if groups[id] == nil {
			groups[id] = &patternGroup{byLayout: map[uint64]*series{}}
		}
		groups[id].add(uint32(number), shape)
	}
	byTable := make([]*Family, len(cat.Tables))
	for id, group := range groups {
		large := slices.DeleteFunc(group.series, func(l *series) bool { return len(l.Members) < minFamily })
		for i, l := range large {
			found := &Family{Name: id.Table, Members: l.Members}
			if i > 0 {
				found.Name += fmt.Sprintf(" (%d)", i+1) // a pattern has no digits, so this is no other's name
			}
			for _, member := range found.Members {
				byTable[member] = found
			}
		}
	}
	return byTable
}

func (n *patternGroup) add(table uint32, shape *shape) {
	key, columns := shape.layout, shape.columns
	home := n.byLayout[key]
	if home == nil {
		best := 0.0
		for _, l := range n.series[max(0, len(n.series)-comparedLayouts):] {
			if share := shared(l.columns, columns); share >= minShared && share > best {
				home, best = l, share
			}
		}
	}
	if home == nil {
		home = &series{}
		n.series = append(n.series, home)
	}
	n.byLayout[key], home.columns, home.Members = home, columns, append(home.Members, table)
}

// IsFamilyName reports whether a name is of the kind that families have.
func IsFamilyName(name string) bool { return strings.Contains(name, "*") }

// MayBeIn reports whether a table's name fits a family's.
func MayBeIn(table, family string) bool {
	rest, fits := strings.CutPrefix(family, pattern(table))
	return fits && (rest == "" || strings.HasPrefix(rest, " ("))
}

// pattern puts * for each date, time or number in a name.
func pattern(name string) string {
	name = letters.ReplaceAllStringFunc(name, func(word string) string {
		if month.MatchString(word) {
			return "0"
		}
		return word
	})
	return stamp.ReplaceAllString(name, "*")
}

// shape is a table's names without their dates, which may move with the snapshot's.
type shape struct {
	pattern string
	columns []uint64 // the hashes of their names, ascending
	// layout sums up the columns, and design also the table's own name.
	layout, design uint64
}

var shapes = catalog.NewTrait(func(table *catalog.Table) *shape {
	s, seen := &shape{pattern: pattern(table.ID.Table), columns: make([]uint64, len(table.Columns))}, map[string]uint64{}
	for i := range table.Columns {
		name := strings.ToLower(stamp.ReplaceAllString(table.Columns[i].Name, "*"))
		seen[name]++
		s.columns[i] = xxh3.HashStringSeed(name, seen[name])
		s.layout += s.columns[i]
	}
	slices.Sort(s.columns)
	s.design = xxh3.HashStringSeed(strings.ToLower(names.TableStem(table.ID.Table)), s.layout)
	return s
})

// shared is the Jaccard similarity of two sorted sets.
func shared(a, b []uint64) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	common := 0
	for _, name := range a {
		if _, found := slices.BinarySearch(b, name); found {
			common++
		}
	}
	return float64(common) / float64(max(1, len(a)+len(b)-common))
}
