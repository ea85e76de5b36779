package gindex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"aurum/lshshard"
)

const (
	// MaxHops is the longest path that can be asked for.
	MaxHops = 14
	// MaxPathEdges bounds the edges that one length of path may run over. Beyond it the answer is cut short.
	MaxPathEdges = 5_000_000
)

// PathQuery asks for the paths between two sets of columns that visit no table twice.
type PathQuery struct {
	From, To []lshshard.Node
	// Tables lets a path leave a table by another column than it came in by.
	Tables      bool
	Relation    Relation
	Hops, Limit int
	// Expect, if set, is told now and then how many edges the search holds. Its error ends the search.
	Expect func(edges int) error
}

// PathResult lists paths, shortest first, then most certain.
type PathResult struct {
	Paths     [][]lshshard.Edge
	Truncated bool
}

// A vertex is what a path stops at: a table or a column, as the query says.
type vertex = uint32

// maxRecycledRoom is the most links and steps that a search may have room for, and still be kept for the next.
const maxRecycledRoom = 1 << 20

// searchPool recycles searches for their memory, above all the arrays that are as long as the catalog.
var searchPool = sync.Pool{New: func() any { return new(search) }}

// side is the search from one end. Layer i holds the vertices at the end of some walk of exactly i hops,
// and fan i their links.
type side struct {
	ends    []lshshard.Node
	layers  [MaxHops + 1][]vertex
	fans    []fan
	reached vertexSet // the frontier
	// heads has, for each fan, the vertex that each of its join links leads to.
	heads [MaxHops][]vertex
	exits [MaxHops][]lshshard.Node // memory for each fan's columns
}

func (s *side) frontier() []vertex { return s.layers[len(s.fans)] }

type search struct {
	*Graph
	PathQuery
	// The sets and places are by vertex, and all zero between searches.
	onPath vertexSet
	places []uint32
	// nowhere is a spare vertex, in no layer. Links below the least weight lead to it, which saves a branch.
	nowhere           vertex
	forward, backward side
	stages            [MaxHops]stage
	walk              walk
	// These keep their memory from one use to the next.
	meeting, targets, starts, picked []vertex
	hits, through, budgets           []uint32
}

// Paths searches from both ends. Each further hop grows the smaller side, with one call to the Reader.
func (g *Graph) Paths(ctx context.Context, query PathQuery) (PathResult, error) {
	if query.Hops > MaxHops {
		return PathResult{}, fmt.Errorf("a path can have %d hops at most", MaxHops)
	}
	s := searchPool.Get().(*search)
	s.Graph, s.PathQuery = g, query
	s.nowhere = g.Catalog.ColumnCount()
	if query.Tables {
		s.nowhere = uint32(len(g.Catalog.Tables))
	}
	need := int(s.nowhere) + 1
	if len(s.places) < need {
		s.places = make([]uint32, need)
	}
	s.onPath = s.onPath.resized(need)
	s.start(&s.forward, query.From)
	s.start(&s.backward, query.To)
	result, err := s.run(ctx)
	s.recycle()
	return result, err
}

// recycle empties the sets, and lets go of the snapshot.
func (s *search) recycle() {
	room := cap(s.walk.edges)
	for _, at := range [...]*side{&s.forward, &s.backward} {
		at.reached.empty(at.frontier())
		for _, heads := range at.heads[:len(at.fans)] {
			room += cap(heads)
		}
		clear(at.fans)
	}
	for i := range s.stages {
		room += cap(s.stages[i].steps)
	}
	s.Graph, s.PathQuery = nil, PathQuery{}
	if room <= maxRecycledRoom {
		searchPool.Put(s)
	}
}

func (s *search) run(ctx context.Context) (PathResult, error) {
	var result PathResult
	for length := 1; length <= s.Hops && !result.Truncated; length++ {
		// The first two hops grow one side each, so that a path starts and ends at the very columns asked for.
		grown := &s.forward
		if length == 2 || length > 2 && len(s.backward.frontier()) < len(s.forward.frontier()) {
			grown = &s.backward
		}
		if err := s.grow(ctx, grown); err != nil {
			return PathResult{}, err
		}
		if len(grown.frontier()) == 0 {
			break
		}
		// One path more than the limit shows whether the limit cut anything.
		paths, err := s.best(ctx, s.Limit+1-len(result.Paths))
		if errors.Is(err, errTooDense) {
			result.Truncated = true
		} else if err != nil {
			return PathResult{}, err
		}
		if result.Paths = append(result.Paths, paths...); len(result.Paths) > s.Limit {
			result.Paths, result.Truncated = result.Paths[:s.Limit], true
		}
	}
	return result, nil
}

func (s *search) vertexOf(column lshshard.Node) vertex {
	if s.Tables {
		return s.Catalog.TableOf(column)
	}
	return column
}

// reach adds a column's vertex to the layer that a side is gaining.
func (s *search) reach(at *side, layer []vertex, column lshshard.Node) []vertex {
	v := s.vertexOf(column)
	if at.reached.has(v) {
		return layer
	}
	at.reached.add(v)
	return append(layer, v)
}

func (s *search) start(at *side, ends []lshshard.Node) {
	at.ends = append(at.ends[:0], ends...)
	slices.Sort(at.ends)
	at.ends, at.fans, at.reached = slices.Compact(at.ends), at.fans[:0], at.reached.resized(int(s.nowhere)+1)
	at.layers[0] = at.layers[0][:0]
	for _, column := range at.ends {
		at.layers[0] = s.reach(at, at.layers[0], column)
	}
}

// exits lists the columns by which a path can leave a side's frontier.
func (s *search) exits(at *side) []lshshard.Node {
	if len(at.fans) == 0 {
		return at.ends
	}
	if !s.Tables {
		return at.frontier()
	}
	columns := at.exits[len(at.fans)][:0]
	for _, table := range at.frontier() {
		for column, end := s.Catalog.ColumnsOf(table); column < end; column++ {
			columns = append(columns, column)
		}
	}
	at.exits[len(at.fans)] = columns
	return columns
}

// grow fetches the links of a side's frontier, and adds the layer that they lead to.
func (s *search) grow(ctx context.Context, at *side) error {
	f, err := s.fetch(ctx, s.exits(at), &s.Relation)
	if err != nil {
		return err
	}
	depth := len(at.fans)
	at.reached.empty(at.frontier())
	at.fans = append(at.fans, f)
	at.heads[depth] = s.headsOf(f.joins, at.heads[depth])
	at.reached.add(s.nowhere) // so that it is never new
	layer := at.reached.addAll(at.layers[depth+1], at.heads[depth])
	at.reached.remove(s.nowhere)
	if f.classes != nil {
		entered := map[lshshard.Node]bool{}
		for _, column := range f.columns {
			s.classLinks(&f, column, &s.Relation, func(link lshshard.Link) {
				if !entered[link.To] {
					entered[link.To] = true
					for _, member := range s.Classes.Members(link.To) {
						layer = s.reach(at, layer, member)
					}
				}
			})
		}
	}
	at.layers[depth+1] = layer
	return nil
}

// headsOf lists the vertex at the far end of each link, in the memory of heads.
func (s *search) headsOf(rows [][]lshshard.Link, heads []vertex) []vertex {
	count := 0
	for _, row := range rows {
		count += len(row)
	}
	heads = slices.Grow(heads[:0], count)[:count]
	rest := heads
	for _, row := range rows {
		s.fillHeads(rest[:len(row)], row)
		rest = rest[len(row):]
	}
	return heads
}

func (s *search) fillHeads(heads []vertex, row []lshshard.Link) {
	for i := range row {
		heads[i] = s.vertexOf(row[i].To)
		if row[i].Weight < s.Relation[row[i].Kind].Min {
			heads[i] = s.nowhere
		}
	}
}

// oneIf lets a loop count without a branch, which on a graph's edges would often be guessed wrong.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
