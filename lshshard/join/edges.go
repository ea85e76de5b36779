package join

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const (
	// maxGuesses is how many inferred pkfk edges a child keeps. Only the first can be believed.
	maxGuesses = 3
	// weakestGuess is the least weight of a pkfk edge.
	weakestGuess = lshshard.FullWeight / 10
	// Only a declared key is certain.
	strongestGuess = lshshard.FullWeight - lshshard.FullWeight/100
)

// Edges returns every overlap and pkfk edge, from child to key, sorted by child, kind and key. It reads no samples.
// Findings about columns that are gone or withheld are ignored; damaged probes are an error.
func Edges(ctx context.Context, cat *catalog.Catalog, probes []*Probes) ([]lshshard.Edge, error) {
	all, columns := newFacts(cat), newFinder(cat)
	var findings []finding
	for _, p := range probes {
		if p == nil {
			continue
		}
		if err := p.Validate(); err != nil {
			return nil, fmt.Errorf("probes of site %q: %w", p.Site, err)
		}
		findings = p.appendFindings(findings, columns, all)
	}
	findings = all.keepBest(findings)
	for _, step := range []func([]finding){all.penaliseAcrossFolders, dropBackwards, all.penaliseIntermediates, all.penaliseCopies} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step(findings)
	}

	declared := declaredKeys(cat, columns)
	var edges []lshshard.Edge
	for ranked := range byChild(findings) {
		edges = all.appendOverlaps(edges, ranked)
		edges = all.appendGuesses(edges, ranked, declared[ranked[0].child])
	}
	for child, keys := range declared {
		for _, key := range keys {
			edge := all.edge(declaredFinding(findings, child, key), lshshard.PKFK, lshshard.FullWeight)
			edge.Flags |= lshshard.Declared
			edges = append(edges, edge)
		}
	}
	slices.SortFunc(edges, compareEdges)
	return onePerPair(edges), ctx.Err()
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

// overlaps reports whether the shared values are worth an edge on their own. Dense integers are not.
func (p pair) overlaps() bool { return !p.child.Dense && !p.key.Dense }

func (all facts) appendOverlaps(edges []lshshard.Edge, ranked []finding) []lshshard.Edge {
	for _, f := range ranked {
		if all.pair(f.child, f.key, f.contained).overlaps() {
			edges = append(edges, all.edge(f, lshshard.Overlap, f.contained))
		}
	}
	return edges
}

func (all facts) appendGuesses(edges []lshshard.Edge, ranked []finding, declared []uint32) []lshshard.Edge {
	best := all.confidence(ranked)
	for i, f := range ranked[:min(len(ranked), maxGuesses)] {
		weight := min(lshshard.WeightOf(best), strongestGuess)
		if i > 0 || len(declared) > 0 {
			// Another parent comes first: scale the guess into the weights that are not believed.
			alone := 1 / (1 + math.Exp(-f.score.logOdds()/temperature))
			weight = lshshard.WeightOf(min(alone, best) * (lshshard.BelievedKey - 1).Float())
		}
		if weight >= weakestGuess && !slices.Contains(declared, f.key) {
			edges = append(edges, all.edge(f, lshshard.PKFK, weight))
		}
	}
	return edges
}

// declaredKeys returns the parents of each column that has single-column foreign keys.
func declaredKeys(cat *catalog.Catalog, columns *finder) map[uint32][]uint32 {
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
			child, childFound := columns.find(table.ID, foreign.Columns[0])
			key, keyFound := columns.find(parent, parentColumns[0])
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
	p := all.pair(f.child, f.key, f.contained)
	link := lshshard.Link{To: f.key, Kind: kind, Weight: weight, Contained: f.contained}
	link.NameLikeness = percent(max(p.named(), p.child.label.spelling.Likeness(&p.key.label.spelling)))
	if f.contained > 0 {
		link.Covered = percent(p.covered())
	}
	if isUnique(p.child.Column) {
		link.Flags |= lshshard.ChildUnique
	}
	if isUnique(p.key.Column) {
		link.Flags |= lshshard.KeyUnique
	}
	if p.child.source == p.key.source {
		link.Flags |= lshshard.SameSource
	}
	return lshshard.Edge{From: f.child, Link: link}
}

func percent(fraction float64) uint8 { return uint8(math.Round(100 * fraction)) }
