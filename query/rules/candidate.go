package rules

import (
	"cmp"
	"context"
	"slices"

	"aurum/profile/catalog"
)

const (
	// Tolerance is the share that may break a rule, of the rows that could.
	Tolerance = 0.05
	// Chance must break a rule in minEvidence rows, and lift times as often as the table does.
	minEvidence = 15
	lift        = 10
	// glimpse is how many rows are tried first. Most pairs of columns fail there.
	glimpse = 64
	// nearlyAll is the share of its rows from which a rule speaks for another.
	nearlyAll = 0.9
)

// candidate is a rule between columns of the sample.
type candidate struct {
	kind     catalog.RuleKind
	from, to int
	// with are further columns that fix to together with from.
	with []int
	evidence
}

func (c candidate) columns() []int { return slices.Concat([]int{c.from}, c.with, []int{c.to}) }

// evidence is what a sample says of a rule.
type evidence struct {
	// Of the rows with both values, witnesses could break the rule, and violations do.
	rows, witnesses, violations int
	// byChance would break it if the columns had nothing to do with each other.
	byChance float64
}

func (e evidence) beatsChance(least float64) bool {
	return e.byChance >= least && float64(lift*e.violations) <= e.byChance
}

func (e evidence) convinces() bool {
	return float64(e.violations) <= Tolerance*float64(e.witnesses) && e.beatsChance(minEvidence)
}

func compareCandidates(a, b candidate) int {
	return cmp.Or(len(a.with)-len(b.with), min(b.violations, 1)-min(a.violations, 1),
		cmp.Compare(b.byChance/float64(b.violations+1), a.byChance/float64(a.violations+1)))
}

// effort is the work that a search may still do.
type effort struct {
	ctx  context.Context
	left int
	// stopped says that some step ran out of it.
	stopped bool
}

// renew begins a step. Each has its own allowance, so that what one found can still be sifted by the next.
func (e *effort) renew() { e.left = MaxComparisons }

func (e *effort) spend(comparisons int) bool {
	e.left -= comparisons
	e.stopped = e.stopped || e.left < 0
	return e.left >= 0 && e.ctx.Err() == nil
}

// graph holds candidates by their two columns.
type graph map[[2]int]evidence

func graphOf(candidates []candidate) graph {
	g := make(graph, len(candidates))
	for _, c := range candidates {
		g[[2]int{c.from, c.to}] = c.evidence
	}
	return g
}

func (g graph) has(from, to int) bool {
	_, found := g[[2]int{from, to}]
	return found
}

// lookupCost is what a look into a graph costs, in comparisons.
const lookupCost = 16

// withoutImplied drops a rule from a to c if those from a to b and from b to c account for its rows and its violations.
func withoutImplied(candidates []candidate, work *effort) (kept []candidate) {
	work.renew()
	g, leaving := graphOf(candidates), map[int][]candidate{}
	for _, c := range candidates {
		leaving[c.from] = append(leaving[c.from], c)
	}
next:
	for _, c := range candidates {
		for _, first := range leaving[c.from] {
			if !work.spend(lookupCost) {
				return kept
			}
			second, found := g[[2]int{first.to, c.to}]
			// Rules that lead in a circle would explain each other away.
			if found && !g.has(first.to, c.from) && !g.has(c.to, first.to) && c.violations <= first.violations+second.violations &&
				float64(min(first.rows, second.rows)) >= nearlyAll*float64(c.rows) {
				continue next
			}
		}
		kept = append(kept, c)
	}
	return kept
}
