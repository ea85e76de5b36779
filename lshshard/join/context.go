package join

import (
	"iter"
	"math"
	"slices"

	"aurum/lshshard"
)

const (
	// likely is the chance from which the first round's choice counts as a reference.
	likely = 0.5
	// linkedShare of a folder's references, going to another folder, make the two as good as one.
	linkedShare = 0.15
	// manyChildren is the number of references from which more say nothing new about a key.
	manyChildren = 8
)

// contextSignals weigh a pair against its rivals, and against what the first round made of all other columns.
var contextSignals = []signal[*setting]{
	con("a rival is better named", lshshard.BetterKey, func(s *setting) float64 { return s.bestName - min(s.strength(), s.bestName) }),
	pro("the best named", func(s *setting) float64 { return is(s.named() && s.strength() > s.secondName) }),
	pro("the first choice", func(s *setting) float64 { return is(s.first) }),
	con("has many rivals", lshshard.ByChance, func(s *setting) float64 { return saturate(float64(s.rivals), maxKeysPerChild) }),
	pro("the smallest key that holds it", func(s *setting) float64 { return min(float64(s.smallest)/float64(s.key.Distinct), 1) }),
	con("a rival holds more", lshshard.BetterKey, func(s *setting) float64 { return is(s.contained < s.mostContained) }),
	con("no text, in an unlinked folder", lshshard.Unlinked, func(s *setting) float64 { return when(s.key.domain != textual, s.unlinked()) }),
	con("a run in an unlinked folder", lshshard.Unlinked, func(s *setting) float64 { return when(s.byChance, s.unlinked()) }),
	con("a run in an unlinked folder, not named in full", lshshard.Unlinked, func(s *setting) float64 {
		return when(s.byChance && s.ofTable.naming < allOfIt, s.unlinked())
	}),
	con("its own folder has a likely key", lshshard.BetterKey, func(s *setting) float64 { return when(s.child.folder != s.key.folder, s.homeOdds) }),
	con("key refers onward", lshshard.Onward, func(s *setting) float64 { return s.onward().chance }),
	con("key repeats most of another", lshshard.Onward, func(s *setting) float64 {
		onward := s.onward()
		return onward.chance * min(float64(s.key.Distinct)/float64(s.all[onward.key].Distinct), 1)
	}),
	con("key refers back", lshshard.Onward, func(s *setting) float64 {
		return when(s.best[s.found.key].key == s.found.child, s.best[s.found.key].chance)
	}),
	con("copied along with a reference", lshshard.CopiedAlong, func(s *setting) float64 {
		main, joined := s.strongest[tablePair{s.child.table, s.key.table}]
		return when(joined && main.key != s.found.key && main.child != s.found.child && !s.key.primary, 3)
	}),
	either("its table refers to the key already", lshshard.CopiedAlong, func(s *setting) float64 {
		main, joined := s.strongest[tablePair{s.child.table, s.key.table}]
		return is(joined && main.key == s.found.key && main.child != s.found.child && !s.named())
	}),
	con("key's table refers to its table", lshshard.CopiedAlong, func(s *setting) float64 {
		_, joined := s.strongest[tablePair{s.key.table, s.child.table}]
		return is(joined && !s.sameTable() && !s.named())
	}),
	pro("others refer to the key", func(s *setting) float64 { return saturate(1+s.drawing[s.found.key]-s.found.chance, manyChildren) }),
	con("others refer to the child", lshshard.OwnIdentifier, func(s *setting) float64 { return min(s.drawing[s.found.child], 1) }),
	pro("its namesakes refer to the key", func(s *setting) float64 { return s.namesakeShare(true) }),
	con("its namesakes refer elsewhere", lshshard.BetterKey, func(s *setting) float64 { return s.namesakeShare(false) }),
	pro("its table has no other reference", func(s *setting) float64 {
		return when(!s.sameTable() && !s.child.key, max(1-(s.referring[s.child.table]-s.chosen), 0))
	}),
	pro("its neighbour refers too", func(s *setting) float64 { return when(!s.child.hasMeaningfulName(), s.neighbourChance()) }),
}

// byChild yields each child's findings, from a list sorted by child.
func byChild(findings []finding) iter.Seq[[]finding] {
	return runs(findings, func(a, b finding) bool { return a.child == b.child })
}

func runs(findings []finding, together func(a, b finding) bool) iter.Seq[[]finding] {
	return func(yield func([]finding) bool) {
		for start, end := 0, 0; start < len(findings); start = end {
			for end < len(findings) && together(findings[start], findings[end]) {
				end++
			}
			if !yield(findings[start:end]) {
				return
			}
		}
	}
}

type (
	tablePair  struct{ child, key uint32 }
	folderPair struct{ child, key uint32 }
	// namesakes are the columns of one name in one folder.
	namesakes struct {
		folder uint32
		label  string
	}
	namesakesKey struct {
		namesakes
		key uint32
	}
)

// survey sums up the first round.
type survey struct {
	all        facts
	best       []finding // by column: its first choice
	drawing    []float64 // by column: the chances of all references to it
	referring  map[uint32]float64
	strongest  map[tablePair]finding
	links      map[folderPair]float64
	references map[uint32]float64 // by folder
	sharing    map[namesakes]int
	namedTo    map[namesakesKey]float64
	namedAny   map[namesakes]float64
}

func (c *column) namesakes() namesakes { return namesakes{c.folder, c.label.phrase} }

// hasNamesakes reports whether other columns of this name are likely to hold the same kind of thing.
func (c *column) hasNamesakes() bool { return c.label.phrase != "" && !c.label.kin }

func newSurvey(all facts, findings []finding) *survey {
	s := &survey{
		all: all, best: make([]finding, len(all)), drawing: make([]float64, len(all)), referring: map[uint32]float64{},
		strongest: map[tablePair]finding{}, links: map[folderPair]float64{}, references: map[uint32]float64{},
		sharing: map[namesakes]int{}, namedTo: map[namesakesKey]float64{}, namedAny: map[namesakes]float64{},
	}
	for i := range all {
		if c := &all[i]; c.hasNamesakes() && c.joinable && !c.primary && (c.form == "" || c.form.Field() != "") {
			s.sharing[c.namesakes()]++
		}
	}
	for ranked := range byChild(findings) {
		setChances(ranked)
		best, child := ranked[0], &all[ranked[0].child]
		s.best[best.child] = best
		for _, f := range ranked {
			s.drawing[f.key] += f.chance
			s.referring[child.table] += f.chance
			if child.hasNamesakes() && !child.primary {
				s.namedTo[namesakesKey{child.namesakes(), f.key}] += f.chance
				s.namedAny[child.namesakes()] += f.chance
			}
		}
		if best.chance >= likely {
			s.addReference(best)
		}
	}
	return s
}

func (s *survey) addReference(f finding) {
	child, key := &s.all[f.child], &s.all[f.key]
	between := tablePair{child.table, key.table}
	if known, seen := s.strongest[between]; !seen || f.score > known.score {
		s.strongest[between] = f
	}
	s.references[child.folder]++
	s.links[folderPair{child.folder, key.folder}]++
}

// setting is a pair among its rivals.
type setting struct {
	*pair
	*survey
	rivalry
	found finding
	first bool
}

// rivalry sums up one child's keys.
type rivalry struct {
	rivals               int
	bestName, secondName float64
	smallest             int64 // the fewest values of a key that holds as much of the child as any
	mostContained        float64
	homeOdds             float64 // the chance of the best key in its own folder, were that the only one
	chosen               float64 // the chance that it refers to any of them
}

// settings returns each of a child's pairs in its setting.
func (s *survey) settings(ranked []finding) []setting {
	settings, r := make([]setting, len(ranked)), rivalry{rivals: len(ranked), smallest: math.MaxInt64}
	for i, f := range ranked {
		p := s.all.pair(f.child, f.key, f.contained)
		settings[i] = setting{pair: p, survey: s, found: f, first: i == 0}
		r.mostContained, r.chosen = max(r.mostContained, p.contained), r.chosen+f.chance
		r.homeOdds = max(r.homeOdds, when(p.child.folder == p.key.folder, chanceAlone(f.score)))
	}
	for _, setting := range settings {
		// A name speaks only for a key that holds about as much as any.
		if name := setting.strength(); setting.contained >= minKeyUniqueness*r.mostContained {
			r.bestName, r.secondName = max(r.bestName, name), max(r.secondName, min(r.bestName, name))
		}
		if setting.contained == r.mostContained {
			r.smallest = min(r.smallest, setting.key.Distinct)
		}
	}
	for i := range settings {
		settings[i].rivalry = r
	}
	return settings
}

// unlinked is 1 for two folders between which nothing else refers, and 0 within one or between two that are as good as one.
func (s *setting) unlinked() float64 {
	from, to := s.child.folder, s.key.folder
	if from == to {
		return 0
	}
	best := s.best[s.found.child]
	own := is(best.chance >= likely && s.all[best.key].folder == to)
	share := max((s.links[folderPair{from, to}]-own)/max(s.references[from], 1), s.links[folderPair{to, from}]/max(s.references[to], 1))
	return 1 - min(share/linkedShare, 1)
}

// onward returns the first choice of the key itself, unless that is the child.
func (s *setting) onward() finding {
	if onward := s.best[s.found.key]; onward.chance > 0 && onward.key != s.found.child {
		return onward
	}
	return finding{key: s.found.key}
}

// namesakeShare is the share of the other columns of the child's name that refer to the key, or else to other keys.
func (s *setting) namesakeShare(toKey bool) float64 {
	if !s.child.hasNamesakes() || s.child.primary {
		return 0
	}
	group := s.child.namesakes()
	sum := s.namedTo[namesakesKey{group, s.found.key}] - s.found.chance
	if !toKey {
		sum = s.namedAny[group] - s.chosen - sum
	}
	return max(sum, 0) / float64(s.sharing[group])
}

// neighbourChance is the chance that a column beside the child is a reference, since those stand together.
func (s *setting) neighbourChance() (chance float64) {
	if s.child.position > 0 {
		chance = s.best[s.child.whole-1].chance
	}
	if s.child.position+1 < s.child.width {
		chance = max(chance, s.best[s.child.whole+1].chance)
	}
	return chance
}

// reweigh gives every finding its score of the second round, and ranks each child's findings again.
func (m *Model) reweigh(s *survey, findings []finding) {
	for ranked := range byChild(findings) {
		for i, setting := range s.settings(ranked) {
			ranked[i].score = m.inContext(&setting)
			ranked[i].grounds = m.grounds(&setting, ranked[i].score)
		}
		slices.SortFunc(ranked, compareFindings)
	}
}

func (m *Model) grounds(s *setting, weighed score) lshshard.Grounds {
	if weighed <= hopeless {
		return lshshard.GroundsOf(s.names(), lshshard.NoDoubt)
	}
	return lshshard.GroundsOf(s.names(), m.doubt(s))
}
