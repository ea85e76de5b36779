package related

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
	"aurum/query/internal/route"
	"aurum/query/internal/snapshot"
)

const (
	// maxTreeSteps bounds the joins that one search tries. Smaller trees are tried first.
	maxTreeSteps = 1_000_000
	// perJoin is what each join costs a tree's score, so that of two equal trees the smaller is first.
	perJoin = 0.9
)

// termColumns holds, by table, the column that best meets one term.
type termColumns map[uint32]drs.Match

// treeSearch grows join trees from the tables that meet the rarest term.
type treeSearch struct {
	snapshot *snapshot.Snapshot
	catalog  *catalog.Catalog
	joins    joinMap
	terms    []termColumns
	distance []map[uint32]int // for each term
	k        int

	size   int // the number of joins of the trees now sought
	tables []uint32
	path   joins.Chain
	steps  int
	best   []drs.JoinTree
	scores map[string]float64 // the best so far of each set of tables
}

// JoinTrees returns the k best sets of tables that meet every term within some joins, and whether a limit cut the search.
// terms lists each term's columns. A tree is minimal: without any one table it would fall apart, or meet a term worse.
func JoinTrees(ctx context.Context, r *snapshot.Reader, terms [][]drs.Match, hops, k int) (trees []drs.JoinTree, truncated bool, err error) {
	s := &treeSearch{snapshot: r.Snapshot, catalog: r.Catalog, k: k, scores: map[string]float64{}}
	for _, matches := range terms {
		term := termColumns{}
		for _, m := range matches {
			table := r.Catalog.TableOf(m.ID)
			if best := term[table]; m.Certainty > best.Certainty || (m.Certainty == best.Certainty && m.ID < best.ID) {
				term[table] = m
			}
		}
		s.terms = append(s.terms, term)
	}
	rarest := slices.MinFunc(s.terms, func(a, b termColumns) int { return len(a) - len(b) })
	roots := slices.SortedFunc(maps.Keys(rarest), func(a, b uint32) int {
		return cmp.Or(cmp.Compare(rarest[b].Certainty, rarest[a].Certainty), cmp.Compare(a, b))
	})
	if len(terms) == 1 {
		hops = 0
	}
	if s.joins, truncated, err = mapJoins(ctx, r, roots, hops); err != nil {
		return nil, false, err
	}
	for _, term := range s.terms {
		s.distance = append(s.distance, s.joins.distances(r.Catalog, term))
	}
	for ; s.size <= hops && s.mayImprove(); s.size++ {
		for _, root := range roots {
			if err := ctx.Err(); err != nil {
				return nil, false, err
			}
			s.tables = append(s.tables[:0], root)
			s.meet(0)
		}
	}
	return s.best, truncated || s.steps > maxTreeSteps, nil
}

// mayImprove reports whether a tree of the size now sought could still be among the best.
func (s *treeSearch) mayImprove() bool {
	return len(s.best) < s.k || s.best[s.k-1].Score < math.Pow(perJoin, float64(s.size))
}

// bestColumn returns the best column for a term among some tables. It has no certainty if there is none.
func (s *treeSearch) bestColumn(term int, tables []uint32) (best drs.Match) {
	for _, table := range tables {
		if m := s.terms[term][table]; m.Certainty > best.Certainty {
			best = m
		}
	}
	return best
}

// meet tries every way to meet a term and those after it: by the tree as it is, or by a branch to a better column.
func (s *treeSearch) meet(term int) {
	if term == len(s.terms) {
		if len(s.path) == s.size {
			s.offer()
		}
		return
	}
	held := s.bestColumn(term, s.tables).Certainty
	if held > 0 {
		s.meet(term + 1)
	}
	for i := 0; held < 1 && i < len(s.tables); i++ {
		s.branch(s.tables[i], term, held)
	}
}

func (s *treeSearch) branch(from uint32, term int, toBeat float64) {
	left := s.size - len(s.path)
	if distance, reaches := s.distance[term][from]; left == 0 || !reaches || distance > left {
		return
	}
	for _, edge := range s.joins[from] {
		if s.steps++; s.steps > maxTreeSteps {
			return
		}
		next := s.catalog.TableOf(edge.To)
		if slices.Contains(s.tables, next) {
			continue
		}
		s.tables, s.path = append(s.tables, next), append(s.path, edge)
		if s.terms[term][next].Certainty > toBeat {
			s.meet(term + 1)
		}
		s.branch(next, term, toBeat)
		s.tables, s.path = s.tables[:len(s.tables)-1], s.path[:len(s.path)-1]
	}
}

// minimal reports whether each table at an end of the tree meets some term better than all the others.
func (s *treeSearch) minimal() bool {
	for i, table := range s.tables {
		degree := min(i, 1)
		for _, edge := range s.path {
			if s.catalog.TableOf(edge.From) == table {
				degree++
			}
		}
		others, needed := slices.Concat(s.tables[:i], s.tables[i+1:]), degree != 1
		for term := 0; !needed && term < len(s.terms); term++ {
			needed = s.terms[term][table].Certainty > s.bestColumn(term, others).Certainty
		}
		if !needed {
			return false
		}
	}
	return true
}

// offer keeps the tree if it is among the k best, and the best way to join its tables.
func (s *treeSearch) offer() {
	tree := drs.JoinTree{Score: s.path.Certainty() * math.Pow(perJoin, float64(s.size))}
	for term := range s.terms {
		tree.Gives = append(tree.Gives, s.bestColumn(term, s.tables))
		tree.Score *= tree.Gives[term].Certainty
	}
	for _, table := range s.tables {
		if s.snapshot.Standing(table) < snapshot.Ordinary {
			tree.Score *= math.Pow(perJoin, route.PassingCost(s.snapshot, table))
		}
	}
	if len(s.best) == s.k && tree.Score <= s.best[s.k-1].Score || !s.minimal() {
		return
	}
	key := treeKey(s.tables)
	if held, known := s.scores[key]; known {
		if held >= tree.Score {
			return
		}
		s.best = slices.DeleteFunc(s.best, func(v drs.JoinTree) bool { return v.Score == held && treeKey(v.Tables) == key })
	}
	s.scores[key], tree.Tables, tree.Joins = tree.Score, slices.Clone(s.tables), slices.Clone(s.path)
	place := sort.Search(len(s.best), func(i int) bool { return s.best[i].Score < tree.Score })
	s.best = slices.Insert(s.best, place, tree)
	s.best = s.best[:min(len(s.best), s.k)]
}

func treeKey(tables []uint32) string { return fmt.Sprint(slices.Sorted(slices.Values(tables))) }
