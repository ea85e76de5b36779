package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

func listTopics(ctx context.Context, snapshot Snapshot, _ params) (*wire.Topics, error) {
	if err := expectCatalog(ctx, snapshot); err != nil {
		return nil, err
	}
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
	parent, trail, gaps, err := topicNamed(ctx, snapshot, values.Get("topic"))
	if err != nil {
		return nil, err
	}
	listing := wire.TopicListing{Answer: answerOf(snapshot, gaps), Total: len(parent.Topics), Trail: trail}
	listing.Results = listedTopicsOf(pageOf(parent.Topics, values.paging(), &listing.Answer))
	return &listing, nil
}

func listedTopicsOf(topics []query.Topic) (listed []wire.ListedTopic) {
	for _, topic := range topics {
		listed = append(listed, wire.ListedTopic{Topic: topic.ID, Label: topic.Label, Tables: len(topic.AllTables()), Subtopics: len(topic.Topics)})
	}
	return listed
}

// topicNamed returns a topic with the trail that leads to it. Without a name that is the whole catalog.
func topicNamed(ctx context.Context, snapshot Snapshot, name string) (query.Topic, []wire.ListedTopic, []query.Gap, error) {
	all, gaps, err := snapshot.Engine().Topics(ctx)
	if err != nil || name == "" {
		return all, nil, gaps, err
	}
	trail := all.Trail(snapshot.Engine().Names(), name)
	if trail == nil {
		return all, nil, gaps, refuse(wire.CodeName, "there is no topic %.200q: topics change with the tables", name)
	}
	return trail[len(trail)-1], listedTopicsOf(trail), gaps, nil
}
