package snapshot

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"aurum/agent/internal/member"
	"aurum/query"
)

const (
	// maxKeptCounts bounds the counts that a snapshot remembers.
	maxKeptCounts = 1 << 16
	// remoteCountLimit is how long an answer waits for another site's counts, which it can do without.
	remoteCountLimit = 5 * time.Second
)

// keptCounts remembers counts, which hold for as long as their snapshot does.
type keptCounts struct {
	mutex  sync.Mutex
	counts map[query.JoinQuestion]*query.JoinCount
}

// Count implements query's JoinCounter, with one call to the site of each child.
func (s *Served) Count(ctx context.Context, questions []query.JoinQuestion) []*query.JoinCount {
	counts, open, alive := make([]*query.JoinCount, len(questions)), map[string][]int{}, s.cluster.Alive()
	s.kept.mutex.Lock()
	for i, q := range questions {
		if counts[i] = s.kept.counts[q]; counts[i] == nil && slices.Contains(alive, q.Child.Site) && slices.Contains(alive, q.Key.Site) {
			open[q.Child.Site] = append(open[q.Child.Site], i)
		}
	}
	s.kept.mutex.Unlock()
	var calls sync.WaitGroup
	for site, places := range open {
		calls.Go(func() { s.countAt(ctx, site, questions, places, counts) })
	}
	calls.Wait()
	s.kept.share(questions, counts)
	return counts
}

// share keeps the counts that were made, and fills in those that failed with what another query has kept meanwhile.
func (k *keptCounts) share(questions []query.JoinQuestion, counts []*query.JoinCount) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.counts == nil || len(k.counts) > maxKeptCounts {
		k.counts = map[query.JoinQuestion]*query.JoinCount{}
	}
	for i, q := range questions {
		if counts[i] = cmp.Or(counts[i], k.counts[q]); counts[i] != nil {
			k.counts[q] = counts[i]
		}
	}
}

func (s *Served) countAt(ctx context.Context, site string, questions []query.JoinQuestion, places []int, counts []*query.JoinCount) {
	cat, asked, local := s.engine.Catalog(), make([]member.JoinQuestion, len(places)), site == s.cluster.Self()
	for i, place := range places {
		q := questions[place]
		asked[i], local = member.JoinQuestion{Child: s.signed(q.Child), Key: s.signed(q.Key), Contained: q.Contained}, local && q.Key.Site == site
		if key := cat.Signature(q.Key); key != nil {
			asked[i].KeyValues, asked[i].KeyDistinct = key.Values, key.Stored()
		}
	}
	if !local {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, remoteCountLimit)
		defer cancel()
	}
	// Without a count a hop shows the rate of its values, and says so.
	if answers, err := s.cluster.Member(site).Count(ctx, s.cluster.Self(), asked); err == nil && len(answers) == len(places) {
		for i, place := range places {
			counts[place] = answers[i]
		}
	}
}
