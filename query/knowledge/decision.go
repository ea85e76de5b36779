package knowledge

import (
	"fmt"
	"slices"
	"strings"

	"aurum/profile/form"
)

// Limits on a decision.
const (
	MaxJoinPairs   = 32   // pairs of columns in one join
	MaxReasonBytes = 4096 // of its reason
)

// JoinPair is a column that refers to a key, and the key.
type JoinPair struct {
	From Place `msgpack:"From"`
	To   Place `msgpack:"To"`
	// Forms reduce the two sides. Without any, a link keeps those that were found.
	Forms form.Pair `msgpack:"Forms,omitempty" json:",omitzero"`
}

// Decision says that a join is true, or that it is false.
type Decision struct {
	// Pairs has several items for a composite key.
	Pairs  []JoinPair `msgpack:"Pairs"`
	Unlink bool       `msgpack:"Unlink"`
	// Proposed makes it wait for a curator.
	Proposed bool   `msgpack:"Proposed"`
	Reason   string `msgpack:"Reason"`
}

// Check returns the reason why a decision cannot be entered.
func (d *Decision) Check() error {
	if len(d.Pairs) == 0 || len(d.Pairs) > MaxJoinPairs {
		return fmt.Errorf("a join has from 1 to %d pairs of columns, not %d", MaxJoinPairs, len(d.Pairs))
	}
	if len(d.Reason) > MaxReasonBytes {
		return fmt.Errorf("the reason has %d bytes, over the limit of %d", len(d.Reason), MaxReasonBytes)
	}
	for i, pair := range d.Pairs {
		// A column may stand for two, each under its own form.
		repeats := func(other JoinPair) bool {
			from, to := other.From == pair.From, other.To == pair.To
			return from && to || !d.Unlink && (from && other.Forms.Child == pair.Forms.Child || to && other.Forms.Key == pair.Forms.Key)
		}
		switch {
		case slices.ContainsFunc([]form.Form{pair.Forms.Child, pair.Forms.Key}, func(f form.Form) bool { return f != "" && !f.Valid() }):
			return fmt.Errorf("pair %d of the join has a form that cannot be read", i+1)
		case pair.From.Column == "" || pair.To.Column == "":
			return fmt.Errorf("pair %d of the join does not name two columns", i+1)
		case pair.From == pair.To:
			return fmt.Errorf("%s cannot be joined to itself", pair.From.ColumnID())
		case pair.From.TableID() != d.Pairs[0].From.TableID() || pair.To.TableID() != d.Pairs[0].To.TableID():
			return fmt.Errorf("pair %d of the join does not lead from %s to %s, as the first does", i+1, d.Pairs[0].From.TableID(), d.Pairs[0].To.TableID())
		case slices.ContainsFunc(d.Pairs[:i], repeats):
			return fmt.Errorf("pair %d of the join repeats a column", i+1)
		}
	}
	return nil
}

func (d *Decision) places() (places []Place) {
	for _, pair := range d.Pairs {
		places = append(places, pair.From, pair.To)
	}
	return places
}

// Subject is equal for decisions on the same join, whatever its direction and the order of its pairs.
func (d *Decision) Subject() string {
	pairs := make([]string, len(d.Pairs))
	for i, pair := range d.Pairs {
		from, to := fmt.Sprintf("%q", pair.From), fmt.Sprintf("%q", pair.To)
		pairs[i] = min(from, to) + max(from, to)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "")
}

// agrees reports whether a decision on the same subject says the same.
func (d *Decision) agrees(other *Decision) bool {
	return d.Unlink == other.Unlink && (d.Unlink || !slices.ContainsFunc(other.Pairs, func(pair JoinPair) bool { return !slices.Contains(d.Pairs, pair) }))
}

// Action is what a curator does to a proposal or a decision.
type Action string

// The actions. Undo ends a decision, or opens a rejected proposal again.
const (
	Accept Action = "accept"
	Reject Action = "reject"
	Undo   Action = "undo"
)

// Review acts on the decision, or the proposed note, that the entry Of made.
type Review struct {
	Of     string `msgpack:"Of"`
	Action Action `msgpack:"Action"`
}

// Status is where a decision stands.
type Status string

// The statuses. A superseded decision is active again once the later ones on its join are undone.
const (
	Proposed   Status = "proposed"
	Active     Status = "active"
	Superseded Status = "superseded"
	Rejected   Status = "rejected"
	Undone     Status = "undone"
)

// after returns the status that an action leads to, or this one and false if the action does not apply.
func (s Status) after(action Action) (Status, bool) {
	switch {
	case s == Proposed && action == Accept:
		return Active, true
	case s == Proposed && action == Reject:
		return Rejected, true
	case (s == Active || s == Superseded) && action == Undo:
		return Undone, true
	case s == Rejected && action == Undo:
		return Proposed, true
	}
	return s, false
}
