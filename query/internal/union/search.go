package union

import (
	"context"
	"fmt"
	"math"
	"slices"

	"aurum/query/internal/drs"
)

const (
	// MinSimilarity is the score under which tables share little more than a key or a common word.
	MinSimilarity = 0.15
	// shortlist is how many candidates are compared in full, beyond the number asked for.
	shortlist = 100
	// alignedShare is the part of a likeness that comes from aligned columns. The rest is from the tables as wholes.
	alignedShare = 0.2
	// leastColumns must align, unless a table has fewer: one column in common makes a join, not a union.
	leastColumns = 2
	// supporters is how many of the best candidates lift the others that are like them.
	supporters = 5
	// scoreSteps rounds scores, so that the last bits of a processor's arithmetic do not order equal tables.
	scoreSteps = 1e6
)

// Result is a table that can be united with the asked one.
type Result struct {
	Table   uint32
	Score   float64 // from 0 to 1
	Matches []Match // A is in the asked table
}

// compared is a result by its own likeness alone.
type compared struct {
	Result
	*prepared
}

// search returns the k tables most like one, best first.
func (x *Index) search(ctx context.Context, table uint32, k int) ([]Result, error) {
	asked := newAligner(x.prepare(table))
	candidates := x.withMeant(x.candidates(table, &asked.whole), table)
	var results []Result
	var best []compared
	var shared map[uint32]float64
	for batch := range slices.Chunk(candidates[:min(len(candidates), k+shortlist)], shortlist) {
		found, err := x.compare(ctx, asked, batch)
		if err != nil {
			return nil, err
		}
		if len(best) == 0 { // from the first batch, so that scores do not depend on k
			best, shared = found[:min(len(found), supporters)], sharedNeighbours(asked.prepared, found[:min(len(found), circleSize)])
		}
		for _, c := range found {
			score := 1 - (1-c.Score)*(1-c.support(best))
			// What is much like the asked table needs no neighbours to speak for it.
			score *= 1 - (1-shared[c.Table])*(1-score)
			c.Score = math.Ceil(score*scoreSteps) / scoreSteps
			results = append(results, c.Result)
		}
	}
	slices.SortFunc(results, bestFirst)
	return results[:min(len(results), k)], nil
}

// compare returns the candidates that align, best first.
func (x *Index) compare(ctx context.Context, asked *aligner, candidates []Result) (found []compared, _ error) {
	for _, candidate := range candidates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		other := x.prepare(candidate.Table)
		if matches := asked.align(other); len(matches) >= min(leastColumns, len(asked.columns), len(other.columns)) && len(matches) > 0 {
			likeness := (1-alignedShare)*asked.whole.likeness(&other.whole) + alignedShare*asked.coverage(matches)
			found = append(found, compared{Result{candidate.Table, withMeaning(min(1, likeness), asked.prepared, other), matches}, other})
		}
	}
	slices.SortFunc(found, func(a, b compared) int { return bestFirst(a.Result, b.Result) })
	return found, nil
}

// support is how like the best other candidates a table is, which finds one that has few columns in common with the
// asked table. None lifts it above its own score, so many poor matches cannot lift one another.
func (c *compared) support(best []compared) float64 {
	sum, weights := 0.0, math.SmallestNonzeroFloat64
	for i := range best {
		if supporter := &best[i]; supporter.Table != c.Table {
			sum += supporter.Score * min(supporter.Score, c.like(supporter.prepared))
			weights += supporter.Score
		}
	}
	return sum / weights
}

// Unionable returns the k tables most like one, with their columns aligned.
func (x *Index) Unionable(ctx context.Context, table uint32, k int) (findings []drs.Finding, err error) {
	results, err := x.search(ctx, table, k)
	for _, result := range results {
		findings = append(findings, x.finding(table, result))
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
