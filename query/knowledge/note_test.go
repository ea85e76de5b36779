package knowledge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func notedPlace(table, column string) Place {
	return Place{Site: "s", Source: "db", Table: table, Column: column}
}

// notebook enters notes and renames, each by an author named after its position.
func notebook(t *testing.T, writes ...any) (base Base) {
	t.Helper()
	for i, write := range writes {
		entry := Entry{ID: fmt.Sprint(i), Author: fmt.Sprint("by", i)}
		switch write := write.(type) {
		case Note:
			entry.Note = &write
		case Rename:
			entry.Rename = &write
		}
		var err error
		if base, err = base.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	return base
}

func showNotes(base Base) string {
	var lines []string
	for _, a := range base.Annotations().All() {
		lines = append(lines, fmt.Sprintf("%s:%s>%s:%s %s/%s %v %v %s",
			a.On.Table, a.On.Column, a.To.Table, a.To.Column, a.Text, a.Owner, a.Tags, a.Metadata, a.Entry.Author))
	}
	return strings.Join(lines, "; ")
}

func TestNotesAddUp(t *testing.T) {
	a, b, ax, az, by := notedPlace("a", ""), notedPlace("b", ""), notedPlace("a", "x"), notedPlace("a", "z"), notedPlace("b", "y")
	full := Note{On: a, Text: "one", Owner: "ann", Tags: []string{"q", "p", "q"}, Fields: []Field{{"k", "v"}}}
	for want, writes := range map[string][]any{
		"a:>: one/ann [p q] map[k:v] by0":              {full},
		"a:>: two/ann [o q] map[k:v l:w] by1":          {full, Note{On: a, Text: "two", Tags: []string{"o"}, DropTags: []string{"p"}, Fields: []Field{{"l", "w"}}}},
		"a:>: / [p q] map[] by1":                       {full, Note{On: a, DropText: true, DropOwner: true, Fields: []Field{{"k", ""}}}},
		"a:>: new/ [] map[] by1":                       {full, Note{On: a, DropAll: true, Text: "new"}},
		"":                                             {full, Note{On: a, DropAll: true}, Note{On: b, Text: "t"}, Note{On: b, DropText: true}},
		"a:x>b:y join/bo [] map[] by1":                 {Note{On: ax, To: &by, Text: "join"}, Note{On: by, To: &ax, Owner: "bo"}},
		"c:z>b:y join/ [] map[] by0":                   {Note{On: ax, To: &by, Text: "join"}, Rename{ax, az}, Rename{a, notedPlace("c", "")}},
		"b:>: two/ann [p q r] map[k:v] by1":            {full, Note{On: b, Text: "two", Tags: []string{"r"}}, Rename{a, b}},
		"b:>: one/ann [p q] map[k:v] by1":              {Note{On: b, Text: "older"}, full, Rename{a, b}},
		"a:x>: 2/ [] map[] by2; b:x>: 1/ [] map[] by0": {Note{On: ax, Text: "1"}, Rename{a, b}, Note{On: ax, Text: "2"}},
	} {
		base := notebook(t, writes...)
		for range 2 { // adding up must leave the entries as they were
			if got := showNotes(base); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestNotesEndWhereRenamesLeadThem(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	pick := func() Place { return notedPlace(fmt.Sprint("t", random.IntN(3)), fmt.Sprint("c", random.IntN(3))) }
	for range 300 {
		var writes []any
		tagged := map[string]Target{}
		for step := range 20 {
			from, to := pick(), pick()
			if random.IntN(3) > 0 {
				note := Note{On: from, Tags: []string{fmt.Sprint(step)}}
				if from != to && random.IntN(2) == 0 {
					note.To = &to
				}
				writes, tagged[note.Tags[0]] = append(writes, note), note.Target()
				continue
			}
			if random.IntN(2) == 0 {
				from.Column, to.Column = "", ""
			}
			rename := Rename{from, to}
			writes = append(writes, rename)
			for tag, target := range tagged {
				tagged[tag] = Target{rename.Follow(target.On), rename.Follow(target.To)}
			}
		}
		notes, count := notebook(t, writes...).Annotations(), 0
		for tag, target := range tagged {
			if note := notes.Of(target); note == nil || !slices.Contains(note.Tags, tag) {
				t.Fatalf("%v lacks the tag %s after %v", target, tag, writes)
			}
		}
		for _, note := range notes.All() {
			count += len(note.Tags)
		}
		if count != len(tagged) {
			t.Fatalf("%d tags became %d after %v", len(tagged), count, writes)
		}
	}
}

func TestBadNotesAreRefused(t *testing.T) {
	on, long := notedPlace("a", "x"), func(limit int) string { return strings.Repeat("x", limit+1) }
	for want, note := range map[string]Note{
		"names no source":        {Text: "t"},
		"changes nothing":        {On: on},
		"names two columns":      {On: on, To: new(notedPlace("b", "")), Text: "t"},
		"no edge to itself":      {On: on, To: &on, Text: "t"},
		"text has 16385 bytes":   {On: on, Text: long(MaxTextBytes)},
		"owner has 257 bytes":    {On: on, Owner: long(MaxLabelBytes)},
		`xx" has 257 bytes`:      {On: on, DropTags: []string{long(MaxLabelBytes)}},
		"blank tag":              {On: on, Tags: []string{" "}},
		"blank key":              {On: on, Fields: []Field{{"", "v"}}},
		`for "k" has 2049 bytes`: {On: on, Fields: []Field{{"k", long(MaxValueBytes)}}},
		"65 tags":                {On: on, Tags: make([]string, MaxTags+1)},
		"65 keys":                {On: on, Fields: make([]Field, MaxFields+1)},
	} {
		if _, err := (Base{}).Add(Entry{ID: "1", Note: &note}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFullNoteTakesATagOnlyInPlaceOfAnother(t *testing.T) {
	full := Note{On: notedPlace("a", ""), Text: strings.Repeat("x", MaxTextBytes)}
	for i := range MaxTags {
		full.Tags = append(full.Tags, fmt.Sprint(i))
	}
	notes, more := notebook(t, full).Annotations(), Note{On: full.On, Tags: []string{"more"}}
	if notes.CheckRoom(&more) == nil {
		t.Error("one tag too many was let through")
	}
	more.DropTags = []string{"0"}
	if err := notes.CheckRoom(&more); err != nil {
		t.Error(err)
	}
}
