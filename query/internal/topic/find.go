package topic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/naming"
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
		if err := ctx.Err(); err != nil {
			return Topic{}, err
		}
		dataset := datasets.Add(r.Catalog.Tables[table], members)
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
	identify(r.Catalog, topics, 1)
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

// identify gives a topic its level and the name of the table at its heart.
func identify(c *catalog.Catalog, topics []Topic, level int) {
	for i := range topics {
		topics[i].ID = fmt.Sprintf("%d:%s", level, c.Tables[topics[i].heart].ID)
		if level == 1 && topics[i].Label == otherLabel {
			topics[i].ID = otherLabel
		}
		identify(c, topics[i].Topics, level+1)
	}
}

// Trail returns the topics that lead to one, from the top, or nil if there is none. It takes an ID, which stands for
// whichever topic now holds that table, or labels with slashes between.
func (t Topic) Trail(tables *naming.Index, name string) (trail []Topic) {
	steps := strings.Split(name, "/")
	leads := func(inner Topic) bool { return inner.Label == steps[len(trail)] }
	level, heart, isID := strings.Cut(name, ":")
	if table, err := tables.Table(heart); isID && err == nil && (level == "1" || level == "2") {
		steps = make([]string, level[0]-'0')
		leads = func(inner Topic) bool { return slices.Contains(inner.AllTables(), table) }
	}
	for range steps {
		at := slices.IndexFunc(t.Topics, leads)
		if at < 0 && isID {
			break // it has no topics within it any more
		} else if at < 0 {
			return nil
		}
		t = t.Topics[at]
		trail = append(trail, t)
	}
	return trail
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
