package query

import (
	"context"
	"fmt"
	"sync"

	"aurum/query/internal/drs"
	"aurum/query/internal/union"
)

func unionPrimitives() []primitive {
	parameters := []parameter{{name: "table"}, {name: "k", fallback: 10}}
	return []primitive{
		{signature{"unionable", parameters}, "tables that hold the same kind of rows, with their columns aligned", (*run).unionable},
		{signature{"entityComplement", parameters}, "tables that have most of its columns, and add rows to it", (*run).entityComplement},
	}
}

type unionCache struct {
	mutex sync.Mutex
	index *union.Index
}

// unionIndex keeps no failure, so that a cancelled query does not spoil the next.
func (e *Engine) unionIndex(ctx context.Context) (_ *union.Index, err error) {
	e.unions.mutex.Lock()
	defer e.unions.mutex.Unlock()
	if e.unions.index == nil {
		ctx, done := detach(ctx)
		defer done()
		e.unions.index, err = union.NewIndex(ctx, e.Catalog(), e.snapshot.Signatures)
	}
	return e.unions.index, err
}

func (r *run) unionable(ctx context.Context, call invocation) (any, error) {
	return r.bestForEach(ctx, call, "table", drs.Tables, func(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
		index, err := r.engine.unionIndex(ctx)
		if err != nil {
			return nil, err
		}
		results, err := index.Search(ctx, table, k)
		findings := make([]drs.Finding, len(results))
		for i, result := range results {
			findings[i] = r.alignedFinding(table, result)
		}
		return findings, err
	})
}

func (r *run) entityComplement(ctx context.Context, call invocation) (any, error) {
	return r.bestForEach(ctx, call, "table", drs.Tables, func(ctx context.Context, table uint32, k int) ([]drs.Finding, error) {
		index, err := r.engine.unionIndex(ctx)
		if err != nil {
			return nil, err
		}
		complements, err := index.Complements(ctx, table, k)
		findings := make([]drs.Finding, len(complements))
		for i, complement := range complements {
			findings[i] = r.alignedFinding(table, complement.Result)
			subject, about := r.engine.Catalog().Tables[complement.Table].Columns[complement.Subject.B], ""
			if complement.Estimated {
				about = "about "
			}
			findings[i].Detail.Summary += fmt.Sprintf("; new in %s: %s%d of %d values", subject.Name, about, complement.New, subject.Distinct)
		}
		return findings, err
	})
}

func (r *run) alignedFinding(table uint32, result union.Result) drs.Finding {
	c := r.engine.Catalog()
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
