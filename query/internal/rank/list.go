package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"aurum/lshshard/role"
	"aurum/query/internal/snapshot"
)

// Listing picks tables without a question.
type Listing struct {
	snapshot.Filter
	// Name may be half typed. A table's full name must have each of its words.
	Name string
	// Family keeps the members of the families of that name, and Fold gives each family once.
	Family string
	Fold   bool
}

// List keeps those of the tables that a listing asks for. With a name, first come the names that start with it, then those
// that hold it; among equals, the shortest.
func List(s *snapshot.Snapshot, tables []uint32, l Listing) []uint32 {
	typed, scores := strings.ToLower(strings.TrimSpace(l.Name)), map[uint32]float64{}
	tables = slices.DeleteFunc(tables, func(table uint32) bool {
		if !s.Passes(table, &l.Filter) || l.Family != "" && (s.Roles.Family(table) == nil || s.Roles.Family(table).Name != l.Family) {
			return true
		}
		if typed != "" {
			scores[table] = asTyped(s, table, typed) * worthOf(s.Standing(table))
		}
		return typed != "" && scores[table] == 0
	})
	if l.Fold {
		tables = fold(s, tables, func(table uint32) float64 { return scores[table] })
	}
	if typed != "" {
		slices.SortStableFunc(tables, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(s.Standing(b), s.Standing(a)))
		})
	}
	return tables
}

func asTyped(s *snapshot.Snapshot, table uint32, typed string) float64 {
	id := s.Catalog.Tables[table].ID
	own, full := strings.ToLower(id.Table), strings.ToLower(id.String())
	score := 1 / float64(2+len(id.Table)) // under 1, so it only parts equals
	switch {
	case full == typed || strings.HasPrefix(own, typed):
		return score + 2
	case strings.Contains(own, typed):
		return score + 1
	case slices.ContainsFunc(strings.Fields(typed), func(word string) bool { return !strings.Contains(full, word) }):
		return 0
	}
	return score
}

// worthOf makes a copy, a summary or a deprecated table count for less.
func worthOf(standing snapshot.Standing) float64 {
	if standing < 0 {
		return math.Pow(lesserTable, float64(-standing))
	}
	return 1
}

// fold leaves each family its best member, or its last among equals. It reuses the slice.
func fold(s *snapshot.Snapshot, tables []uint32, score func(table uint32) float64) []uint32 {
	kept, places := tables[:0], map[*role.Family]int{}
	for _, table := range tables {
		family := s.Roles.Family(table)
		if at, seen := places[family]; !seen {
			if kept = append(kept, table); family != nil {
				places[family] = len(kept) - 1
			}
		} else if cmp.Or(cmp.Compare(score(table), score(kept[at])), cmp.Compare(table, kept[at])) > 0 {
			kept[at] = table
		}
	}
	return kept
}
