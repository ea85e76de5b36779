package related

import (
	"context"
	"fmt"
	"math"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
)

// MaxResults is the most results that one column or table can be asked for.
const MaxResults = 10_000

// Overlaps returns a column's k best overlaps. Weights are in proportion to the counts, so both rank alike.
func Overlaps(ctx context.Context, r *snapshot.Reader, column uint32, k int) ([]drs.Finding, error) {
	c := r.Catalog
	id, asked := c.ColumnID(column), c.Column(column)
	if !asked.Withheld && asked.Distinct == 0 {
		return nil, nil
	}
	hits, gaps, err := r.Overlaps.Overlaps(ctx, id, asked.Sample, k)
	if err != nil {
		return nil, fmt.Errorf("counting overlaps: %w", err)
	}
	r.Lack(gaps...)
	var findings []drs.Finding
	whole := asked.Distinct
	for _, hit := range hits {
		other, known := c.FindColumn(hit.ID)
		if !known {
			continue
		}
		detail := drs.Detail{Count: hit.Count, Estimated: hit.ID.Site != id.Site && int64(len(asked.Sample)) < asked.Distinct}
		if detail.Estimated {
			detail.Count = scaleUp(hit.Count, len(asked.Sample), asked.Distinct, c.Column(other).Distinct)
		}
		detail.Summary = describeOverlap(detail, id, asked)
		findings, whole = append(findings, drs.Finding{ID: other, From: column, Detail: detail}), max(whole, detail.Count)
	}
	for i := range findings {
		findings[i].Weight = float64(findings[i].Detail.Count) / float64(whole)
	}
	return drs.Strongest(findings, k), nil
}

// scaleUp estimates an overlap from the hits in a uniform sample of one side. It cannot exceed the other side.
func scaleUp(hits int64, sampled int, distinct, otherDistinct int64) int64 {
	estimate := int64(math.Round(float64(hits) * float64(distinct) / float64(max(sampled, 1))))
	return max(hits, min(estimate, otherDistinct))
}

func describeOverlap(detail drs.Detail, id catalog.ColumnID, asked *catalog.Column) string {
	about := ""
	if detail.Estimated {
		about = "about "
	}
	if asked.Withheld {
		return fmt.Sprintf("holds %d of the values of %s:%s", detail.Count, id.Table, id.Column)
	}
	return fmt.Sprintf("holds %s%d of the %d values of %s:%s", about, detail.Count, asked.Distinct, id.Table, id.Column)
}
