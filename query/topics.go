package query

import (
	"context"
	"slices"
	"sync"

	"aurum/lshshard"
	"aurum/query/internal/topic"
)

// Topic is a labelled group of tables, or of smaller topics.
type Topic = topic.Topic

type topicCache struct {
	mutex  sync.Mutex
	built  bool
	topics []Topic
	gaps   []Gap
}

// Topics puts every table in one topic, the largest topic first. The result is shared, and must not be changed.
func (e *Engine) Topics(ctx context.Context) ([]Topic, []Gap, error) {
	cache := e.topics
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if !cache.built {
		ctx, done := detach(ctx)
		defer done()
		topics, gaps, err := e.findTopics(ctx)
		if err != nil {
			return nil, nil, err
		}
		cache.topics, cache.gaps = topics, gaps
		cache.built = !slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Reason == unreachableReason })
	}
	return cache.topics, slices.Clone(cache.gaps), nil
}

func (e *Engine) findTopics(ctx context.Context) ([]Topic, []Gap, error) {
	var datasets topic.Datasets
	cat := e.Catalog()
	datasetOf := make([]int, len(cat.Tables))
	for number, family := range e.familiesByTable() {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		members := []uint32{uint32(number)}
		if family != nil {
			members = family.Members
		}
		if members[len(members)-1] != uint32(number) {
			continue // the last snapshot speaks for its family
		}
		signature, err := e.snapshot.Signatures.Signature(ctx, uint32(number))
		if err != nil {
			return nil, nil, err
		}
		dataset := datasets.Add(signature, members)
		for _, member := range members {
			datasetOf[member] = dataset
		}
	}
	gaps, err := e.Edges(ctx, EdgeFilter{Kinds: []lshshard.Kind{lshshard.PKFK}}, func(edge Edge) error {
		child, _ := cat.FindTable(edge.From.TableID)
		datasets.Join(datasetOf[child], datasetOf[cat.TableOf(edge.Link.To)], edge.Link.Weight.Float())
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	topics, err := datasets.Topics(ctx)
	return topics, gaps, err
}
