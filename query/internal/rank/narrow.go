package rank

import (
	"slices"

	"aurum/lshshard/role"
	"aurum/query/internal/snapshot"
)

// Facets count the results that each choice of a filter would give, under the other filters.
type Facets struct{ Kinds, Sites, Sources, TableKinds, Tags, Owners map[string]int }

func (s *searcher) hasKind(table uint32) bool {
	return s.request.Kind == "" || s.found[table]&s.request.Kind.set() != 0
}

func (s *searcher) passes(table uint32) bool {
	return s.hasKind(table) && s.Passes(table, &s.request.Filter)
}

// kept returns the tables that are results.
func (s *searcher) kept() []uint32 {
	tables := slices.DeleteFunc(slices.Clone(s.tables), func(table uint32) bool { return !s.passes(table) })
	if s.request.Fold {
		return fold(s.Snapshot, tables, func(table uint32) float64 { return s.scores[table] })
	}
	return tables
}

func (s *searcher) facets() (f Facets) {
	var room []string
	count := func(into *map[string]int, open func(*snapshot.Filter), kindMatters bool, choices func(table uint32) []string) {
		type member struct {
			family *role.Family
			choice string
		}
		others, counted := s.request.Filter, map[member]bool{}
		open(&others)
		*into = map[string]int{}
		for _, table := range s.tables {
			if kindMatters && !s.hasKind(table) || !s.Passes(table, &others) {
				continue
			}
			family := s.Roles.Family(table)
			for _, choice := range choices(table) {
				if s.request.Fold && family != nil {
					if counted[member{family, choice}] {
						continue
					}
					counted[member{family, choice}] = true
				}
				(*into)[choice]++
			}
		}
	}
	one := func(choice string) []string { room = append(room[:0], choice); return room }
	count(&f.Sites, func(f *snapshot.Filter) { f.Sites = nil }, true, func(t uint32) []string { return one(s.Catalog.Tables[t].ID.Site) })
	count(&f.Sources, func(f *snapshot.Filter) { f.Sources = nil }, true, func(t uint32) []string { return one(s.Catalog.Tables[t].ID.Source) })
	count(&f.TableKinds, func(f *snapshot.Filter) { f.Kinds = nil }, true, func(t uint32) []string { room = s.AppendKinds(room[:0], t); return room })
	count(&f.Tags, func(f *snapshot.Filter) { f.Tags = nil }, true, func(t uint32) []string { return s.LabelsOf(t).Tags })
	count(&f.Owners, func(f *snapshot.Filter) { f.Owners = nil }, true, func(t uint32) []string { return s.LabelsOf(t).Owners })
	count(&f.Kinds, func(*snapshot.Filter) {}, false, func(t uint32) []string {
		room = room[:0]
		for i, kind := range MatchKinds {
			if s.found[t]&(1<<i) != 0 {
				room = append(room, string(kind))
			}
		}
		return room
	})
	return f
}
