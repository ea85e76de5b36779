// Package topic groups tables by subject, and labels the groups.
package topic

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	// minSimilarity is the least at which two datasets are neighbours, and minTopicSimilarity the least for two topics.
	minSimilarity      = 0.08
	minTopicSimilarity = 0.15
	// flatTopics is the most topics that are listed without a second level.
	flatTopics = 20
	labelWords = 3
	otherLabel = "other"
)

// Topic is a labelled group. It has tables, or topics that have tables.
type Topic struct {
	Label  string
	Tables []uint32 // ascending
	Topics []Topic
	// Datasets counts the tables here and below, a family as one.
	Datasets int
}

// Topics puts each dataset in one topic. The largest come first, and last "other", for datasets that are like no other.
func (d *Datasets) Topics(ctx context.Context) ([]Topic, error) {
	links, err := neighbours(ctx, d.all, d.joins, minSimilarity)
	if err != nil {
		return nil, err
	}
	l := newLabeller(d.all)
	var groups [][]int
	var loners []int
	var topics []Topic
	for _, group := range communities(links) {
		if len(group) == 1 {
			loners = append(loners, group[0])
		} else {
			groups, topics = append(groups, group), append(topics, d.topic(l.label(group), group))
		}
	}
	if len(topics) > flatTopics {
		if topics, err = d.nest(ctx, l, groups, topics); err != nil {
			return nil, err
		}
	}
	largestFirst(topics)
	if len(loners) > 0 {
		topics = append(topics, d.topic(otherLabel, loners))
	}
	return topics, nil
}

func (d *Datasets) topic(label string, members []int) Topic {
	topic := Topic{Label: label, Datasets: len(members)}
	for _, member := range members {
		topic.Tables = append(topic.Tables, d.all[member].tables...)
	}
	slices.Sort(topic.Tables)
	return topic
}

// nest groups topics as datasets are grouped. A topic that is like no other stays at the top.
func (d *Datasets) nest(ctx context.Context, l labeller, groups [][]int, topics []Topic) ([]Topic, error) {
	wholes := make([]dataset, len(groups))
	for i, group := range groups {
		wholes[i] = merged(d.all, group)
	}
	links, err := neighbours(ctx, wholes, nil, minTopicSimilarity)
	if err != nil {
		return nil, err
	}
	var top []Topic
	for _, similar := range communities(links) {
		if len(similar) == 1 {
			top = append(top, topics[similar[0]])
			continue
		}
		var parent Topic
		var members []int
		for _, i := range similar {
			parent.Topics, members = append(parent.Topics, topics[i]), append(members, groups[i]...)
		}
		parent.Label, parent.Datasets = l.label(members), len(members)
		largestFirst(parent.Topics)
		top = append(top, parent)
	}
	return top, nil
}

func largestFirst(topics []Topic) {
	slices.SortStableFunc(topics, func(a, b Topic) int {
		return cmp.Or(cmp.Compare(b.Datasets, a.Datasets), cmp.Compare(a.Label, b.Label))
	})
}

// labeller names a group by the words of names that are common in it and rare outside.
type labeller struct {
	all     []dataset
	holders map[string]int
}

func newLabeller(all []dataset) labeller {
	l := labeller{all, map[string]int{}}
	for i := range all {
		for word := range all[i].words {
			l.holders[word]++
		}
	}
	return l
}

func (l labeller) label(members []int) string {
	scores, inside := map[string]float64{}, map[string]int{}
	for _, member := range members {
		for word, weight := range l.all[member].words {
			scores[word] += weight
			inside[word]++
		}
	}
	for word, count := range inside {
		// A word that is as common everywhere, such as the only source's name, has no lift.
		lift := float64(count) / float64(len(members)) * float64(len(l.all)+1) / float64(l.holders[word])
		scores[word] *= math.Log(lift) * float64(count)
	}
	// Of equals, the longer word is less likely to be an abbreviation.
	words := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(len(b), len(a)), cmp.Compare(a, b))
	})
	return cmp.Or(strings.Join(words[:min(len(words), labelWords)], ", "), "unnamed")
}
