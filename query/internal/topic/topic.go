// Package topic groups tables by subject, and labels the groups.
package topic

import (
	"cmp"
	"context"
	"slices"
)

const (
	// minSimilarity is the least at which two datasets are neighbours.
	minSimilarity = 0.08
	// minParted is the fewest datasets of a topic that may have topics within it.
	minParted  = 6
	otherLabel = "other"
)

// Topic is a labelled group. It has tables, or topics that have tables.
type Topic struct {
	Label  string
	Tables []uint32 // ascending
	Topics []Topic
	// Datasets counts the tables here and below, a family as one.
	Datasets int
	// ID names it by a table at its heart, so that it still leads there when other tables come and go.
	ID string

	heart uint32
}

// Topics puts each dataset in one topic. The largest come first, and last "other", for datasets that are like no other.
// Each is grouped again by what sets its own datasets apart.
func (d *Datasets) Topics(ctx context.Context) ([]Topic, error) {
	all := make([]int, len(d.all))
	for i := range all {
		all[i] = i
	}
	return d.group(ctx, newLabeller(d.all), all, true)
}

func (d *Datasets) group(ctx context.Context, l labeller, among []int, top bool) (topics []Topic, _ error) {
	links, err := d.neighbours(ctx, among)
	if err != nil {
		return nil, err
	}
	var loners []int
	seeds, count := d.seeds(among, top)
	for _, group := range communities(links, seeds, count) {
		members, heart := make([]int, len(group)), among[links.heart(group)]
		for i, node := range group {
			members[i] = among[node]
		}
		if len(members) == 1 {
			loners = append(loners, heart)
			continue
		}
		topic := d.topic(l.label(members), members, heart)
		if top && len(members) >= minParted {
			if topic.Topics, err = d.group(ctx, l, members, false); err != nil {
				return nil, err
			}
		}
		if len(topic.Topics) > 1 {
			topic.Tables = nil
		} else {
			topic.Topics = nil
		}
		topics = append(topics, topic)
	}
	slices.SortStableFunc(topics, func(a, b Topic) int {
		return cmp.Or(cmp.Compare(b.Datasets, a.Datasets), cmp.Compare(a.Label, b.Label))
	})
	if len(loners) > 0 {
		topics = append(topics, d.topic(otherLabel, loners, loners[0]))
	}
	return topics, nil
}

// maxOneSubject is the size up to which the datasets of one folder or schema are taken for one subject.
const maxOneSubject = 30

// seeds are the groups to start from. Within a topic, a small folder or schema is never parted.
func (d *Datasets) seeds(among []int, top bool) (of []int, count int) {
	numbers := map[string]int{}
	for _, member := range among {
		home := d.all[member].home
		if _, seen := numbers[home]; !seen || top || d.homes[home] > maxOneSubject {
			numbers[home] = count
			count++
		}
		of = append(of, numbers[home])
	}
	return of, count
}

func (d *Datasets) topic(label string, members []int, heart int) Topic {
	topic := Topic{Label: label, Datasets: len(members), heart: slices.Max(d.all[heart].tables)}
	for _, member := range members {
		topic.Tables = append(topic.Tables, d.all[member].tables...)
	}
	slices.Sort(topic.Tables)
	return topic
}
