package gindex

import (
	"math"
	"slices"
	"sync"

	"aurum/lshshard"
)

const (
	// roughShift drops the low bits of a cost, so that a whole path's fits 32 bits. A rough cost is never too high.
	roughShift = 20
	// roughWeights is how many weights share one rough cost, so that the table of them is small.
	roughWeights = 16
	// shortlistBins is how finely the meeting vertices are sorted by cost.
	shortlistBins = 256
)

type roughCostTable [(math.MaxUint16 + 1) / roughWeights]uint32

var roughCosts = sync.OnceValue(func() *roughCostTable {
	var rough roughCostTable
	for i := range rough {
		rough[i] = uint32(max(weightCosts()[(i+1)*roughWeights-1], 0) >> roughShift)
	}
	return &rough
})

// relax notes at each link's head what is left of the budget there, unless another walk leaves more.
func (costs *roughCostTable) relax(left []uint32, budget uint32, row []lshshard.Link, heads []vertex) {
	for i, v := range heads[:len(row)] {
		left[v] = max(left[v], budget-costs[row[i].Weight/roughWeights])
	}
}

// shortlist picks the meeting vertices with the cheapest walks through them, a few more than the paths wanted.
// Every path that costs less than the ceiling passes one of them. It picks none where that would save little.
func (s *search) shortlist(wanted int) (picked []vertex, ceiling cost) {
	if wanted > len(s.meeting)/3 || len(s.backward.fans) == 0 || s.forward.fans[0].classes != nil {
		return nil, 0
	}
	s.through = slices.Grow(s.through[:0], len(s.meeting))[:len(s.meeting)]
	clear(s.through)
	s.addRoughCosts(&s.forward)
	s.addRoughCosts(&s.backward)
	limit := costAbove(s.through, wanted+wanted/8+1) // some walks visit a table twice, and are no paths
	picked = s.picked[:0]
	for i, v := range s.meeting {
		if s.through[i] < limit {
			picked = append(picked, v)
		}
	}
	if s.picked = picked; len(picked) > len(s.meeting)/2 {
		return nil, 0
	}
	return picked, cost(limit) << roughShift
}

// costAbove returns a cost that at least count of the costs are below, and few more.
func costAbove(costs []uint32, count int) uint32 {
	least, shift := slices.Min(costs), 0
	for spread := slices.Max(costs) - least; spread>>shift >= shortlistBins; {
		shift++
	}
	var bins [shortlistBins]int
	for _, c := range costs {
		bins[(c-least)>>shift]++
	}
	taken := uint32(0)
	for ; count > 0; taken++ {
		count -= bins[taken]
	}
	return least + taken<<shift
}

// addRoughCosts adds to through the cost of the cheapest walk from a side's end to each meeting vertex.
// It keeps budget minus cost in places, a layer at a time, so that zero means unreached.
func (s *search) addRoughCosts(at *side) {
	const budget = math.MaxUint32
	costs, left := roughCosts(), s.places
	for _, v := range at.layers[0] {
		left[v] = budget
	}
	for depth := range at.fans {
		f, heads := &at.fans[depth], at.heads[depth]
		s.budgets = s.budgets[:0]
		for _, column := range f.columns {
			s.budgets = append(s.budgets, left[s.vertexOf(column)])
		}
		s.wipePlaces(at.layers[depth])
		for position, row := range f.joins {
			costs.relax(left, s.budgets[position], row, heads)
			heads = heads[len(row):]
		}
	}
	for i, v := range s.meeting {
		s.through[i] += budget - left[v]
	}
	s.wipePlaces(at.frontier())
	left[s.nowhere] = 0
}

// wipePlaces zeroes a layer's places. For a large layer it is quicker to zero them all.
func (s *search) wipePlaces(layer []vertex) {
	const placesPerCacheLine = 16
	all := s.places[:s.nowhere]
	if len(layer) > len(all)/placesPerCacheLine {
		clear(all)
		return
	}
	for _, v := range layer {
		all[v] = 0
	}
}
