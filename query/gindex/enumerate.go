package gindex

import (
	"cmp"
	"context"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// cancelCheckSteps is how many steps a walk takes between looks at its context.
const cancelCheckSteps = 1 << 12

type pricedPath struct {
	cost cost
	met  int // how many steps the walk had taken
	at   int // where its edges start among the walk's
}

func comparePaths(a, b pricedPath) int {
	if a.cost != b.cost {
		return cmp.Compare(a.cost, b.cost)
	}
	return cmp.Compare(a.met, b.met)
}

// walk is a depth-first search of a corridor for its cheapest paths. Of equal ones it keeps the first that it meets.
type walk struct {
	corridor corridor
	wanted   int
	bound    cost         // a path must cost less to be among the wanted
	found    []pricedPath // once there are as many as wanted, a heap with the worst first
	edges    []lshshard.Edge
	taken    int
	// path is the walk so far, and left the table that each of its hops leaves.
	path [MaxHops]lshshard.Edge
	left [MaxHops]uint32
}

// best returns the most certain paths that are exactly as long as the two sides are deep.
func (s *search) best(ctx context.Context, wanted int) ([][]lshshard.Edge, error) {
	if s.meet(); len(s.meeting) == 0 {
		return nil, nil
	}
	if picked, ceiling := s.shortlist(wanted); len(picked) > 0 {
		if paths, err := s.bestThrough(ctx, picked, wanted, ceiling); err != nil || len(paths) == wanted {
			return paths, err
		}
	}
	return s.bestThrough(ctx, s.meeting, wanted, math.MaxInt64)
}

// bestThrough returns the cheapest paths that pass one of the meeting vertices and cost less than the ceiling.
func (s *search) bestThrough(ctx context.Context, meeting []vertex, wanted int, ceiling cost) ([][]lshshard.Edge, error) {
	c, err := s.corridor(ctx, meeting)
	if err != nil || len(c[0].forks) == 0 {
		return nil, err
	}
	w := &s.walk
	w.corridor, w.wanted, w.bound, w.found, w.edges, w.taken = c, wanted, ceiling, w.found[:0], w.edges[:0], 0
	if err := w.descend(ctx, s.Catalog, 0, &c[0].forks[0], 0); err != nil {
		return nil, err
	}
	slices.SortFunc(w.found, comparePaths)
	paths, edges := make([][]lshshard.Edge, len(w.found)), make([]lshshard.Edge, len(w.edges))
	for i, path := range w.found {
		paths[i], edges = edges[:len(c):len(c)], edges[len(c):]
		copy(paths[i], w.edges[path.at:])
	}
	return paths, nil
}

func (w *walk) descend(ctx context.Context, cat *catalog.Catalog, hop int, from *fork, spent cost) error {
	st := &w.corridor[hop]
	for _, choice := range st.choices(from) {
		step := &st.steps[choice]
		if spent+step.toEnd >= w.bound {
			break
		}
		if w.taken++; w.taken%cancelCheckSteps == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if slices.Contains(w.left[:hop], cat.TableOf(step.To)) {
			continue
		}
		w.path[hop] = step.Edge
		if hop == len(w.corridor)-1 {
			w.keep(spent + step.toEnd)
			continue
		}
		w.left[hop] = cat.TableOf(step.From)
		onward := &w.corridor[hop+1].forks[step.onward]
		if err := w.descend(ctx, cat, hop+1, onward, spent+step.toEnd-onward.toEnd); err != nil {
			return err
		}
	}
	return nil
}

// keep adds the finished path to those found, in place of the worst if there are enough.
func (w *walk) keep(price cost) {
	path := w.path[:len(w.corridor)]
	if len(w.found) == w.wanted {
		w.found[0].cost, w.found[0].met = price, w.taken
		copy(w.edges[w.found[0].at:], path)
		w.sink(0)
	} else {
		w.found, w.edges = append(w.found, pricedPath{price, w.taken, len(w.edges)}), append(w.edges, path...)
		if len(w.found) < w.wanted {
			return
		}
		for i := len(w.found) / 2; i >= 0; i-- {
			w.sink(i)
		}
	}
	w.bound = w.found[0].cost
}

// sink moves a path down the heap until none below it is worse.
func (w *walk) sink(i int) {
	heap := w.found
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) {
			child += oneIf(comparePaths(heap[child+1], heap[child]) > 0)
		}
		if comparePaths(heap[child], heap[i]) < 0 {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}
