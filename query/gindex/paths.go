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
}

// PathResult lists paths, shortest first, then most certain.
type PathResult struct {
	Paths     [][]lshshard.Edge
	Truncated bool
	Missing   []string
}

// A vertex is what a path stops at: a table or a column, as the query says.
type vertex = uint32

// marks has a bit for each layer of each side that a vertex is in, and one for scratch use.
type marks = uint32

const (
	forwardBit  = 0
	backwardBit = MaxHops + 1
	onPath      = marks(1) << 31
)

// markPool recycles the all-zero mark arrays, which are as long as the catalog.
var markPool = sync.Pool{New: func() any { return new([]marks) }}

// side is the search from one end. Layer i holds the vertices at the end of some walk of exactly i hops,
// and fan i their links.
type side struct {
	ends     []lshshard.Node
	firstBit int
	layers   [][]vertex
	fans     []fan
}

func (s *side) frontier() []vertex { return s.layers[len(s.fans)] }
func (s *side) frontierBit() marks { return 1 << (s.firstBit + len(s.fans)) }

type search struct {
	*Graph
	PathQuery
	marks             []marks
	forward, backward side
	missing           []string
}

// Paths searches from both ends. Each further hop grows the smaller side, with one call to the Reader.
func (g *Graph) Paths(ctx context.Context, query PathQuery) (PathResult, error) {
	if query.Hops > MaxHops {
		return PathResult{}, fmt.Errorf("a path can have %d hops at most", MaxHops)
	}
	pooled := markPool.Get().(*[]marks)
	if need := max(int(g.Catalog.ColumnCount()), len(g.Catalog.Tables)); len(*pooled) < need {
		*pooled = make([]marks, need)
	}
	s := &search{Graph: g, PathQuery: query, marks: *pooled}
	s.start(&s.forward, query.From, forwardBit)
	s.start(&s.backward, query.To, backwardBit)
	result, err := s.run(ctx)
	for _, layers := range [][][]vertex{s.forward.layers, s.backward.layers} {
		for _, layer := range layers {
			for _, v := range layer {
				s.marks[v] = 0
			}
		}
	}
	markPool.Put(pooled)
	return result, err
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
	result.Missing = s.missing
	return result, nil
}

func (s *search) vertexOf(column lshshard.Node) vertex {
	if s.Tables {
		return s.Catalog.TableOf(column)
	}
	return column
}

// reach adds a column's vertex to the layer with the given bit.
func (s *search) reach(layer []vertex, bit marks, column lshshard.Node) []vertex {
	v := s.vertexOf(column)
	if s.marks[v]&bit != 0 {
		return layer
	}
	s.marks[v] |= bit
	return append(layer, v)
}

func (s *search) start(at *side, ends []lshshard.Node, firstBit int) {
	ends = slices.Clone(ends)
	slices.Sort(ends)
	*at = side{ends: slices.Compact(ends), firstBit: firstBit}
	var layer []vertex
	for _, column := range at.ends {
		layer = s.reach(layer, at.frontierBit(), column)
	}
	at.layers = append(make([][]vertex, 0, s.Hops+1), layer)
}

// exits lists the columns by which a path can leave a side's frontier.
func (s *search) exits(at *side) []lshshard.Node {
	if len(at.fans) == 0 {
		return at.ends
	}
	if !s.Tables {
		return at.frontier()
	}
	var columns []lshshard.Node
	for _, table := range at.frontier() {
		for column, end := s.Catalog.ColumnsOf(table); column < end; column++ {
			columns = append(columns, column)
		}
	}
	return columns
}

// grow fetches the links of a side's frontier, and adds the layer that they lead to.
func (s *search) grow(ctx context.Context, at *side) error {
	f, missing, err := s.fetch(ctx, s.exits(at), &s.Relation)
	if err != nil {
		return err
	}
	s.missing = union(s.missing, missing)
	at.fans = append(at.fans, f)
	bit, links := at.frontierBit(), 0
	for _, row := range f.joins {
		links += len(row)
	}
	layer := make([]vertex, 0, min(links, len(s.marks)))
	for _, row := range f.joins {
		for i := range row {
			if link := &row[i]; link.Weight >= s.Relation[link.Kind].Min {
				layer = s.reach(layer, bit, link.To)
			}
		}
	}
	if f.classes != nil {
		entered := map[lshshard.Node]bool{}
		for _, column := range f.columns {
			s.classLinks(&f, column, &s.Relation, func(link lshshard.Link) {
				if !entered[link.To] {
					entered[link.To] = true
					for _, member := range s.Classes.Members(link.To) {
						layer = s.reach(layer, bit, member)
					}
				}
			})
		}
	}
	at.layers = append(at.layers, layer)
	return nil
}
