package union

import (
	"context"
	"fmt"

	"aurum/query/internal/drs"
)

// Unionable returns the k tables most like one, with their columns aligned.
func (x *Index) Unionable(ctx context.Context, table uint32, k int) (findings []drs.Finding, err error) {
	results, err := x.Search(ctx, table, k)
	for _, result := range results {
		findings = append(findings, x.finding(table, result))
	}
	return findings, err
}

// EntityComplements returns the k tables that best add rows to one, with their columns aligned.
func (x *Index) EntityComplements(ctx context.Context, table uint32, k int) (findings []drs.Finding, err error) {
	complements, err := x.Complements(ctx, table, k)
	for _, complement := range complements {
		finding := x.finding(table, complement.Result)
		subject, about := x.cat.Tables[complement.Table].Columns[complement.Subject.B], ""
		if complement.Estimated {
			about = "about "
		}
		finding.Detail.Summary += fmt.Sprintf("; new in %s: %s%d of %d values", subject.Name, about, complement.New, subject.Distinct)
		findings = append(findings, finding)
	}
	return findings, err
}

func (x *Index) finding(table uint32, result Result) drs.Finding {
	c := x.cat
	ours, end := c.ColumnsOf(table)
	theirs, _ := c.ColumnsOf(result.Table)
	share := "every column"
	if len(result.Matches) < int(end-ours) {
		share = fmt.Sprintf("%d of the %d columns", len(result.Matches), end-ours)
	}
	detail := drs.Detail{Summary: fmt.Sprintf("has %s of %s", share, c.Tables[table].ID.Table)}
	for _, match := range result.Matches {
		detail.Aligned = append(detail.Aligned, drs.Pair{From: ours + uint32(match.A), To: theirs + uint32(match.B), Weight: match.Weight})
	}
	return drs.Finding{ID: result.Table, From: table, Weight: result.Score, Detail: detail}
}
