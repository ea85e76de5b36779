package join

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

const (
	// maxGuesses is how many inferred pkfk edges a child keeps, beside those to tables that could stand in for its parent.
	maxGuesses = 3
	// weakestGuess is the least weight of a pkfk edge.
	weakestGuess = lshshard.FullWeight / 10
	// Only a declared key is certain.
	strongestGuess = lshshard.FullWeight - lshshard.FullWeight/100
)

// Edges returns every overlap and pkfk edge, from child to key, sorted by child, kind and key.
// Findings about columns that are gone or withheld are ignored; damaged probes are an error.
func Edges(ctx context.Context, columns *Columns, probes []*Probes) ([]lshshard.Edge, error) {
	var derived []role.Derivation
	probes = slices.DeleteFunc(slices.Clone(probes), func(p *Probes) bool { return p == nil })
	for _, p := range probes {
		if err := p.Validate(); err != nil {
			return nil, fmt.Errorf("probes of site %q: %w", p.Site, err)
		}
		derived = append(derived, p.Derived...)
	}
	cat, all, count := columns.cat, columns.all, 0
	for _, p := range probes {
		count += len(p.Findings) / findingBytes
	}
	j, findings := newJudge(cat, all, role.New(cat, derived)), make([]finding, 0, count)
	for _, p := range probes {
		for f := range p.findings(columns) {
			if p.Outdated {
				f.score = fitted.alone(all.pair(f.child, f.key, f.contained))
			}
			findings = append(findings, f)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return j.edges(fitted, all.keepBest(findings, j.roles), declaredKeys(cat)), ctx.Err()
}

// edges takes findings that are ranked by the first round.
func (j *judge) edges(model *Model, findings []finding, declared map[uint32][]uint32) (edges []lshshard.Edge) {
	all := j.all
	reduced := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return !all.reduces(f) })
	findings = slices.DeleteFunc(findings, all.reduces)
	for _, f := range findings {
		if child, key := all[f.child].Column, all[f.key].Column; MayOverlap(child, key) {
			f.grounds = lshshard.GroundsOf(all.pair(f.child, f.key, f.contained).names(), lshshard.NoDoubt)
			edges = append(edges, all.edge(f, lshshard.Overlap, f.contained))
		}
	}
	rivals, standIns := j.sift(findings)
	alone := slices.Clone(rivals)
	model.reweigh(newSurvey(all, rivals), rivals)
	rivals = dropBackwards(rivals)
	weights := j.weigh(rivals, standIns)
	for ranked := range byChild(weights) {
		edges = all.appendKeys(edges, ranked, declared[ranked[0].child])
	}
	for child, keys := range declared {
		for _, key := range keys {
			f := declaredFinding(findings, child, key)
			f.grounds = lshshard.GroundsOf(all.pair(child, key, f.contained).names(), lshshard.NoDoubt)
			edge := all.edge(f, lshshard.PKFK, lshshard.FullWeight)
			edge.Flags |= lshshard.Declared
			edges = append(edges, edge)
		}
	}
	slices.SortFunc(edges, compareEdges)
	return onePerPair(j.addReduced(model, onePerPair(edges), alone, reduced))
}

func compareEdges(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To))
}

// onePerPair keeps the stronger direction where two keys hold each other's values, so that no path takes a hop twice.
func onePerPair(sorted []lshshard.Edge) []lshshard.Edge {
	kept := make([]lshshard.Edge, 0, len(sorted))
	for _, edge := range sorted {
		back, mutual := slices.BinarySearchFunc(sorted, edge.Reverse(), compareEdges)
		if !mutual || cmp.Or(cmp.Compare(edge.Weight, sorted[back].Weight), cmp.Compare(edge.To, edge.From)) > 0 {
			kept = append(kept, edge)
		}
	}
	return kept
}

// MayOverlap reports whether two columns have an overlap edge once the key holds enough of the child.
func MayOverlap(child, key *catalog.Column) bool {
	return canJoin(child) && isKey(key) && !child.Dense && !key.Dense
}

// appendKeys adds a child's likeliest keys. Only the first may be believed, and only if the source declares no other.
func (all facts) appendKeys(edges []lshshard.Edge, ranked []finding, declared []uint32) []lshshard.Edge {
	guesses := 0
	for i, f := range ranked {
		weight := min(lshshard.WeightOf(f.chance), strongestGuess)
		if i > 0 || len(declared) > 0 {
			weight = min(weight, lshshard.BelievedKey-1)
		}
		if !f.grounds.Doubt().StandsIn() {
			guesses++
		}
		if weight >= weakestGuess && !slices.Contains(declared, f.key) && (guesses <= maxGuesses || f.grounds.Doubt().StandsIn()) {
			edges = append(edges, all.edge(f, lshshard.PKFK, weight))
		}
	}
	return edges
}

// declaredKeys returns the parents of each column that has single-column foreign keys.
func declaredKeys(cat *catalog.Catalog) map[uint32][]uint32 {
	declared := map[uint32][]uint32{}
	for _, table := range cat.Tables {
		for _, foreign := range table.ForeignKeys {
			parent := catalog.TableID{Site: table.ID.Site, Source: table.ID.Source, Table: foreign.Parent}
			parentColumns := foreign.ParentColumns
			if t, found := cat.FindTable(parent); found && len(parentColumns) == 0 {
				parentColumns = cat.Tables[t].PrimaryKey
			}
			if len(foreign.Columns) != 1 || len(parentColumns) != 1 {
				continue
			}
			child, childFound := cat.FindColumn(catalog.ColumnID{TableID: table.ID, Column: foreign.Columns[0]})
			key, keyFound := cat.FindColumn(catalog.ColumnID{TableID: parent, Column: parentColumns[0]})
			if childFound && keyFound && child != key && !slices.Contains(declared[child], key) {
				declared[child] = append(declared[child], key)
			}
		}
	}
	return declared
}

// declaredFinding returns what was measured of a declared key. Its containment is zero if no probe confirmed it.
func declaredFinding(findings []finding, child, key uint32) finding {
	at, _ := slices.BinarySearchFunc(findings, child, func(f finding, child uint32) int { return cmp.Compare(f.child, child) })
	for ; at < len(findings) && findings[at].child == child; at++ {
		if findings[at].key == key {
			return findings[at]
		}
	}
	return finding{child: child, key: key}
}

func (all facts) edge(f finding, kind lshshard.Kind, weight lshshard.Weight) lshshard.Edge {
	child, key := &all[f.child], &all[f.key]
	link := lshshard.Link{To: key.whole, Kind: kind, Weight: weight, Contained: f.contained, Grounds: f.grounds}
	link.Covered = percent(min(f.contained.Float()*float64(child.Distinct)/float64(max(key.Distinct, 1)), 1))
	if child.Unique() && (child.Variants == 0 || !all.reduces(f)) {
		link.Flags |= lshshard.ChildUnique
	}
	if key.Unique() {
		link.Flags |= lshshard.KeyUnique
	}
	if child.source == key.source {
		link.Flags |= lshshard.SameSource
	}
	if all.reduces(f) {
		link.Flags |= lshshard.Reduced
	}
	return lshshard.Edge{From: child.whole, Link: link}
}

func percent(fraction float64) uint8 { return uint8(math.Round(100 * fraction)) }
