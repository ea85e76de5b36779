package joins

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
	"aurum/query/internal/figure"
	"aurum/query/internal/snapshot"
	"aurum/query/srql"
)

// variantsPerPath is how many paths are read for each that is asked for, when overlaps are followed too.
// A key is also an overlap, so such a search finds each path many times.
const variantsPerPath = 20

// Chain is edges in travel order.
type Chain []lshshard.Edge

// Certainty is the product of the chain's weights.
func (c Chain) Certainty() float64 {
	product := 1.0
	for _, edge := range c {
		product *= edge.Weight.Float()
	}
	return product
}

// MostCertainFirst orders chains by certainty alone.
func MostCertainFirst(a, b Chain) int { return cmp.Compare(b.Certainty(), a.Certainty()) }

// BestFirst is the order of paths, which the G-Index gives too: the shortest first, then the most certain.
func BestFirst(a, b Chain) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), MostCertainFirst(a, b), slices.CompareFunc(a, b, CompareEdges))
}

// CompareEdges orders edges by their place in the catalog.
func CompareEdges(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Flags, b.Flags))
}

// Path is a way to join tables.
type Path struct {
	Score     float64
	ScoreText string
	Hops      []Hop
	Warnings  []Warning
	// Tables and Gives are set for a result of viewSearch, whose hops form a tree, and may be none.
	Tables []catalog.TableID
	Gives  []Given
}

// Given is the column that has a name or a value that was asked for.
type Given struct {
	Term   string
	Column catalog.ColumnID
}

// PathOf reads a chain of edges.
func PathOf(s *snapshot.Snapshot, chain Chain, score float64) Path {
	hops := HopsOf(s, chain)
	return Path{Score: score, ScoreText: figure.Score(score), Hops: hops, Warnings: warningsFor(s.Catalog, hops)}
}

// Visited lists the path's tables, some of them twice.
func (p *Path) Visited() []catalog.TableID {
	tables := slices.Clone(p.Tables)
	for _, hop := range p.Hops {
		tables = append(tables, hop.From.TableID, hop.To.TableID)
	}
	return tables
}

// PathRequest asks how two tables join.
type PathRequest struct {
	From, To    uint32
	Hops, Limit int
	// Overlaps follows columns whose values overlap, as well as keys.
	Overlaps bool
}

// SRQL returns a program that asks the same.
func (p PathRequest) SRQL(c *catalog.Catalog) string {
	relation := "pkfkCandidate()"
	if p.Overlaps {
		relation += " OR overlap()"
	}
	return fmt.Sprintf("path(table(%s), table(%s), %s, hops=%d, limit=%d)",
		srql.Quote(c.Tables[p.From].ID.String()), srql.Quote(c.Tables[p.To].ID.String()), relation, p.Hops, p.Limit)
}

// Between returns the best paths between two tables, and whether there are more.
func Between(ctx context.Context, r *snapshot.Reader, request PathRequest) (paths []Path, truncated bool, err error) {
	query := gindex.PathQuery{
		From: r.Columns(request.From), To: r.Columns(request.To), Tables: true,
		Relation: snapshot.Relation(nil, lshshard.PKFK), Hops: request.Hops, Limit: request.Limit,
	}
	if request.Overlaps {
		query.Relation, query.Limit = snapshot.Relation(nil, lshshard.PKFK, lshshard.Overlap), request.Limit*variantsPerPath
	}
	found, err := r.Paths(ctx, query)
	chains := withMostKeys(found.Paths)
	for _, chain := range chains[:min(len(chains), request.Limit)] {
		paths = append(paths, PathOf(r.Snapshot, chain, chain.Certainty()))
	}
	return paths, found.Truncated || len(chains) > len(paths), err
}

// withMostKeys keeps one of the paths over the same columns: the one with the most foreign keys.
func withMostKeys(paths [][]lshshard.Edge) (kept []Chain) {
	columns, keys := make([]string, len(paths)), make([]int, len(paths))
	best := map[string]int{}
	for i, path := range paths {
		for _, edge := range path {
			columns[i] += fmt.Sprintln(edge.From, edge.To, edge.Flags&lshshard.Composite)
			if edge.Kind == lshshard.PKFK {
				keys[i]++
			}
		}
		if rival, seen := best[columns[i]]; !seen || keys[i] > keys[rival] {
			best[columns[i]] = i
		}
	}
	for i, path := range paths {
		if best[columns[i]] == i {
			kept = append(kept, path)
		}
	}
	return kept
}

// OfTable lists the keys that join a table, as hops that leave it. A join within the table is listed once, towards its key.
// What the table refers to comes first, so that a limit does not lose it among a hub's children. Guesses come last.
func OfTable(ctx context.Context, r *snapshot.Reader, table uint32, guesses bool) ([]Hop, error) {
	relation := snapshot.Relation(nil, lshshard.PKFK)
	if guesses {
		relation[lshshard.PKFK].Min = 0
	}
	var parents, children, guessed []lshshard.Edge
	err := r.Expand(ctx, r.Columns(table), relation, func(edge lshshard.Edge) error {
		switch {
		case reversed(edge) && r.Catalog.TableOf(edge.To) == table:
		case basisOf(edge.Link) == Guess:
			guessed = append(guessed, edge)
		case reversed(edge):
			children = append(children, edge)
		default:
			parents = append(parents, edge)
		}
		return nil
	})
	for _, edges := range [][]lshshard.Edge{parents, children, guessed} {
		slices.SortFunc(edges, StrongestFirst)
	}
	return HopsOf(r.Snapshot, slices.Concat(parents, children, guessed)), err
}

// StrongestFirst orders edges by weight.
func StrongestFirst(a, b lshshard.Edge) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), CompareEdges(a, b))
}
