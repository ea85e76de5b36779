package rules

import (
	"cmp"
	"slices"

	"aurum/profile/catalog"
)

const (
	// MaxJointColumns is how many columns are tried in pairs, as what fixes a third.
	MaxJointColumns = 24
	// Pairs are many, so one must repeat more than a single column, and be broken less.
	jointKey       = 0.25
	jointTolerance = 0.01
)

// jointDependencies finds, for each column that no other fixes alone, the pair that fixes it best.
func jointDependencies(s *sample, singles []candidate, scales scale, work *effort) (found []candidate) {
	work.renew()
	g, fixed, best := graphOf(singles), map[int]bool{}, map[int]candidate{}
	for _, c := range singles {
		fixed[c.to] = true
	}
	var parts []int
	for i := range s.columns {
		if column := &s.columns[i]; column.mayFix() && float64(column.distinct) <= jointKey*float64(s.rows) && len(parts) < MaxJointColumns {
			parts = append(parts, i)
		}
	}
	for i, a := range parts {
		for _, b := range parts[i+1:] {
			if g.has(a, b) || g.has(b, a) || !work.spend(2*s.rows) {
				continue
			}
			joint := jointGroups(s, a, b)
			pairs := joint.neighbours()
			for to := range s.columns {
				// That the parts of a value give it back says no more than that it fixes them.
				if fixed[to] || to == a || to == b || g.has(to, a) && g.has(to, b) {
					continue
				}
				if !work.spend(len(pairs)) || oftenDiffer(pairs, s.columns[to].codes) || !work.spend(2*s.rows) {
					continue
				}
				e := scales.weigh(joint, &s.columns[to])
				if !e.convinces() || float64(e.violations) > jointTolerance*float64(e.witnesses) || float64(e.rows-e.witnesses) > jointKey*float64(e.rows) {
					continue
				}
				rival, known := best[to]
				if (!known || cmp.Or(e.violations-rival.violations, rival.witnesses-e.witnesses) < 0) && needsBoth(s, a, b, to, e, scales, work) {
					best[to] = candidate{kind: catalog.Dependency, from: a, with: []int{b}, to: to, evidence: e}
				}
			}
		}
	}
	// Of three columns of which any two fix the third, such as two parts and their sum, the last is listed.
	for to := len(s.columns) - 1; to >= 0; to-- {
		c, known := best[to]
		if known && !slices.ContainsFunc(found, func(other candidate) bool {
			return slices.Contains(c.columns(), other.to) && slices.Contains(other.columns(), to)
		}) {
			found = append(found, c)
		}
	}
	return found
}

func jointGroups(s *sample, a, b int) (joint groups) {
	places := map[[2]int32]int{}
	for row := range s.rows {
		codes := [2]int32{s.columns[a].codes[row], s.columns[b].codes[row]}
		if codes[0] == null || codes[1] == null {
			continue
		}
		place, known := places[codes]
		if !known {
			place, places[codes], joint = len(joint), len(joint), append(joint, nil)
		}
		joint[place] = append(joint[place], int32(row))
	}
	return joint
}

// needsBoth reports that either column alone leaves far more rows unexplained, of those that the pair covers.
func needsBoth(s *sample, a, b, to int, joint evidence, scales scale, work *effort) bool {
	work.spend(lookupCost * s.rows)
	rows := slices.Concat(jointGroups(s, a, b)...)
	return !slices.ContainsFunc([]int{a, b}, func(part int) bool {
		alone := scales.weigh(groupsOf(&s.columns[part], rows), &s.columns[to])
		return alone.violations < max(minEvidence, lift*joint.violations) || float64(alone.violations) < minOverlap*float64(alone.rows)
	})
}
