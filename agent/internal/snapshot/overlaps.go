package snapshot

import (
	"context"
	"slices"
	"sync"

	"aurum/agent/internal/member"
	"aurum/profile/catalog"
	"aurum/query"
)

const (
	uncountedReason = "its overlaps were not counted: "
	withheldReason  = uncountedReason + "the asked column's values are not shared"
)

// Overlaps implements query.OverlapIndex. The column's own site is asked first, because it may have stopped sharing
// the column since this snapshot was built.
func (s *Served) Overlaps(ctx context.Context, column catalog.ColumnID, sample []uint64, k int) ([]query.OverlapHit, []query.Gap, error) {
	home, err := s.cluster.Member(column.Site).Overlaps(ctx, s.cluster.Self(), member.OverlapRequest{Column: column, K: k})
	return s.OverlapsBeyond(ctx, column.Site, home, err, sample, k)
}

// OverlapsBeyond adds, to what a column's own site has answered, what the others count of its sample.
func (s *Served) OverlapsBeyond(ctx context.Context, homeSite string, home member.OverlapAnswer, homeErr error, sample []uint64, k int) ([]query.OverlapHit, []query.Gap, error) {
	self := s.cluster.Self()
	hits, reasons := make([][]query.OverlapHit, len(s.Plan.Sites)), make([]string, len(s.Plan.Sites))
	var calls sync.WaitGroup
	for i, site := range s.Plan.Sites {
		switch atHome := site.Name == homeSite; {
		case atHome && homeErr != nil:
			reasons[i] = uncountedReason + homeErr.Error()
		case atHome && (!home.Withheld || site.Name == self):
			hits[i] = home.Hits
		case home.Withheld || len(sample) == 0:
			reasons[i] = withheldReason
		default:
			calls.Go(func() {
				answer, err := s.cluster.Member(site.Name).Overlaps(ctx, self, member.OverlapRequest{Sample: sample, K: k})
				if hits[i] = answer.Hits; err != nil {
					reasons[i] = uncountedReason + err.Error()
				}
			})
		}
	}
	calls.Wait()
	var gaps []query.Gap
	for i, reason := range reasons {
		if reason != "" {
			gaps = append(gaps, query.Gap{Site: s.Plan.Sites[i].Name, Reason: reason})
		}
	}
	return slices.Concat(hits...), gaps, ctx.Err()
}
