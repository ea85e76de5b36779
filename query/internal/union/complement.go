package union

import (
	"context"
	"fmt"
	"math"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
)

const (
	// leastAligned is the share of the asked table's columns that a table must have in order to add rows to it.
	leastAligned = 0.5
	// measureTrust and counterTrust discount numbers as identifiers of rows: a measure changes while its row stays,
	// and a counter starts again in each table.
	measureTrust, counterTrust = 0.1, 0.5
)

// Complements returns the k tables that are most like one and have the greatest share of new rows, best first.
func (x *Index) Complements(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
	alike, err := x.search(ctx, table, k+shortlist) // copies come first, and add nothing
	if err != nil {
		return nil, err
	}
	asked := x.cat.Tables[table]
	var found []drs.Finding
	for _, result := range alike {
		if float64(len(result.Matches)) < leastAligned*float64(len(asked.Columns)) {
			continue
		}
		other := x.cat.Tables[result.Table]
		subject, has := subjectOf(asked, other, result.Matches)
		if !has {
			continue
		}
		theirs := &other.Columns[subject.B]
		if count, estimated := newValues(&asked.Columns[subject.A], theirs); count > 0 {
			result.Score *= float64(count) / float64(theirs.Distinct)
			finding, about := x.finding(table, result), ""
			if estimated {
				about = "about "
			}
			finding.Detail.Summary += fmt.Sprintf("; new in %s: %s%d of %d values", theirs.Name, about, count, theirs.Distinct)
			found = append(found, finding)
		}
	}
	return drs.Strongest(found, k), nil
}

// subjectOf chooses the first of the pairs that are most nearly unique in both tables. Withheld columns cannot be one.
func subjectOf(a, b *catalog.Table, matches []Match) (subject Match, found bool) {
	best := 0.0
	for _, match := range matches {
		if worth := min(keyness(&a.Columns[match.A]), keyness(&b.Columns[match.B])); worth > best {
			subject, best = match, worth
		}
	}
	return subject, best > 0
}

// keyness is how well a column's values identify its rows, from 0 to 1.
func keyness(column *catalog.Column) float64 {
	switch {
	case len(column.Sample) == 0:
		return 0
	case column.Dense:
		return counterTrust * column.Uniqueness()
	case column.Type.Numeric() && column.Type != catalog.Integer:
		return measureTrust * column.Uniqueness()
	}
	return column.Uniqueness()
}

// newValues counts the values of b that a lacks. Samples are the smallest hashes, so they compare only as far as a's reaches.
func newValues(a, b *catalog.Column) (count int64, estimated bool) {
	if a.Content == b.Content {
		return 0, false
	}
	var seen, lacked int64
	for _, hash := range b.Sample {
		place, held := slices.BinarySearch(a.Sample, hash)
		if place == len(a.Sample) && int64(len(a.Sample)) < a.Distinct {
			break
		}
		if seen++; !held {
			lacked++
		}
	}
	estimate := int64(math.Round(float64(lacked) * float64(b.Distinct) / float64(max(seen, 1))))
	return max(estimate, b.Distinct-a.Distinct), seen < b.Distinct
}
