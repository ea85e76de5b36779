package topic

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/query/internal/snapshot"
)

// Group puts every table in one topic. It returns the whole catalog as a topic without a label.
func Group(ctx context.Context, r *snapshot.Reader) (Topic, error) {
	var datasets Datasets
	datasetOf := make([]int, len(r.Catalog.Tables))
	for table := range uint32(len(datasetOf)) {
		members := []uint32{table}
		if family := r.Roles.Family(table); family != nil {
			members = family.Members
		}
		if members[len(members)-1] != table {
			continue // a family is described by its last member
		}
		signature, err := r.Signatures.Signature(ctx, table)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Topic{}, err
		}
		dataset := datasets.Add(signature, members)
		for _, member := range members {
			datasetOf[member] = dataset
		}
	}
	err := r.ExpandRange(ctx, 0, r.Catalog.ColumnCount(), snapshot.Relation(nil, lshshard.PKFK), func(edge lshshard.Edge) error {
		datasets.Join(datasetOf[r.Catalog.TableOf(edge.From)], datasetOf[r.Catalog.TableOf(edge.To)], edge.Weight.Float())
		return nil
	})
	if err != nil {
		return Topic{}, err
	}
	for table := range uint32(len(datasetOf)) {
		if source, derived := r.Roles.MadeFrom(table); derived {
			datasets.Join(datasetOf[table], datasetOf[source], 1)
		}
	}
	topics, err := datasets.Topics(ctx)
	numberRepeats(topics)
	return Topic{Topics: topics}, err
}

// numberRepeats makes the labels of each level distinct, so that a path of labels names one topic.
func numberRepeats(topics []Topic) {
	seen := map[string]int{}
	for i, topic := range topics {
		if seen[topic.Label]++; seen[topic.Label] > 1 {
			topics[i].Label = fmt.Sprintf("%s (%d)", topic.Label, seen[topic.Label])
		}
		numberRepeats(topic.Topics)
	}
}

// Within follows a path of labels with slashes between. Unlike positions, labels survive most rebuilds.
func (t Topic) Within(path string) (_ Topic, found bool) {
	if path == "" {
		return t, true
	}
	label, rest, _ := strings.Cut(path, "/")
	if at := slices.IndexFunc(t.Topics, func(inner Topic) bool { return inner.Label == label }); at >= 0 {
		return t.Topics[at].Within(rest)
	}
	return Topic{}, false
}

// AllTables lists the tables of the topic and of those within it, ascending.
func (t Topic) AllTables() []uint32 {
	all := slices.Clone(t.Tables)
	for _, inner := range t.Topics {
		all = append(all, inner.AllTables()...)
	}
	slices.Sort(all)
	return all
}
