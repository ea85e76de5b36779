package knowledge

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"aurum/lshshard"
)

// siteColumn is the column x of a table of the site's source db.
func siteColumn(site, table string) Place {
	return Place{Site: site, Source: "db", Table: table, Column: "x"}
}

// written makes the entry of a step such as "b note a", "a accept 1" or "a link a b", whose first word is the writing site.
func written(id int, step string) Entry {
	words := strings.Fields(step)
	entry := Entry{ID: fmt.Sprint(id), Site: words[0], Author: "at " + words[0], Format: EntryFormat}
	var ends []Place
	for _, site := range words[2:] {
		ends = append(ends, siteColumn(site, fmt.Sprint("t", len(ends))))
	}
	switch verb := words[1]; verb {
	case "claim", "release":
		entry.Claim = &Claim{Source: siteColumn(words[len(words)-1], "").SourcePlace(), Owned: verb == "claim"}
	case "note", "same":
		if entry.Note = (&Note{On: ends[0], Text: verb}); verb == "note" {
			entry.Note.Text = entry.ID
		}
		if len(ends) > 1 {
			entry.Note.To = &ends[1]
		}
	case "link", "unlink":
		entry.Decision = &Decision{Pairs: []JoinPair{{From: ends[0], To: ends[1]}}, Unlink: verb == "unlink"}
	case "rename":
		entry.Rename = &Rename{TablePlace(ends[0].TableID()), TablePlace(ends[1].TableID())}
	case "flow":
		entry.Flow = &Flow{ViewRecord: ViewRecord{ID: ends[0].TableID()}, Kind: Model, By: "dbt"}
	case "count":
		entry.Exact = &Exact{Tables: []Stamped{{ID: ends[0].TableID()}, {ID: ends[1].TableID()}}, Counts: []Count{{ToTable: 1, From: "x", To: "x", Kind: lshshard.Jaccard}}}
	case "ask":
		entry.Request = &Request{Needs: ends, Reason: entry.ID}
	case "answer":
		entry.Answer = &Answer{Of: words[2], Approved: true}
	default:
		entry.Review = &Review{Of: words[2], Action: Action(verb)}
	}
	return entry
}

func showOwned(base Base) string {
	var shown []string
	for _, note := range base.Annotations().All() {
		shown = append(shown, fmt.Sprintf("%s/%s=%s", note.On.Site, note.On.Table, note.Text))
	}
	standing := func(s *Standing) { shown = append(shown, s.Entry.ID+":"+string(s.Status)+strings.Join(s.Awaits(), "")) }
	for _, proposal := range base.NoteProposals() {
		standing(&proposal.Standing)
	}
	for _, state := range base.Decisions() {
		standing(&state.Standing)
	}
	for _, flow := range base.Flows() {
		shown = append(shown, "flow:"+flow.ID.Site)
	}
	for _, request := range base.Requests() {
		shown = append(shown, fmt.Sprint("asked:", request.Needs[0].Table, " ", request.Answer != nil))
	}
	return strings.Join(shown, " ")
}

// A step that starts with ! is refused by the log, and has no effect if a merge brings it.
func TestOwnersDecide(t *testing.T) {
	for steps, want := range map[string]string{
		"b note a, a claim a":                                                    "a/t0=0",
		"a claim a, a note a, b note a":                                          "a/t0=1 2:proposeda",
		"a claim a, b note a, a note a, a accept 1, !a undo 1":                   "a/t0=1 1:active",
		"a claim a, b note a, !b accept 1, !c reject 1":                          "1:proposeda",
		"a claim a, b note a, a reject 1, !b undo 1, a undo 1":                   "1:proposeda",
		"a claim a, b same a, c same a, a accept 2":                              "a/t0=same 1:active",
		"a claim a, b note a, a rename a a, a accept 1":                          "a/t1=1 1:active",
		"a claim a, b note a, a release a":                                       "1:proposed",
		"a claim a, b note a, a release a, c accept 1, b note a":                 "a/t0=4 1:active",
		"a claim a, !b release a, b note a":                                      "2:proposeda",
		"a claim a, b link b a":                                                  "1:proposeda",
		"a claim a, a link b a, b unlink b a, !b undo 1":                         "1:active 2:proposeda",
		"a claim a, b link b a, a link b a":                                      "1:active",
		"b link b a, a claim a, !b undo 0, a undo 0":                             "0:undone",
		"a claim a, b claim b, a link a b, !a accept 2":                          "2:proposedb",
		"a claim a, b claim b, c link a b, a accept 2":                           "2:proposedb",
		"a claim a, b claim b, c link a b, a accept 2, b accept 2":               "2:active",
		"a claim a, b claim b, a link a b, b accept 2, a undo 2":                 "2:undone",
		"a claim a, b claim b, a same a b, b same a b":                           "a/t0=same 2:active",
		"a claim a, a note a, !b rename a b":                                     "a/t0=1",
		"a claim a, b note b, !b rename b a":                                     "b/t0=1",
		"a claim a, !b flow a, b flow b, !b count a b, a count a b, b count b c": "flow:b",
		"b ask a, !b answer 0, !a answer 7":                                      "asked:t0 false",
		"b ask a, a rename a a, a answer 0":                                      "asked:t1 true",
	} {
		var added, merged Base
		for id, step := range strings.Split(steps, ", ") {
			step, refused := strings.CutPrefix(step, "!")
			var err error
			if added, err = added.Add(written(id, step)); refused != (err != nil) {
				t.Errorf("%s: step %d gave %v", steps, id, err)
			}
			merged = merged.Merge([]Entry{written(id, step)}, "")
			merged.Annotations() // so that the next sum goes on from this one
		}
		if showOwned(added) != want || showOwned(merged) != want {
			t.Errorf("%s: %q when added and %q when merged, not %q", steps, showOwned(added), showOwned(merged), want)
		}
	}
}

func randomSteps(random *rand.Rand, sites ...string) (steps []string) {
	for id := range 40 {
		site := func() string { return sites[random.IntN(len(sites))] }
		writer, earlier := site(), fmt.Sprint(random.IntN(id+1))
		choices := []string{
			"claim " + writer, "release " + writer, "note " + site(), "same " + site(), "same a b", "link a b", "unlink a " + site(), "rename " + site() + " " + site(),
			"flow " + site(), "ask " + site(), "answer " + earlier, "accept " + earlier, "accept " + earlier, "reject " + earlier, "undo " + earlier,
		}
		steps = append(steps, writer+" "+choices[random.IntN(len(choices))])
	}
	return steps
}

// The naive twin is one log that checks each write in turn, and sums its notes from nothing.
func TestOwnershipDoesNotDependOnTheOrderOfArrival(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		var log, merged Base
		var all []Entry
		for id, step := range randomSteps(random, "a", "b", "c") {
			entry := written(id, step)
			entry.Stamp = int64(100 * (id + 1))
			log, _ = log.Add(entry)
			log.Annotations()
			all = append(all, entry)
		}
		for _, n := range random.Perm(len(all)) {
			merged = merged.Merge(all[n:n+1], "")
			merged.Annotations()
		}
		if want := showOwned(Base{Entries: log.Entries}.Indexed()); showOwned(merged) != want || showOwned(log) != want {
			t.Fatalf("seed %d: %q merged and %q in turn, not %q", seed, showOwned(merged), showOwned(log), want)
		}
	}
}

func TestNothingThatOthersWriteChangesWhatAnOwnerSaid(t *testing.T) {
	said := func(base Base) (all []any) {
		for _, note := range base.Annotations().Where(func(note *Annotation) bool { return note.On.Site == "a" }) {
			all = append(all, note.On, note.Text)
		}
		for _, state := range base.Decisions() {
			if state.Status == Active && state.Pairs[0].To.Site == "a" {
				all = append(all, state.Entry.ID)
			}
		}
		return append(all, slices.ContainsFunc(base.Flows(), func(flow Flow) bool { return flow.ID.Site == "a" }))
	}
	for seed := range uint64(300) {
		base := Base{}.Merge([]Entry{written(0, "a claim a"), written(1, "a note a"), written(2, "a link a a")}, "")
		want := said(base)
		for id, step := range randomSteps(rand.New(rand.NewPCG(seed, 3)), "a", "b") {
			base = base.Merge([]Entry{written(3+id, "b"+step[1:])}, "")
		}
		if got := said(base.Withdraw([]string{"0", "1"}, "b")); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v, not %v", seed, got, want)
		}
	}
}

func TestOpenRequestsAreBoundedForEachAskerAndOwner(t *testing.T) {
	var base Base
	add := func(id int, step string) (err error) {
		base, err = base.Add(written(id, step))
		return err
	}
	for id := range MaxOpenRequests {
		if err := add(id, "b ask a"); err != nil {
			t.Fatal(err)
		}
	}
	if err := add(100, "b ask a"); err == nil || !strings.Contains(err.Error(), "the limit") {
		t.Errorf("one more gave %v", err)
	}
	for id, step := range []string{"b ask c", "c ask a", "a answer 0", "b ask a"} {
		if err := add(200+id, step); err != nil {
			t.Errorf("%s: %v", step, err)
		}
	}
}
