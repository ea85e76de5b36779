package union

import (
	"cmp"
	"math"
	"slices"

	"aurum/query/internal/rank"
)

// circle is the asked table and its best candidates. Tables of one kind have the same nearest neighbours, whereas one of
// a related kind is nearer to its own.
type circle struct {
	members []*prepared // the asked table first
	asked   []float64
}

func newCircle(asked *prepared, best []compared) *circle {
	c := &circle{members: []*prepared{asked}}
	for i := range best {
		c.members = append(c.members, best[i].prepared)
	}
	c.asked = c.neighbours(asked)
	return c
}

func (p *prepared) like(other *prepared) float64 {
	return withMeaning(p.whole.likeness(&other.whole), p, other)
}

// neighbours gives a table's likeness to its nearest members, and 0 for the others. It is as like itself as its nearest.
func (c *circle) neighbours(table *prepared) []float64 {
	row := make([]float64, len(c.members))
	for i, member := range c.members {
		if member != table {
			row[i] = table.like(member)
		}
	}
	sorted := slices.SortedFunc(slices.Values(row), func(a, b float64) int { return cmp.Compare(b, a) })
	for i, member := range c.members {
		if member == table {
			row[i] = sorted[0]
		} else if row[i] < sorted[min(len(sorted), int(rank.P("uk", 10)))-1] {
			row[i] = 0
		}
	}
	return row
}

// shared is how far a candidate has the asked table's neighbours, from 0 to 1.
func (c *circle) shared(candidate *compared) float64 {
	both, ours, theirs := 0.0, 0.0, 0.0
	for i, likeness := range c.neighbours(candidate.prepared) {
		both, ours, theirs = both+likeness*c.asked[i], ours+c.asked[i]*c.asked[i], theirs+likeness*likeness
	}
	if both == 0 {
		return 0
	}
	return min(1, both/math.Sqrt(ours*theirs))
}
