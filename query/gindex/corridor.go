package gindex

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"aurum/lshshard"
)

var errTooDense = errors.New("too many edges lie between the two ends")

// cost is minus the logarithm of a certainty, in fixed point, so that sums do not depend on their order.
type cost = int64

const costScale = 1 << 40

func costOf(weight lshshard.Weight) cost {
	return cost(-math.Log(max(weight, 1).Float()) * costScale)
}

// step is an edge of a corridor.
type step struct {
	lshshard.Edge
	at   vertex // that it leaves
	own  cost
	rest cost // of the cheapest walk onward from its far end
}

// corridor holds, for each hop, the edges that lie on some walk of the current length between the two ends.
// They are ordered by the vertex that they leave, then cheapest way to the end first.
type corridor [][]step

func (c corridor) from(hop int, v vertex) []step {
	steps := c[hop]
	first, _ := slices.BinarySearchFunc(steps, v, func(s step, v vertex) int { return cmp.Compare(s.at, v) })
	end := first
	for end < len(steps) && steps[end].at == v {
		end++
	}
	return steps[first:end]
}

// corridor traces each side back from the vertices where the two frontiers meet.
func (s *search) corridor(ctx context.Context) (corridor, error) {
	small, large := &s.forward, &s.backward
	if len(small.frontier()) > len(large.frontier()) {
		small, large = large, small
	}
	var meeting []vertex
	for _, v := range small.frontier() {
		if s.marks[v]&large.frontierBit() != 0 {
			meeting = append(meeting, v)
		}
	}
	if len(meeting) == 0 {
		return nil, nil
	}
	c, room := make(corridor, len(s.forward.fans)+len(s.backward.fans)), MaxPathEdges
	for _, at := range []*side{&s.forward, &s.backward} {
		targets := meeting
		for depth := len(at.fans) - 1; depth >= 0; depth-- {
			var steps []step
			steps, targets = s.stepsInto(&at.fans[depth], targets, room)
			if room -= len(steps); room < 0 {
				return nil, errTooDense
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if at == &s.forward {
				c[depth] = steps
				continue
			}
			for i := range steps {
				steps[i].Edge = steps[i].Reverse()
			}
			c[len(c)-1-depth] = steps
		}
	}
	if len(s.backward.fans) == 0 {
		c[0] = slices.DeleteFunc(c[0], func(step step) bool {
			_, asked := slices.BinarySearch(s.backward.ends, step.To)
			return !asked
		})
	}
	s.price(c)
	return c, nil
}

// stepsInto returns a fan's edges that end at one of the targets, and the vertices that they start from.
// It gives up once it has more than room.
func (s *search) stepsInto(f *fan, targets []vertex, room int) (steps []step, starts []vertex) {
	for _, v := range targets {
		s.marks[v] |= onPath
	}
	isTarget := func(column lshshard.Node) bool { return s.marks[s.vertexOf(column)]&onPath != 0 }
	add := func(from lshshard.Node, link lshshard.Link) {
		if s.Catalog.TableOf(from) != s.Catalog.TableOf(link.To) {
			steps = append(steps, step{Edge: lshshard.Edge{From: from, Link: link}})
		}
	}
	targetsIn := map[lshshard.Node][]lshshard.Node{}
	for position, column := range f.columns {
		before := len(steps)
		for _, link := range f.joinsAt(position) {
			if isTarget(link.To) && link.Weight >= s.Relation[link.Kind].Min {
				add(column, link)
			}
		}
		if f.classes != nil {
			s.classLinks(f, column, &s.Relation, func(link lshshard.Link) {
				members, known := targetsIn[link.To]
				if !known {
					members = slices.DeleteFunc(slices.Clone(s.Classes.Members(link.To)), func(m lshshard.Node) bool { return !isTarget(m) })
					targetsIn[link.To] = members
				}
				for _, link.To = range members {
					add(column, link)
				}
			})
		}
		if len(steps) > room {
			break
		}
		if len(steps) > before {
			starts = append(starts, s.vertexOf(column))
		}
	}
	for _, v := range targets {
		s.marks[v] &^= onPath
	}
	return steps, starts
}

// price fills in the costs from the last hop back, drops dead ends, and sorts each hop.
func (s *search) price(c corridor) {
	var onward map[vertex]cost
	for hop := len(c) - 1; hop >= 0; hop-- {
		steps := c[hop][:0]
		for _, step := range c[hop] {
			rest, leadsOn := onward[s.vertexOf(step.To)]
			if leadsOn || hop == len(c)-1 {
				step.at, step.own, step.rest = s.vertexOf(step.From), costOf(step.Weight), rest
				steps = append(steps, step)
			}
		}
		slices.SortFunc(steps, func(a, b step) int {
			if a.at != b.at {
				return cmp.Compare(a.at, b.at)
			}
			return compareSteps(a, b)
		})
		c[hop], onward = steps, map[vertex]cost{}
		for i, step := range steps {
			if hop > 0 && (i == 0 || step.at != steps[i-1].at) {
				onward[step.at] = step.own + step.rest
			}
		}
	}
}

func compareSteps(a, b step) int {
	if order := cmp.Compare(a.own+a.rest, b.own+b.rest); order != 0 {
		return order
	}
	return compareEdges(a.Edge, b.Edge)
}
