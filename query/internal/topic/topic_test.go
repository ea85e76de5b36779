package topic

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/internal/naming"
)

// planted makes subjects of four tables each, and one table that is like no other.
func planted(t *testing.T, subjects int) []Topic {
	t.Helper()
	var datasets Datasets
	for number := range subjects*4 + 1 {
		word := subjectWord(number / 4)
		datasets.Add(&catalog.Table{
			ID:      catalog.TableID{Source: "lake", Table: fmt.Sprintf("%s_%c.csv", word, 'a'+number%4)},
			Columns: []catalog.Column{{Name: "name"}, {Name: word + "_code"}},
		}, []uint32{uint32(number)})
	}
	topics, err := datasets.Topics(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return topics
}

func subjectWord(subject int) string { return fmt.Sprintf("zo%c%ck", 'a'+subject/26, 'a'+subject%26) }

func TestPlantedSubjectsAreFoundAndLabelled(t *testing.T) {
	for _, subjects := range []int{5, 100} {
		topics := planted(t, subjects)
		if len(topics) != subjects+1 || topics[subjects].Label != otherLabel {
			t.Fatalf("%d subjects gave %v", subjects, topics)
		}
		for subject, topic := range topics[:subjects] {
			first := uint32(subject * 4)
			if !strings.HasPrefix(topic.Label, subjectWord(subject)) || !reflect.DeepEqual(topic.Tables, []uint32{first, first + 1, first + 2, first + 3}) {
				t.Errorf("subject %d gave %v", subject, topic)
			}
		}
		if !reflect.DeepEqual(topics, planted(t, subjects)) {
			t.Error("two runs differ")
		}
	}
}

func TestATopicIsFoundByItsHeartOrItsLabels(t *testing.T) {
	var tables []*catalog.Table
	for _, name := range strings.Fields("a b c d") {
		tables = append(tables, &catalog.Table{ID: catalog.TableID{Site: "s", Source: "x", Table: name}})
	}
	c := catalog.New(tables)
	all := Topic{Topics: []Topic{
		{Label: "sales", Tables: []uint32{3}, heart: 3},
		{Label: "sales", heart: 1, Topics: []Topic{{Label: "a", Tables: []uint32{2}, heart: 2}, {Label: "a", Tables: []uint32{0, 1}}}},
	}}
	numberRepeats(all.Topics)
	identify(c, all.Topics, 1)
	for name, want := range map[string][]uint32{
		"sales": {3}, "sales (2)": {0, 1, 2}, "sales (2)/a (2)": {0, 1}, "sales/a": nil, "1:s/x/gone": nil,
		all.Topics[1].ID: {0, 1, 2}, all.Topics[1].Topics[0].ID: {2}, "2:s/x/b": {0, 1}, "2:s/x/d": {3},
	} {
		var got []uint32
		if trail := all.Trail(naming.New(c), name); trail != nil {
			got = trail[len(trail)-1].AllTables()
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has %v, want %v", name, got, want)
		}
	}
}

func TestJoinedSchemasAreTopicsWithinOneUnderTheirOwnNames(t *testing.T) {
	var datasets Datasets
	for number, name := range strings.Fields(`the_most_loans/book the_most_loans/copy the_most_loans/fine reading_room/desk reading_room/lamp reading_room/seat
		garden/rose garden/fern kitchen/pot kitchen/pan attic/box attic/trunk`) {
		datasets.Add(&catalog.Table{ID: catalog.TableID{Source: "lake", Table: name + ".csv"}}, []uint32{uint32(number)})
	}
	for i := range 4 {
		datasets.Join(i/3, 3+i%3, 1)
	}
	topics, err := datasets.Topics(t.Context())
	var labels []string
	for _, topic := range slices.Concat(topics, topics[0].Topics) {
		labels = append(labels, topic.Label)
	}
	if want := "the most loans, reading room|attic|garden|kitchen|reading room|the most loans"; err != nil || strings.Join(labels, "|") != want {
		t.Errorf("got %q, %v", labels, err)
	}
}
