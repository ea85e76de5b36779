package union

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

// holding is a column of the numbers from first up to end.
func holding(first, end int) *catalog.Column {
	column := &catalog.Column{Type: catalog.Integer, Distinct: int64(end - first), Values: int64(end - first)}
	for value := first; value < end; value++ {
		hash := score.Mix(uint64(value) + 1)
		column.Sample, column.Content = append(column.Sample, hash), column.Content+hash
	}
	slices.Sort(column.Sample)
	column.Sample = column.Sample[:min(len(column.Sample), catalog.SampleSize)]
	return column
}

func TestNewValuesAgainstTrueCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		scale := 50 << random.IntN(7)
		ours, first, size := scale+random.IntN(scale), random.IntN(2*scale), scale+random.IntN(scale)
		want := int64(max(0, first+size-max(first, ours)))
		got, estimated := newValues(holding(0, ours), holding(first, first+size))
		whole := max(ours, size) <= catalog.SampleSize
		if whole && estimated || (!estimated || want == 0) && got != want || math.Abs(float64(got-want)) > 0.2*float64(size) {
			t.Errorf("%d values from %d, against the first %d: got %d new (estimated: %t), want %d", size, first, ours, got, estimated, want)
		}
	}
}

func TestSubjectNamesRows(t *testing.T) {
	counter, measure, code := *holding(0, 50), *holding(0, 50), *holding(0, 50)
	counter.Dense, measure.Type = true, catalog.Number
	table := &catalog.Table{Columns: []catalog.Column{{Withheld: true}, measure, counter, code}}
	var matches []Match
	for i := range table.Columns {
		matches = append(matches, Match{A: i, B: i})
		if subject, found := subjectOf(table, table, matches); found != (i > 0) || subject.A != i {
			t.Errorf("of the first %d columns, the subject is %d (found: %t), not the last", i+1, subject.A, found)
		}
	}
}
