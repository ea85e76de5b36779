package rules

import (
	"slices"

	"aurum/profile/catalog"
)

const (
	// nearKey is the share of distinct values from which a column fixes every other by being nearly unique.
	nearKey = 0.8
	// minGroupEvidence stands in for minEvidence where each group of rows counts once.
	minGroupEvidence = 5
)

// groups lists rows by their value in one column.
type groups [][]int32

func groupsOf(column *sampled, rows []int32) groups {
	byCode := make(groups, column.distinct+1)
	for _, row := range rows {
		code := column.codes[row]
		byCode[code] = append(byCode[code], row)
	}
	return slices.DeleteFunc(byCode[null+1:], func(rows []int32) bool { return len(rows) == 0 })
}

// neighbours gives up to a glimpse of pairs of rows that share a value.
func (g groups) neighbours() (pairs [][2]int32) {
	for depth, before := 1, -1; len(pairs) > before; depth += 2 {
		before = len(pairs)
		for _, rows := range g {
			if len(rows) > depth {
				if pairs = append(pairs, [2]int32{rows[depth-1], rows[depth]}); len(pairs) == glimpse {
					return pairs
				}
			}
		}
	}
	return pairs
}

// scale weighs dependencies. Its tallies are by code, and are zero between uses.
type scale struct{ inGroup, overall []int32 }

// weigh counts the rows that differ from the commonest value of their group. By chance a row would differ as often as
// it differs from the commonest of all, so a dominant value proves nothing.
func (s scale) weigh(g groups, column *sampled) (e evidence) {
	var shared, dominant int32
	for _, rows := range g {
		var size, commonest int32
		for _, row := range rows {
			if code := column.codes[row]; code != null {
				size++
				s.inGroup[code]++
				commonest = max(commonest, s.inGroup[code])
			}
		}
		for _, row := range rows {
			code := column.codes[row]
			if s.inGroup[code] = 0; code != null && size > 1 {
				shared++
				s.overall[code]++
				dominant = max(dominant, s.overall[code])
			}
		}
		e.rows, e.witnesses, e.violations = e.rows+int(size), e.witnesses+int(max(size-1, 0)), e.violations+int(size-commonest)
	}
	clear(s.overall[:column.distinct+1])
	e.byChance = float64(e.witnesses) * float64(shared-dominant) / float64(max(shared, 1))
	return e
}

// mayFix is false for a key, and for a measurement: that names nothing, so what it seems to fix is an accident.
func (c *sampled) mayFix() bool {
	return c.Type != catalog.Number && float64(c.Distinct) <= nearKey*float64(c.Values)
}

// dependencies finds the columns that one or two others fix.
func dependencies(s *sample, work *effort) (found []candidate) {
	scales, all := scale{make([]int32, s.rows+1), make([]int32, s.rows+1)}, make([]int32, s.rows)
	for row := range all {
		all[row] = int32(row)
	}
	firstRows := map[int][]int32{}
	for from := range s.columns {
		column := &s.columns[from]
		if !column.mayFix() || work.left < 0 {
			continue
		}
		g := groupsOf(column, all)
		pairs := g.neighbours()
		for to := range s.columns {
			if to == from || !work.spend(len(pairs)) || oftenDiffer(pairs, s.columns[to].codes) || !work.spend(2*s.rows) {
				continue
			}
			if e := scales.weigh(g, &s.columns[to]); e.convinces() {
				found = append(found, candidate{kind: catalog.Dependency, from: from, to: to, evidence: e})
			}
		}
		for _, rows := range g {
			firstRows[from] = append(firstRows[from], rows[0])
		}
	}
	joint := jointDependencies(s, found, scales, work)
	return append(withoutImplied(withoutAccidents(withoutTwins(found, s), s, firstRows, scales, work), work), joint...)
}

// oftenDiffer rules out a dependency at a glimpse. It allows far more than Tolerance, so as to lose none.
func oftenDiffer(pairs [][2]int32, codes []int32) bool {
	differ := 0
	for _, pair := range pairs {
		if a, b := codes[pair[0]], codes[pair[1]]; a != b && a != null && b != null {
			differ++
		}
	}
	return differ > glimpse/3
}

// withoutTwins lets the first of the columns that fix each other, such as a code and its name, speak for them all.
func withoutTwins(candidates []candidate, s *sample) []candidate {
	g, leader := graphOf(candidates), map[int]int{}
	for _, c := range candidates { // in the order of from
		_, follows := leader[c.from]
		_, taken := leader[c.to]
		a, b := s.columns[c.from].Values, s.columns[c.to].Values
		if c.from < c.to && !follows && !taken && g.has(c.to, c.from) && float64(min(a, b)) >= nearlyAll*float64(max(a, b)) {
			leader[c.to] = c.from
		}
	}
	lead := func(column int) int {
		if first, follows := leader[column]; follows {
			return first
		}
		return column
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		from, to := lead(c.from), lead(c.to)
		switch {
		case from == c.from && (to == c.to || to == from):
			return false
		case from == c.to:
			// The way back adds only its own violations. Far more of them are coincidences, such as a shared birthday.
			return c.violations == 0 || c.violations > max(minEvidence, lift*g[[2]int{c.to, c.from}].violations)
		}
		return from == to || g.has(from, to)
	})
}

// withoutAccidents drops a rule that rests on repeats of one thing. If an airport fixes its altitude and its zone, then
// the altitude seems to fix the zone, as few airports share one. So it must also convince with one row for each airport.
func withoutAccidents(candidates []candidate, s *sample, firstRows map[int][]int32, scales scale, work *effort) (kept []candidate) {
	work.renew()
	g, fixers := graphOf(candidates), map[int][]int{}
	for _, c := range candidates {
		if !g.has(c.to, c.from) && s.columns[c.from].distinct > s.columns[c.to].distinct {
			fixers[c.to] = append(fixers[c.to], c.from)
		}
	}
next:
	for _, c := range candidates {
		for _, finer := range fixers[c.from] {
			if !work.spend(lookupCost) {
				return kept
			}
			if !g.has(finer, c.to) || g.has(c.to, c.from) {
				continue
			}
			work.spend(lookupCost * len(firstRows[finer]))
			e := scales.weigh(groupsOf(&s.columns[c.from], firstRows[finer]), &s.columns[c.to])
			if !e.beatsChance(minGroupEvidence) || float64(e.witnesses) < (1-nearKey)*float64(e.rows) {
				continue next
			}
		}
		kept = append(kept, c)
	}
	return kept
}
