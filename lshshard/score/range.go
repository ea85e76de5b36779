package score

import (
	"math"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const (
	// LeastRange is the least likeness of two distributions that makes an edge: that of 1…70 and 1…100.
	LeastRange = 0.7
	rangeBands = 12
	lastRank   = catalog.QuantileCount - 1
)

// quantiles are halved, so that no difference of two overflows.
type quantiles [catalog.QuantileCount]float64

type distribution struct {
	quantiles
	temporal bool
}

type distributions []distribution

func newDistributions(columns []*catalog.Column) distributions {
	d := make(distributions, len(columns))
	for i, column := range columns {
		d[i].temporal = column.Type.Temporal()
		for rank, quantile := range column.Quantiles {
			d[i].quantiles[rank] = quantile / 2
		}
	}
	return d
}

func (distributions) Bands() int { return rangeBands }

// Keys places the spread on a grid of powers of two, and the median on a grid about as wide as that spread, so years
// and timestamps are told apart as well as prices are. Each band shifts both grids, and trims the tails differently.
func (d distributions) Keys(class uint32, keys []uint64) {
	const trims, shiftStride = 4, 5 // the stride is coprime with rangeBands
	q := &d[class].quantiles
	for band := range keys {
		trim := band % trims
		for trim > 0 && q[lastRank-trim] <= q[trim] {
			trim--
		}
		spread := q[lastRank-trim] - q[trim]
		if spread <= 0 {
			keys[band] = NoKey // a single point is like nothing but its own class
			continue
		}
		_, level := math.Frexp(spread / (1 + float64(band)/rangeBands))
		shift := (float64(band*shiftStride%rangeBands) + 0.5) / rangeBands
		cell := math.Floor(math.Ldexp(q[lastRank/2], -level-1) + shift)
		grid := uint64(level*rangeBands+band)<<1 | uint64(oneIf(d[class].temporal))
		keys[band] = Mix(Mix(grid+golden) + math.Float64bits(cell))
	}
}

// Weight counts the agreement of the two distributions twice as much as the overlap of their ranges,
// which a single outlier can ruin.
func (d distributions) Weight(a, b uint32) lshshard.Weight {
	p, q := &d[a].quantiles, &d[b].quantiles
	common := min(p[lastRank], q[lastRank]) - max(p[0], q[0])
	if d[a].temporal != d[b].temporal || common <= 0 {
		return 0
	}
	overlap := common / (max(p[lastRank], q[lastRank]) - min(p[0], q[0]))
	agreement := 1 - kolmogorovSmirnov(p, q)
	return edgeWeight((agreement+agreement+overlap)/3, LeastRange)
}

// Agreement is 1 less the Kolmogorov–Smirnov distance of two full lists of quantiles.
func Agreement(a, b []float64) float64 {
	var p, q quantiles
	for rank := range p {
		p[rank], q[rank] = a[rank]/2, b[rank]/2
	}
	return 1 - kolmogorovSmirnov(&p, &q)
}

// kolmogorovSmirnov is the widest gap between two cumulative distributions, each linear between its quantiles.
// Equal quantiles make a step, so the gap is measured on both sides of each.
func kolmogorovSmirnov(p, q *quantiles) float64 {
	widest := 0.0
	for i, j := 0, 0; i < len(p) && j < len(q); {
		x := p[i]
		if q[j] < x {
			x = q[j]
		}
		if gap := math.Abs(p.rank(i, x) - q.rank(j, x)); gap > widest {
			widest = gap
		}
		nextI, nextJ := p.skip(i, x), q.skip(j, x)
		if nextI > i+1 || nextJ > j+1 {
			widest = max(widest, math.Abs(p.rank(nextI, x)-q.rank(nextJ, x)))
		}
		i, j = nextI, nextJ
	}
	return widest / lastRank
}

// rank interpolates the position of x, given how many quantiles come before it.
func (q *quantiles) rank(before int, x float64) float64 {
	switch before {
	case 0:
		return 0
	case len(q):
		return lastRank
	}
	return float64(before-1) + (x-q[before-1])/(q[before]-q[before-1])
}

func (q *quantiles) skip(from int, x float64) int {
	for from < len(q) && q[from] <= x {
		from++
	}
	return from
}
