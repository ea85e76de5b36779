package api

import (
	"context"
	"strings"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

func listTopics(ctx context.Context, snapshot Snapshot, _ params) (*wire.Topics, error) {
	all, gaps, err := snapshot.Engine().Topics(ctx)
	if err != nil {
		return nil, err
	}
	return &wire.Topics{Answer: answerOf(snapshot, gaps), Results: topicsOf(snapshot, all.Topics)}, nil
}

func topicsOf(snapshot Snapshot, found []query.Topic) []wire.Topic {
	var topics []wire.Topic
	for _, t := range found {
		topic := wire.Topic{Label: t.Label, Datasets: t.Datasets, Topics: topicsOf(snapshot, t.Topics)}
		for _, number := range t.Tables {
			id := snapshot.Engine().Catalog().Tables[number].ID
			topic.Tables = append(topic.Tables, wire.TopicTable{Table: wire.Table(id), Family: familyOf(snapshot, id)})
		}
		topics = append(topics, topic)
	}
	return topics
}

func familyOf(snapshot Snapshot, table catalog.TableID) *wire.Family {
	family := snapshot.Engine().FamilyOf(table)
	if family == nil {
		return nil
	}
	return &wire.Family{Name: family.Name, Size: len(family.Members)}
}

func browseTopics(ctx context.Context, snapshot Snapshot, values params) (*wire.TopicListing, error) {
	name := values.Get("topic")
	parent, gaps, err := topicNamed(ctx, snapshot, name)
	if err != nil {
		return nil, err
	}
	listing := wire.TopicListing{Answer: answerOf(snapshot, gaps), Total: len(parent.Topics), Results: []wire.ListedTopic{}}
	for _, topic := range pageOf(parent.Topics, values.paging(), &listing.Answer) {
		listing.Results = append(listing.Results, wire.ListedTopic{
			Topic: strings.TrimPrefix(name+"/"+topic.Label, "/"), Label: topic.Label, Tables: len(topic.AllTables()), Subtopics: len(topic.Topics),
		})
	}
	return &listing, nil
}

func topicNamed(ctx context.Context, snapshot Snapshot, path string) (query.Topic, []query.Gap, error) {
	all, gaps, err := snapshot.Engine().Topics(ctx)
	topic, found := all.Within(path)
	if err == nil && !found {
		err = refuse(wire.CodeName, "there is no topic %.200q: topics change with the tables", path)
	}
	return topic, gaps, err
}
