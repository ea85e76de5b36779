package knowledge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func joinOf(names ...string) *Decision {
	place := func(name string) Place {
		table, column, _ := strings.Cut(name, ":")
		return Place{Site: "s", Source: "db", Table: table, Column: column}
	}
	decision := &Decision{}
	for pair := range slices.Chunk(names, 2) {
		decision.Pairs = append(decision.Pairs, JoinPair{From: place(pair[0]), To: place(pair[1])})
	}
	return decision
}

func TestBadDecisionsAreRefused(t *testing.T) {
	wordy := joinOf("a:x", "b:x")
	wordy.Reason = strings.Repeat("x", MaxReasonBytes+1)
	for want, entry := range map[string]Entry{
		"from 1 to":        {Decision: joinOf()},
		"over the limit":   {Decision: wordy},
		"two columns":      {Decision: joinOf("a", "b:x")},
		"to itself":        {Decision: joinOf("a:x", "a:x")},
		"does not lead":    {Decision: joinOf("a:x", "b:x", "b:y", "a:y")},
		"repeats a column": {Decision: joinOf("a:x", "b:x", "a:x", "b:y")},
		"no proposal":      {Review: &Review{Of: "absent", Action: Accept}},
	} {
		entry.ID = "id"
		if _, err := (Base{}).Add(entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDecisionsFollowLaterRenamesOnly(t *testing.T) {
	rename := func(from, to string) *Rename { pair := joinOf(from, to).Pairs[0]; return &Rename{pair.From, pair.To} }
	base := Base{Entries: []Entry{
		{ID: "1", Decision: joinOf("a:x", "b:x")},
		{ID: "2", Rename: rename("a", "c")},
		{ID: "3", Rename: rename("c:x", "c:y")},
		{ID: "4", Decision: joinOf("a:x", "b:x")},
	}}
	for range 2 { // the first reading must leave the base as it was
		got := base.Decisions()
		if !slices.Equal(got[0].Pairs, joinOf("c:y", "b:x").Pairs) || !slices.Equal(got[1].Pairs, base.Entries[0].Decision.Pairs) || got[0].Status != Active {
			t.Fatalf("%+v", got)
		}
	}
}

// The model keeps one stack of the decisions on a join, whose top is active.
func TestDecisionsOfTheFirstFormatAgreeWithAStack(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var base Base
		var stack []string
		closed := map[string]Status{}
		for step := range 30 {
			entry, allowed := Entry{ID: fmt.Sprint(step)}, true
			of, action := fmt.Sprint(random.IntN(step+1)), []Action{Accept, Reject, Undo, ""}[random.IntN(4)]
			entry.Review = &Review{Of: of, Action: action}
			switch {
			case action == "":
				entry.Review, entry.Decision = nil, []*Decision{joinOf("a:x", "b:x", "a:y", "b:y"), joinOf("b:y", "a:y", "b:x", "a:x")}[random.IntN(2)]
				if entry.Decision.Proposed = random.IntN(2) == 0; entry.Decision.Proposed {
					closed[entry.ID] = Proposed
				} else {
					stack = append(stack, entry.ID)
				}
			case action == Accept && closed[of] == Proposed:
				stack, closed[of] = append(stack, of), ""
			case action == Reject && closed[of] == Proposed:
				closed[of] = Rejected
			case action == Undo && closed[of] == Rejected:
				closed[of] = Proposed
			case action == Undo && slices.Contains(stack, of):
				stack, closed[of] = slices.DeleteFunc(stack, func(id string) bool { return id == of }), Undone
			default:
				allowed = false
			}
			var err error
			if base, err = base.Add(entry); (err == nil) != allowed {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
		for _, state := range base.Decisions() {
			want := closed[state.Entry.ID]
			if at := slices.Index(stack, state.Entry.ID); at >= 0 {
				want = map[bool]Status{true: Active, false: Superseded}[at == len(stack)-1]
			}
			if state.Status != want {
				t.Fatalf("seed %d: %s is %s, not %s", seed, state.Entry.ID, state.Status, want)
			}
		}
	}
}
