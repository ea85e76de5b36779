package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/query"
)

func (c curation) verify(ctx context.Context, request wire.VerifyRequest) (*wire.Verification, error) {
	var found *query.Verification
	var report wire.Verification
	var site string
	err := c.snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		if found, err = snapshot.Verify(ctx, request.Table); err == nil {
			report, site = verificationOf(answerOf(snapshot, found.Gaps), found), snapshot.Site()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &report, c.recordCounts(ctx, found.Entries, site, &report)
}

func verificationOf(answer wire.Answer, found *query.Verification) wire.Verification {
	answer.Truncated, answer.Warnings = found.Truncated, append(answer.Warnings, found.Warnings...)
	report := wire.Verification{Answer: answer, Confirmed: found.Confirmed, Results: []wire.VerifiedEdge{}, Orphans: []wire.Breach{}, Duplicates: []wire.Breach{}}
	for _, check := range found.Checks {
		edge := wire.VerifiedEdge{
			From: columnOf(check.From), To: columnOf(check.To), Kind: check.Kind.String(),
			Outcome: string(check.Outcome), Estimate: check.Estimate.Float(), Reason: check.Reason,
		}
		if check.Outcome != query.Unverified {
			exact := check.Exact.Float()
			edge.Exact, edge.Shared = &exact, &check.Shared
		}
		report.Results = append(report.Results, edge)
	}
	for _, fault := range found.Breaches {
		breach := wire.Breach{Column: columnOf(fault.Column), Count: fault.Count, Of: fault.Of, Header: fault.Header}
		for _, example := range fault.Examples {
			breach.Examples = append(breach.Examples, wire.ExampleRow(example))
		}
		if fault.Key == nil {
			report.Duplicates = append(report.Duplicates, breach)
			continue
		}
		key := columnOf(*fault.Key)
		breach.Key = &key
		report.Orphans = append(report.Orphans, breach)
	}
	return report
}
