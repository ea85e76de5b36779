package join

import (
	"iter"
	"math"
	"slices"
)

// These terms weigh a pair against the other pairs, in the log-odds of score.go.
const (
	// crossFolderCost applies to integers in two folders that nothing else links, less the relief within one source.
	crossFolderCost  = 7.0
	sameSourceRelief = 3.0
	// linkedShare of a folder's convincing references, going to another folder, make the two as good as one.
	linkedShare = 0.15
	// convincing is the score from which a pair counts as a link between folders.
	convincing score = 1 * scoreUnit
	// intermediateCost applies to a key that only repeats most of another key.
	intermediateCost     = 1.5
	intermediateCoverage = 0.75
	// copyCost applies to a column copied from a parent that its table already refers to by a better key.
	copyCost = 9.0
	// rivalShare is how much an equally good key counts against the best one.
	rivalShare = 0.5
	// temperature divides the log-odds, whose terms overlap and so overstate them. It moves no edge across one half.
	temperature = 2.0
)

// byChild yields each child's findings, from a list sorted by child.
func byChild(findings []finding) iter.Seq[[]finding] {
	return func(yield func([]finding) bool) {
		for start, end := 0, 0; start < len(findings); start = end {
			for end < len(findings) && findings[end].child == findings[start].child {
				end++
			}
			if !yield(findings[start:end]) {
				return
			}
		}
	}
}

// penalise lowers each finding's score by its cost, and ranks each child's findings again.
func penalise(findings []finding, cost func(finding) float64) {
	for ranked := range byChild(findings) {
		for i := range ranked {
			ranked[i].score -= scoreOf(cost(ranked[i]))
		}
		slices.SortFunc(ranked, compareFindings)
	}
}

// penaliseAcrossFolders doubts integers that match across folders, unless those folders refer to each other a lot.
func (all facts) penaliseAcrossFolders(findings []finding) {
	type folders struct{ child, key uint32 }
	links, references := map[folders]int{}, map[uint32]int{}
	for ranked := range byChild(findings) {
		best, home := ranked[0], all[ranked[0].child].folder
		if best.score < convincing {
			continue
		}
		// A column that its own folder explains is no evidence of a link.
		if i := slices.IndexFunc(ranked, func(f finding) bool { return all[f.key].folder == home }); i >= 0 &&
			ranked[i].score >= max(convincing, best.score-convincing) {
			best = ranked[i]
		}
		references[home]++
		// Nor is a match that chance explains, if names could have confirmed it and do not.
		if p := all.pair(best.child, best.key, best.contained); !p.byChance() || !p.child.hasMeaningfulName() || p.named() >= clearName {
			links[folders{home, all[best.key].folder}]++
		}
	}
	penalise(findings, func(f finding) float64 {
		p := all.pair(f.child, f.key, f.contained)
		from, to := p.child.folder, p.key.folder
		if from == to || !p.byChance() {
			return 0
		}
		share := max(float64(links[folders{from, to}])/float64(max(references[from], 1)),
			float64(links[folders{to, from}])/float64(max(references[to], 1)))
		return (crossFolderCost - when(p.child.source == p.key.source, sameSourceRelief)) * (1 - min(share/linkedShare, 1))
	})
}

// parents returns the best finding of each child that has a likely one.
func parents(findings []finding) map[uint32]finding {
	best := map[uint32]finding{}
	for ranked := range byChild(findings) {
		if ranked[0].score >= 0 {
			best[ranked[0].child] = ranked[0]
		}
	}
	return best
}

// dropBackwards lets two keys that hold each other's values refer one way only: towards the better parent.
// On a tie that is the earlier column, so copies of a table form no cycle.
func dropBackwards(findings []finding) {
	type ends struct{ child, key uint32 }
	scores := map[ends]score{}
	for _, f := range findings {
		if f.score >= 0 {
			scores[ends{f.child, f.key}] = f.score
		}
	}
	penalise(findings, func(f finding) float64 {
		back, mutual := scores[ends{f.key, f.child}]
		return when(mutual && f.score >= 0 && (back > f.score || back == f.score && f.child < f.key), f.score.logOdds()+1)
	})
}

// penaliseIntermediates prefers the origin of a set of values to a table that merely extends it.
func (all facts) penaliseIntermediates(findings []finding) {
	best := parents(findings)
	penalise(findings, func(f finding) float64 {
		above, isChild := best[f.key]
		return when(isChild && all.pair(above.child, above.key, above.contained).covered() >= intermediateCoverage, intermediateCost)
	})
}

// penaliseCopies tells orders.customer_name, which is copied along, from orders.customer_id, which refers.
func (all facts) penaliseCopies(findings []finding) {
	type tables struct{ child, key uint32 }
	strongest := map[tables]finding{}
	for ranked := range byChild(findings) {
		f := ranked[0]
		between := tables{all[f.child].table, all[f.key].table}
		if known, seen := strongest[between]; f.score >= 0 && (!seen || f.score > known.score) {
			strongest[between] = f
		}
	}
	penalise(findings, func(f finding) float64 {
		main, seen := strongest[tables{all[f.child].table, all[f.key].table}]
		return when(seen && main.key != f.key && main.child != f.child && !all[f.key].primary, copyCost)
	})
}

// confidence is the chance that a child's best finding is right. Keys that hold the child by chance compete for it,
// unless its name settles the matter; keys that share rarer values are related, and any of them is a true join.
func (all facts) confidence(ranked []finding) float64 {
	best := all.pair(ranked[0].child, ranked[0].key, ranked[0].contained)
	against := math.Exp(-ranked[0].score.logOdds())
	if best.byChance() {
		open := rivalShare * (1 - best.named())
		for _, rival := range ranked[1:] {
			if !all[rival.key].isCopyOf(best.key) {
				against += open * math.Exp((rival.score - ranked[0].score).logOdds())
			}
		}
	}
	return 1 / (1 + math.Pow(against, 1/temperature))
}
