package topic

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/profile/catalog"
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

func TestTopicsWithOneLabelAreToldApart(t *testing.T) {
	all := Topic{Topics: []Topic{{Label: "sales", Tables: []uint32{3}}, {Label: "sales", Topics: []Topic{{Label: "a", Tables: []uint32{2}}, {Label: "a", Tables: []uint32{1}}}}}}
	numberRepeats(all.Topics)
	for path, want := range map[string][]uint32{"": {1, 2, 3}, "sales": {3}, "sales (2)": {1, 2}, "sales (2)/a (2)": {1}, "sales/a": nil} {
		if got, found := all.Within(path); found != (want != nil) || !slices.Equal(got.AllTables(), want) {
			t.Errorf("%q has %v, want %v", path, got.AllTables(), want)
		}
	}
}
