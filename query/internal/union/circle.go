package union

import (
	"math"
	"slices"
)

// Of the circleSize best candidates, each has so many neighbours.
const circleSize, neighbours = 40, 10

func (p *prepared) like(other *prepared) float64 {
	return withMeaning(p.whole.likeness(&other.whole), p, other)
}

// sharedNeighbours says how far each of the best candidates has the asked table's nearest neighbours, from 0 to 1.
// Tables of one kind have the same ones, whereas a table of a related kind is nearer to its own.
func sharedNeighbours(asked *prepared, best []compared) map[uint32]float64 {
	circle := []*prepared{asked}
	for i := range best {
		circle = append(circle, best[i].prepared)
	}
	rows := make([][]float64, len(circle))
	for i, table := range circle {
		rows[i] = make([]float64, len(circle))
		for j, other := range circle[:i] {
			rows[i][j] = table.like(other)
			rows[j][i] = rows[i][j]
		}
	}
	shared := map[uint32]float64{}
	for i, row := range rows {
		sorted := slices.Sorted(slices.Values(row))
		row[i] = sorted[len(row)-1] // a table is as near to itself as to its nearest
		both, own := 0.0, math.SmallestNonzeroFloat64
		for j := range row {
			if row[j] < sorted[max(len(row)-neighbours, 0)] {
				row[j] = 0
			}
			own += row[j] * row[j]
		}
		for j := range row {
			row[j] /= math.Sqrt(own)
			both += row[j] * rows[0][j]
		}
		if i > 0 {
			shared[best[i-1].Table] = min(1, both)
		}
	}
	return shared
}
