package rank

import (
	"fmt"
	"math"
	"slices"

	"aurum/lshshard/role"
	"aurum/query/internal/snapshot"
)

// traits is what a filter can ask of a table. Many tables have the same, so a search tests and counts them once.
type traits struct {
	// choices is by facet.
	choices [facetCount][]string
	example uint32
}

// The facets, but that of the kinds of match.
const (
	bySite = iota
	bySource
	byTableKind
	byTag
	byOwner
	facetCount
)

// facts holds what every search needs to know of each table.
type facts struct {
	traitsOf  []uint32
	traits    []traits
	standings []snapshot.Standing
	families  []*role.Family
	use       map[uint32]float64 // from 0 to 1
}

func factsOf(s *snapshot.Snapshot) *facts {
	f, numbers := &facts{use: map[uint32]float64{}}, map[string]uint32{}
	for table, queries := range s.Usage.Tables {
		f.use[table] = math.Log1p(float64(queries)) / math.Log1p(float64(s.Usage.Most))
	}
	for number, t := range s.Catalog.Tables {
		table := uint32(number)
		labels := s.LabelsOf(table)
		own := traits{[facetCount][]string{{t.ID.Site}, {t.ID.Source}, s.KindsOf(table), labels.Tags, labels.Owners}, table}
		key := fmt.Sprintf("%q", own.choices)
		if _, seen := numbers[key]; !seen {
			numbers[key], f.traits = uint32(len(f.traits)), append(f.traits, own)
		}
		f.traitsOf, f.standings, f.families = append(f.traitsOf, numbers[key]), append(f.standings, s.Standing(table)), append(f.families, s.Roles.Family(table))
	}
	return f
}

// passing says of each traits whether they pass a filter.
func (s *searcher) passing(filter snapshot.Filter) []bool {
	passes := make([]bool, len(s.facts.traits))
	for i := range passes {
		passes[i] = s.Passes(s.facts.traits[i].example, &filter)
	}
	return passes
}

func (s *searcher) passes(table uint32) bool {
	return s.found[table]&s.wanted != 0 && s.allowed[s.facts.traitsOf[table]]
}

// kept returns the tables that are results.
func (s *searcher) kept() []uint32 {
	tables := slices.DeleteFunc(slices.Clone(s.tables), func(table uint32) bool { return !s.passes(table) })
	if s.request.Fold {
		return fold(s.Snapshot, tables, func(table uint32) float64 { return s.scores[table] })
	}
	return tables
}

// Facets count the results that each choice of a filter would give, under the other filters.
type Facets struct{ Kinds, Sites, Sources, TableKinds, Tags, Owners map[string]int }

// tally counts the results for each choice, a folded family once.
type tally struct {
	counts   map[string]int
	families map[*role.Family][]string
}

func (t tally) add(family *role.Family, tables int, choice string) {
	if family == nil {
		t.counts[choice] += tables
	} else if !slices.Contains(t.families[family], choice) {
		t.families[family] = append(t.families[family], choice)
		t.counts[choice]++
	}
}

func (s *searcher) facets() Facets {
	type group struct {
		traits uint32
		found  kinds
		family *role.Family
	}
	groups := map[group]int{}
	for _, table := range s.tables {
		g := group{s.facts.traitsOf[table], s.found[table], nil}
		if s.request.Fold {
			g.family = s.facts.families[table]
		}
		groups[g]++
	}
	var tallies [facetCount + 1]tally
	for facet := range tallies {
		t, others := tally{map[string]int{}, map[*role.Family][]string{}}, s.request.Filter
		if tallies[facet] = t; facet < facetCount {
			*[facetCount]*snapshot.Choice{&others.Sites, &others.Sources, &others.Kinds, &others.Tags, &others.Owners}[facet] = nil
		}
		allowed := s.passing(others)
		for g, tables := range groups {
			switch {
			case !allowed[g.traits]:
			case facet == facetCount:
				for i, kind := range MatchKinds {
					if g.found&(1<<i) != 0 {
						t.add(g.family, tables, string(kind))
					}
				}
			case g.found&s.wanted != 0:
				for _, choice := range s.facts.traits[g.traits].choices[facet] {
					t.add(g.family, tables, choice)
				}
			}
		}
	}
	return Facets{
		Kinds: tallies[facetCount].counts, Sites: tallies[bySite].counts, Sources: tallies[bySource].counts,
		TableKinds: tallies[byTableKind].counts, Tags: tallies[byTag].counts, Owners: tallies[byOwner].counts,
	}
}
