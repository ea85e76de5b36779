package sketch

import (
	"math"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/values"
)

const (
	// maxPoints is how many distinct sizes give exact quantiles. A sample of as many rows is off by under 1% of the rows.
	maxPoints = 1 << 14
	// histogramBins is the most bins of a histogram.
	histogramBins = 20
)

// point is a size that stands for some rows.
type point struct {
	size float64
	rows int64
}

// sizes is how a column's numbers or times are spread over its rows.
type sizes struct {
	least, greatest bound
	points          []point
	sampled         bool
}

// bound keeps its text, as a float cannot hold every number or time.
type bound struct {
	size float64
	text []byte
}

func newSizes() sizes {
	return sizes{least: bound{size: math.Inf(1)}, greatest: bound{size: math.Inf(-1)}}
}

func (s *sizes) note(size float64, text []byte) {
	if size <= s.least.size && (size < s.least.size || values.CompareNumbers(text, s.least.text) < 0) {
		s.least = bound{size, append(s.least.text[:0], text...)}
	}
	if size >= s.greatest.size && (size > s.greatest.size || values.CompareNumbers(text, s.greatest.text) > 0) {
		s.greatest = bound{size, append(s.greatest.text[:0], text...)}
	}
}

// add takes in points. Of too many it keeps a sample, in which the common ones stay exact.
func (s *sizes) add(points []point) {
	if len(points) > maxPoints {
		points, s.sampled = thin(points), true
	}
	if s.points = append(s.points, points...); len(s.points) > 4*maxPoints {
		sortPoints(s.points)
		s.points, s.sampled = thin(s.points), true
	}
}

// thin keeps, in place, the points at even steps through the rows.
func thin(points []point) []point {
	var total int64
	for _, p := range points {
		total += p.rows
	}
	step := (total + maxPoints - 1) / maxPoints
	kept, due := points[:0], step/2
	for _, p := range points {
		if due += p.rows; due >= step {
			kept, due = append(kept, point{p.size, due - due%step}), due%step
		}
	}
	return kept
}

func sortPoints(points []point) {
	slices.SortFunc(points, func(a, b point) int {
		if a.size < b.size {
			return -1
		} else if a.size > b.size {
			return 1
		}
		return 0
	})
}

func (s *sizes) absorb(other *sizes) {
	if other.least.text != nil {
		s.note(other.least.size, other.least.text)
		s.note(other.greatest.size, other.greatest.text)
	}
	s.add(other.points)
	s.sampled = s.sampled || other.sampled
}

func (s *sizes) describe(figures *catalog.Figures, columnType catalog.Type) {
	if len(s.points) == 0 {
		return
	}
	sortPoints(s.points)
	var total int64
	for _, p := range s.points {
		total += p.rows
	}
	figures.Min, figures.Max, figures.Sampled = string(s.least.text), string(s.greatest.text), s.sampled
	const steps = catalog.QuantileCount - 1
	at, passed := 0, s.points[0].rows
	sizeOfRow := func(row int64) float64 {
		for ; passed <= row; passed += s.points[at].rows {
			at++
		}
		return s.points[at].size
	}
	for i := range int64(catalog.QuantileCount) {
		quantile := sizeOfRow((total - 1) * i / steps)
		if i == steps/2 && total%2 == 0 && columnType.Numeric() {
			was, rows := at, passed
			quantile = quantile/2 + sizeOfRow(total/2)/2
			at, passed = was, rows
		}
		figures.Quantiles = append(figures.Quantiles, quantile)
	}
	figures.Quantiles[0], figures.Quantiles[steps] = s.least.size, s.greatest.size
	figures.Histogram = s.histogram(columnType)
}

// histogram gives whole numbers and dates bins of a whole width, so that no bin holds more of them than another.
func (s *sizes) histogram(columnType catalog.Type) []catalog.Bin {
	low, span := s.least.size, s.greatest.size-s.least.size
	width, unit := span/histogramBins, map[catalog.Type]float64{catalog.Integer: 1, catalog.Date: 24 * 60 * 60}[columnType]
	if unit > 0 {
		width = unit * math.Ceil((span/unit+1)/histogramBins)
	}
	if width == 0 {
		return nil
	}
	bins := make([]catalog.Bin, min(int(span/width)+1, histogramBins))
	for i := range bins {
		bins[i] = catalog.Bin{From: low + float64(i)*width, To: min(low+float64(i+1)*width, s.greatest.size)}
	}
	for _, p := range s.points {
		bins[min(int((p.size-low)/width), len(bins)-1)].Rows += p.rows
	}
	return bins
}

func hasSize(kind values.Kind) bool {
	return kind == values.Integer || kind == values.Number || kind == values.Date || kind == values.Timestamp
}
