package gindex

import (
	"cmp"
	"context"
	"math"
	"slices"

	"aurum/lshshard"
)

// cancelCheckSteps is how many steps a walk takes between looks at its context.
const cancelCheckSteps = 1 << 12

type pricedPath struct {
	edges []lshshard.Edge
	cost  cost
}

// walk is a depth-first search of a corridor for its cheapest paths. Of equal ones it keeps the first that it meets.
type walk struct {
	*search
	corridor corridor
	wanted   int
	bound    cost // a path must cost less to be among the wanted
	found    []pricedPath
	edges    []lshshard.Edge
	taken    int
}

// best returns the most certain paths that are exactly as long as the two sides are deep.
func (s *search) best(ctx context.Context, wanted int) ([][]lshshard.Edge, error) {
	c, err := s.corridor(ctx)
	if c == nil {
		return nil, err
	}
	slices.SortFunc(c[0], compareSteps)
	w := walk{search: s, corridor: c, wanted: wanted, bound: math.MaxInt64, edges: make([]lshshard.Edge, len(c))}
	if err := w.descend(ctx, 0, c[0], 0); err != nil {
		return nil, err
	}
	w.keepWanted()
	paths := make([][]lshshard.Edge, len(w.found))
	for i, path := range w.found {
		paths[i] = path.edges
	}
	return paths, nil
}

func (w *walk) descend(ctx context.Context, hop int, steps []step, spent cost) error {
	for i := range steps {
		step := &steps[i]
		if spent+step.own+step.rest >= w.bound {
			break
		}
		if w.taken++; w.taken%cancelCheckSteps == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if w.revisits(hop, step.To) {
			continue
		}
		w.edges[hop] = step.Edge
		if hop < len(w.edges)-1 {
			if err := w.descend(ctx, hop+1, w.corridor.from(hop+1, w.vertexOf(step.To)), spent+step.own); err != nil {
				return err
			}
			continue
		}
		w.found = append(w.found, pricedPath{slices.Clone(w.edges), spent + step.own})
		if len(w.found) == w.wanted || len(w.found) == 2*w.wanted {
			w.keepWanted()
			w.bound = w.found[w.wanted-1].cost
		}
	}
	return nil
}

func (w *walk) revisits(hop int, column lshshard.Node) bool {
	table := w.Catalog.TableOf(column)
	return slices.ContainsFunc(w.edges[:hop], func(edge lshshard.Edge) bool { return w.Catalog.TableOf(edge.From) == table })
}

func (w *walk) keepWanted() {
	slices.SortStableFunc(w.found, func(a, b pricedPath) int { return cmp.Compare(a.cost, b.cost) })
	w.found = w.found[:min(len(w.found), w.wanted)]
}
