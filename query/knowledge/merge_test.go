package knowledge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aurum/lshshard"
)

func showAll(base Base) string {
	shown := showNotes(base)
	for _, state := range base.Decisions() {
		shown += fmt.Sprint(" ", state.Entry.ID, state.Pairs, state.Status, len(state.Reviews))
	}
	return shown
}

func randomWrite(random *rand.Rand, id int) Entry {
	table := func() string { return fmt.Sprint("t", random.IntN(3)) }
	entry := Entry{ID: fmt.Sprint(id), Stamp: int64(100 * (id + 1)), Format: EntryFormat}
	switch random.IntN(6) {
	case 0:
		entry.Rename = &Rename{notedPlace(table(), ""), notedPlace(table(), "")}
	case 1, 2:
		entry.Decision = joinOf(table()+":x", "key:x")
		entry.Decision.Unlink, entry.Decision.Proposed = random.IntN(2) == 0, random.IntN(2) == 0
	case 3:
		entry.Review = &Review{Of: fmt.Sprint(random.IntN(id + 1)), Action: []Action{Accept, Reject, Undo}[random.IntN(3)]}
	default:
		entry.Note = &Note{On: notedPlace(table(), ""), Text: entry.ID, Tags: []string{entry.ID}, DropAll: random.IntN(5) == 0}
	}
	return entry
}

// The naive twin is one log that took the same entries in the order in which they were written.
func TestMergingInAnyOrderGivesTheOrderOfWriting(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		var sides [3]Base
		var written []Entry
		for id := range 30 {
			side, entry := &sides[random.IntN(len(sides))], randomWrite(random, id)
			if next, err := side.Add(entry); err == nil {
				*side, written = next, append(written, entry)
			}
		}
		want := Base{Entries: written}.Indexed()
		var merged Base
		for _, n := range random.Perm(len(sides)) {
			merged = merged.Merge(sides[n].Entries, "").Merge(sides[n].Entries, "")
		}
		if showAll(merged) != showAll(want) || !merged.Same(want) {
			t.Fatalf("seed %d: %s, not %s", seed, showAll(merged), showAll(want))
		}
	}
}

func TestAWriteIsLaterThanAllBeforeItWhateverItsClock(t *testing.T) {
	on := notedPlace("a", "")
	base, _ := Base{}.Add(Entry{ID: "fast", Stamp: 900, Note: &Note{On: on, Text: "first"}})
	base, _ = base.Add(Entry{ID: "slow", Stamp: 5, Note: &Note{On: on, Text: "second"}})
	notes := base.Merge([]Entry{{ID: "restored", Stamp: 7, Note: &Note{On: on, Text: "old", Owner: "ann"}}}, "").Annotations()
	if note := notes.Of(Target{On: on}); note.Text != "second" || note.Owner != "ann" || notes.History(Target{On: on})[0].Note.Text != "old" {
		t.Errorf("%+v", note)
	}
}

func TestOnlyItsSiteBringsAWithdrawnEntryBack(t *testing.T) {
	whole := notebook(t, Note{On: notedPlace("a", ""), Text: "t"})
	less := whole.Withdraw([]string{"0", "0", "absent"}, "s")
	if less.Has("0") || less.Merge(whole.Entries, "other").Has("0") || !less.Same(less.Indexed()) || !less.Merge(whole.Entries, "s").Same(whole) {
		t.Errorf("%+v", less)
	}
	stale := Entry{ID: "stale", Format: EntryFormat, Note: &Note{On: notedPlace("a", ""), Text: "mine", Since: new(int64(0))}}
	if refusing, err := whole.Add(stale); err == nil || refusing.Merge([]Entry{stale}, "s").Has("stale") {
		t.Errorf("a refused write returns: %v", err)
	}
}

func TestEqualDecisionsAreOne(t *testing.T) {
	for steps, want := range map[string]string{
		"link link":                       "active",
		"link link undo:0":                "undone",
		"link link undo:1":                "undone",
		"propose propose":                 "proposed",
		"propose propose accept:1 undo:0": "undone",
		"propose link":                    "active",
		"link propose":                    "active",
		"link reverse":                    "superseded active",
		"link unlink link undo:2":         "undone active undone",
		"link undo:0 link":                "undone active",
	} {
		var base Base
		for i, step := range strings.Fields(steps) {
			entry := Entry{ID: fmt.Sprint(i), Format: EntryFormat, Decision: joinOf("a:x", "b:x")}
			if step == "reverse" {
				entry.Decision = joinOf("b:x", "a:x")
			}
			entry.Decision.Unlink, entry.Decision.Proposed = step == "unlink", step == "propose"
			if action, of, reviews := strings.Cut(step, ":"); reviews {
				entry.Decision, entry.Review = nil, &Review{Of: of, Action: Action(action)}
			}
			var err error
			if base, err = base.Add(entry); err != nil {
				t.Fatal(steps, err)
			}
		}
		var got []string
		for _, state := range base.Decisions() {
			got = append(got, string(state.Status))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %q, not %q", steps, got, want)
		}
	}
}

func TestTheScreenFollowsRenamesAndSplitsCounts(t *testing.T) {
	judge := func(place Place, values bool) (shared, known bool) {
		return place.Table == "open" && (!values || place.Column != "pay"), place.Table == "open" || place.Table == "hidden"
	}
	table := func(name string) Place { return notedPlace(name, "") }
	noted := func(name string) Note { return Note{On: table(name), Text: "t"} }
	all := notebook(t, noted("open"), noted("hidden"), noted("gone"), noted("seen"),
		noted("old"), Rename{table("old"), table("open")}, noted("plans"), Rename{table("plans"), table("hidden")},
		Note{On: Place{Site: "other", Source: "db", Table: "hidden"}, Text: "t"}, Note{On: notedPlace("open", "pay"), Text: "t"})
	screen := NewScreen("s", judge, all, Base{}.Merge(all.Entries[3:4], ""))
	var withheld []string
	for i := range all.Entries {
		if screen.Withholds(&all.Entries[i]) {
			withheld = append(withheld, all.Entries[i].ID)
		}
	}
	if !slices.Equal(withheld, []string{"1", "2", "6", "7"}) {
		t.Errorf("it withholds %q", withheld)
	}
	counts := &Entry{ID: "counts", Exact: &Exact{
		Tables: []Stamped{{ID: table("hidden").TableID()}, {ID: table("open").TableID()}},
		Counts: []Count{{ToTable: 1, From: "a", To: "b"}, {FromTable: 1, ToTable: 1, From: "pay", To: "b"}, {FromTable: 1, ToTable: 1, From: "a", To: "b", Kind: lshshard.Overlap}},
	}}
	rest, found := screen.Remainder(counts)
	if !screen.Withholds(counts) || !found || rest.check() != nil || len(rest.Exact.Tables) != 1 || !slices.Equal(rest.Places(), []Place{notedPlace("open", "a"), notedPlace("open", "b")}) {
		t.Errorf("the remainder is %+v", rest.Exact)
	}
}
