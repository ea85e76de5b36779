package gindex

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"aurum/lshshard"
)

var errTooDense = errors.New("too many edges lie between the two ends")

// cost is minus the logarithm of a certainty, in fixed point, so that sums do not depend on their order.
type cost = int64

const costScale = 1 << 40

// weightCosts gives the cost of every weight.
var weightCosts = sync.OnceValue(func() *[math.MaxUint16 + 1]cost {
	var costs [math.MaxUint16 + 1]cost
	for weight := range costs {
		costs[weight] = cost(-math.Log(max(lshshard.Weight(weight), 1).Float()) * costScale)
	}
	return &costs
})

// deadEnd is step.onward when no step of the next stage leaves its far end.
const deadEnd = math.MaxUint32

// step is an edge of a corridor.
type step struct {
	lshshard.Edge
	toEnd   cost   // of the cheapest walk from here to the end that starts with this step
	onward  uint32 // the next stage's fork at its far end
	sibling uint32 // the step before it in its own fork
}

// fork is the steps of a stage that leave one vertex.
type fork struct {
	toEnd       cost // of its cheapest step
	at          vertex
	last, count uint32 // its steps, as a chain of siblings
	orderedEnd  uint32 // where its steps end in the stage's order; zero until a walk comes by
}

// stage holds the edges that are one hop of some walk of the current length between the two ends.
type stage struct {
	steps []step
	forks []fork
	order []uint32
}

// A corridor is the part of the graph that lies on walks of one length between the two ends, with a stage for each hop.
// The steps of the first stage all share one fork.
type corridor []stage

// choices returns the numbers of a fork's steps, cheapest way to the end first.
// A walk visits few forks, so each is sorted on its first visit.
func (st *stage) choices(f *fork) []uint32 {
	if f.orderedEnd == 0 {
		first := len(st.order)
		for i := f.last; len(st.order) < first+int(f.count); i = st.steps[i].sibling {
			st.order = append(st.order, i)
		}
		slices.SortFunc(st.order[first:], func(i, j uint32) int {
			a, b := &st.steps[i], &st.steps[j]
			if a.toEnd != b.toEnd {
				return cmp.Compare(a.toEnd, b.toEnd)
			}
			return compareEdges(a.Edge, b.Edge)
		})
		f.orderedEnd = uint32(len(st.order))
	}
	return st.order[f.orderedEnd-f.count : f.orderedEnd]
}

// meet lists the vertices that are in both frontiers.
func (s *search) meet() {
	small, large := &s.forward, &s.backward
	if len(small.frontier()) > len(large.frontier()) {
		small, large = large, small
	}
	s.meeting = small.reached.shared(s.meeting[:0], small.frontier(), large.reached)
}

// corridor traces each side back from some of the meeting vertices.
func (s *search) corridor(ctx context.Context, meeting []vertex) (corridor, error) {
	c, room := corridor(s.stages[:len(s.forward.fans)+len(s.backward.fans)]), MaxPathEdges
	for _, at := range [...]*side{&s.forward, &s.backward} {
		s.targets = append(s.targets[:0], meeting...)
		for depth := len(at.fans) - 1; depth >= 0; depth-- {
			st := &c[depth]
			if at == &s.backward {
				st = &c[len(c)-1-depth]
			}
			var err error
			st.steps, err = s.traceBack(st.steps[:0], &at.fans[depth], at.heads[depth], room)
			if room -= len(st.steps); room < 0 {
				return nil, errTooDense
			}
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if at == &s.backward {
				for i := range st.steps {
					edge := &st.steps[i].Edge
					*edge = edge.Reverse()
				}
			}
		}
	}
	if len(s.backward.fans) == 0 {
		c[0].steps = slices.DeleteFunc(c[0].steps, func(step step) bool {
			_, asked := slices.BinarySearch(s.backward.ends, step.To)
			return !asked
		})
	}
	s.price(c)
	return c, nil
}

// fewEdges are not worth telling of.
const fewEdges = 1 << 16

// traceBack appends a fan's edges that end at one of the targets, and makes the vertices that they start from
// the next targets. It gives up once it has more than room.
func (s *search) traceBack(steps []step, f *fan, heads []vertex, room int) (_ []step, err error) {
	for _, v := range s.targets {
		s.onPath.add(v)
	}
	s.hits = s.onPath.find(s.hits[:0], heads)
	var targetsIn map[lshshard.Node][]lshshard.Node
	if f.classes != nil {
		targetsIn = map[lshshard.Node][]lshshard.Node{}
	}
	hits, starts, rowStart := s.hits, s.starts[:0], 0
	for position, column := range f.columns {
		before, row := len(steps), f.joinsAt(position)
		for ; len(hits) > 0 && int(hits[0]) < rowStart+len(row); hits = hits[1:] {
			steps = s.appendStep(steps, column, &row[int(hits[0])-rowStart])
		}
		rowStart += len(row)
		if f.classes != nil {
			steps = s.appendClassSteps(steps, f, column, targetsIn)
		}
		if held := MaxPathEdges - room + len(steps); held > fewEdges && s.Expect != nil {
			err = s.Expect(held)
		}
		if len(steps) > room || err != nil {
			break
		}
		if len(steps) > before {
			starts = append(starts, s.vertexOf(column))
		}
	}
	s.onPath.empty(s.targets)
	s.targets, s.starts = starts, s.targets
	return steps, err
}

// appendStep leaves out an edge inside one table.
func (s *search) appendStep(steps []step, from lshshard.Node, link *lshshard.Link) []step {
	if s.Catalog.TableOf(from) == s.Catalog.TableOf(link.To) {
		return steps
	}
	steps = append(steps, step{})
	steps[len(steps)-1].From, steps[len(steps)-1].Link = from, *link
	return steps
}

// appendClassSteps appends the edges through classes from a column to the targets. targetsIn remembers each class's.
func (s *search) appendClassSteps(steps []step, f *fan, column lshshard.Node, targetsIn map[lshshard.Node][]lshshard.Node) []step {
	s.classLinks(f, column, &s.Relation, func(link lshshard.Link) {
		members, known := targetsIn[link.To]
		if !known {
			for _, member := range s.Classes.Members(link.To) {
				if s.onPath.has(s.vertexOf(member)) {
					members = append(members, member)
				}
			}
			targetsIn[link.To] = members
		}
		for _, link.To = range members {
			steps = s.appendStep(steps, column, &link)
		}
	})
	return steps
}

// price fills in the costs from the last hop back, and gathers the steps that are no dead end into forks.
func (s *search) price(c corridor) {
	costs := weightCosts()
	for hop := len(c) - 1; hop >= 0; hop-- {
		st := &c[hop]
		for i := range st.steps {
			st.steps[i].toEnd = costs[st.steps[i].Weight]
		}
		if hop < len(c)-1 { // places holds the next stage's forks, counted from 1
			next := c[hop+1].forks
			for i := range st.steps {
				step := &st.steps[i]
				if step.onward = s.places[s.vertexOf(step.To)] - 1; step.onward != deadEnd {
					step.toEnd += next[step.onward].toEnd
				}
			}
			for i := range next {
				s.places[next[i].at] = 0
			}
		}
		s.gatherForks(st, hop == 0)
	}
	s.places[s.nowhere] = 0
}

// gatherForks chains a stage's steps by the vertex that they leave, or all in one, and notes the forks in places.
func (s *search) gatherForks(st *stage, single bool) {
	steps, places, count := st.steps, s.places, uint32(0)
	forks := slices.Grow(st.forks[:0], len(steps))[:len(steps)]
	for i := range steps {
		step, at := &steps[i], s.nowhere
		if step.onward == deadEnd {
			continue
		}
		if !single {
			at = s.vertexOf(step.From)
		}
		// A new fork is always written, and counts only if the vertex has none.
		spare := &forks[count]
		spare.toEnd, spare.at, spare.count, spare.orderedEnd = math.MaxInt64, at, 0, 0
		isNew := uint32(oneIf(places[at] == 0))
		count += isNew
		places[at] += isNew * count
		step.sibling = places[at] - 1 // its fork, until the next loop
	}
	for i := range steps {
		if step := &steps[i]; step.onward != deadEnd {
			f := &forks[step.sibling]
			step.sibling, f.last, f.toEnd = f.last, uint32(i), min(f.toEnd, step.toEnd)
			f.count++
		}
	}
	st.forks, st.order = forks[:count], st.order[:0]
}
