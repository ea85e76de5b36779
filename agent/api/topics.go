package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

func listTopics(ctx context.Context, snapshot Snapshot, _ params) (*wire.Topics, error) {
	topics, gaps, err := snapshot.Engine().Topics(ctx)
	if err != nil {
		return nil, err
	}
	return &wire.Topics{Answer: answerOf(snapshot, gaps), Results: topicsOf(snapshot, topics)}, nil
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
