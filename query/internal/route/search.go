package route

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"slices"
)

// maxSteps bounds the partial routes that one branch of one tree tries.
const maxSteps = 20_000

// tree is a route so far. Each arc starts at the latest use of its table, and adds a use of another.
type tree struct {
	root uint32
	arcs []*arc
	cost float64
	// unrelated is a table through which it joins two that only share a category, if there is one.
	unrelated *uint32
}

func (t *tree) uses(table uint32) (count int) {
	if t.root == table {
		count++
	}
	for _, a := range t.arcs {
		if a.to == table {
			count++
		}
	}
	return count
}

// leaving returns the arcs at the latest use of a table, as they leave it.
func (t *tree) leaving(table uint32) (arcs []*arc) {
	for _, a := range slices.Backward(t.arcs) {
		if a.to == table {
			return append(arcs, &arc{Key: a.Reverse(), from: a.to, to: a.from})
		}
		if a.from == table {
			arcs = append(arcs, a)
		}
	}
	return arcs
}

// identity is equal for trees with the same joins, in whatever order and direction.
func (t *tree) identity() string {
	joins := make([]string, len(t.arcs))
	for i, a := range t.arcs {
		joins[i] = fmt.Sprint(a.Columns())
	}
	slices.Sort(joins)
	return fmt.Sprint(joins)
}

// search finds the cheapest trees among some arcs.
type search struct {
	*graph
	arcs map[uint32][]*arc
	// left is, for each table asked for, the least cost from any table to it.
	left        map[uint32]map[uint32]float64
	hops, limit int
}

// queue yields the least of its items first.
type queue[T any] struct {
	items []T
	less  func(a, b T) bool
}

func (q *queue[T]) Len() int           { return len(q.items) }
func (q *queue[T]) Less(i, j int) bool { return q.less(q.items[i], q.items[j]) }
func (q *queue[T]) Swap(i, j int)      { q.items[i], q.items[j] = q.items[j], q.items[i] }
func (q *queue[T]) Push(item any)      { q.items = append(q.items, item.(T)) }

func (q *queue[T]) Pop() any {
	last := q.items[len(q.items)-1]
	q.items = q.items[:len(q.items)-1]
	return last
}

// costsTo leaves out what turns cost, so it never overstates.
func (s *search) costsTo(goal uint32) map[uint32]float64 {
	type reached struct {
		table uint32
		cost  float64
	}
	costs := map[uint32]float64{}
	open := &queue[reached]{[]reached{{goal, 0}}, func(a, b reached) bool { return a.cost < b.cost }}
	for open.Len() > 0 {
		here := heap.Pop(open).(reached)
		if _, done := costs[here.table]; done {
			continue
		}
		costs[here.table] = here.cost
		passing := s.passing(here.table)
		for _, a := range s.arcs[here.table] {
			if _, done := costs[a.to]; !done {
				heap.Push(open, reached{a.to, here.cost + a.cost - s.passing(a.to) + passing})
			}
		}
	}
	return costs
}

// best joins the tables one at a time, the nearest first, and keeps the cheapest trees after each.
func (s *search) best(tables []uint32) []*tree {
	wanted := map[uint32]int{}
	for _, table := range tables {
		if wanted[table]++; s.left[table] == nil {
			s.left[table] = s.costsTo(table)
		}
	}
	trees := []*tree{{root: tables[0]}}
	for range tables[1:] {
		var grown []*tree
		for _, t := range trees {
			if goal, lacking := s.nearest(t, tables, wanted); lacking {
				grown = append(grown, s.branches(t, goal)...)
			} else {
				grown = append(grown, t)
			}
		}
		slices.SortStableFunc(grown, s.compare)
		seen := map[string]bool{}
		trees = slices.DeleteFunc(grown, func(t *tree) bool {
			identity := t.identity()
			defer func() { seen[identity] = true }()
			return seen[identity]
		})
		trees = trees[:min(len(trees), s.limit)]
	}
	return trees
}

// nearest returns the table to join next. A second use of a table comes last.
func (s *search) nearest(t *tree, tables []uint32, wanted map[uint32]int) (goal uint32, lacking bool) {
	least := math.Inf(1)
	for _, table := range tables {
		uses, cost := t.uses(table), math.MaxFloat64
		if uses == 0 {
			for _, from := range t.tables() {
				if left, reaches := s.left[table][from]; reaches {
					cost = min(cost, left)
				}
			}
		}
		if uses < wanted[table] && cost < least {
			goal, least, lacking = table, cost, true
		}
	}
	return goal, lacking
}

func (t *tree) tables() []uint32 {
	tables := []uint32{t.root}
	for _, a := range t.arcs {
		if !slices.Contains(tables, a.to) {
			tables = append(tables, a.to)
		}
	}
	return tables
}

// branches returns the tree with each of the cheapest ways from it to one more use of a table.
func (s *search) branches(start *tree, goal uint32) (found []*tree) {
	type partial struct {
		*tree
		at       uint32
		estimate float64
		order    int
	}
	open := &queue[partial]{less: func(a, b partial) bool { return cmp.Or(cmp.Compare(a.estimate, b.estimate), a.order-b.order) < 0 }}
	again, steps := start.uses(goal) > 0, 0
	for _, table := range start.tables() {
		if left, reaches := s.left[goal][table]; reaches && (!again || table == goal) {
			heap.Push(open, partial{start, table, start.cost + left, 0})
		}
	}
	// One more than the limit shows that there are more, and twice as many leave room for ties and mirror images.
	for open.Len() > 0 && len(found) < 2*s.limit {
		here := heap.Pop(open).(partial)
		if here.at == goal && here.tree != start {
			found = append(found, here.tree)
			continue
		}
		if len(here.arcs)-len(start.arcs) == s.hops {
			continue
		}
		taken := here.leaving(here.at)
		for _, a := range s.arcs[here.at] {
			left, reaches := s.left[goal][a.to]
			if !reaches || a.to != goal && here.uses(a.to) > 0 || a.to == a.from && !a.Up() {
				continue
			}
			if next, allowed := s.extend(here.tree, taken, a); allowed && steps < maxSteps {
				steps++
				heap.Push(open, partial{next, a.to, next.cost + left, steps})
			}
		}
	}
	s.cut = s.cut || steps == maxSteps && len(found) < s.limit
	return found
}

func (s *search) extend(t *tree, taken []*arc, a *arc) (*tree, bool) {
	next := &tree{t.root, append(slices.Clip(t.arcs), a), t.cost + a.cost, t.unrelated}
	for _, other := range taken {
		turn, allowed := s.turn(other, a)
		if !allowed {
			return nil, false
		}
		if next.cost += turn.cost; turn.unrelated {
			next.unrelated = &a.from
		}
	}
	return next, true
}

// compare breaks a tie by the data: the route through the larger tables first, then that by the earlier columns.
func (s *search) compare(a, b *tree) int {
	const precision = 1e6 // sums in another order differ in their last digits
	rows := func(t *tree) (sum int64) {
		for _, a := range t.arcs {
			sum += s.Catalog.Tables[a.to].Rows
		}
		return sum
	}
	places := func(t *tree) (sum uint32) {
		for _, a := range t.arcs {
			child := a.Columns()[0].Child
			first, _ := s.Catalog.ColumnsOf(s.Catalog.TableOf(child))
			sum += child - first
		}
		return sum
	}
	if order := cmp.Compare(math.Round(a.cost*precision), math.Round(b.cost*precision)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(rows(b), rows(a)), cmp.Compare(places(a), places(b)))
}
