package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/query"
)

func browseTopics(ctx context.Context, snapshot Snapshot, values params) (*wire.TopicListing, error) {
	name := values.Get("topic")
	parent, gaps, err := topicNamed(ctx, snapshot.Engine(), name)
	if err != nil {
		return nil, err
	}
	listing := wire.TopicListing{Answer: answerOf(snapshot, gaps), Total: len(parent.Topics), Results: []wire.ListedTopic{}}
	for _, topic := range pageOf(distinctlyLabelled(parent.Topics), values.paging(), &listing.Answer) {
		listing.Results = append(listing.Results, wire.ListedTopic{
			Topic: strings.TrimPrefix(name+"/"+topic.Label, "/"), Label: topic.Label, Tables: len(tablesUnder(topic)), Subtopics: len(topic.Topics),
		})
	}
	return &listing, nil
}

// topicNamed follows a path of labels, which unlike positions outlast most rebuilds. The empty path is the whole catalog.
func topicNamed(ctx context.Context, engine *query.Engine, path string) (query.Topic, []query.Gap, error) {
	top, gaps, err := engine.Topics(ctx)
	topic := query.Topic{Topics: top}
	if err != nil || path == "" {
		return topic, gaps, err
	}
	for label := range strings.SplitSeq(path, "/") {
		within := distinctlyLabelled(topic.Topics)
		at := slices.IndexFunc(within, func(t query.Topic) bool { return t.Label == label })
		if at < 0 {
			return topic, nil, refuse(wire.CodeName, "there is no topic %.200q: topics change with the tables", path)
		}
		topic = within[at]
	}
	return topic, gaps, nil
}

// distinctlyLabelled numbers the topics that repeat an earlier one's label.
func distinctlyLabelled(topics []query.Topic) []query.Topic {
	topics, seen := slices.Clone(topics), map[string]int{}
	for i, topic := range topics {
		if seen[topic.Label]++; seen[topic.Label] > 1 {
			topics[i].Label = fmt.Sprintf("%s (%d)", topic.Label, seen[topic.Label])
		}
	}
	return topics
}

func tablesUnder(topic query.Topic) []uint32 {
	tables := slices.Clone(topic.Tables)
	for _, smaller := range topic.Topics {
		tables = append(tables, tablesUnder(smaller)...)
	}
	slices.Sort(tables)
	return tables
}
