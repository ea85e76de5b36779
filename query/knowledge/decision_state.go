package knowledge

import "slices"

// DecisionState is a decision as it stands now, with its columns under their present names.
type DecisionState struct {
	Decision
	Standing

	since int // the position of the entry that last changed or renewed its status
}

// decisions adds up proposals, decisions and reviews.
type decisions struct {
	claims    claims
	all       []*DecisionState
	byID      map[string]*DecisionState
	bySubject map[string][]*DecisionState
}

func (b Base) decisions() *decisions {
	d := &decisions{claims: b.claims, byID: map[string]*DecisionState{}, bySubject: map[string][]*DecisionState{}}
	for position, entry := range b.inOrder(notANote) {
		switch {
		case entry.Decision != nil:
			d.decide(entry, position)
		case entry.Review != nil:
			d.review(entry, position)
		case entry.Rename != nil:
			d.follow(entry.Rename)
		}
	}
	for _, state := range d.all {
		d.judge(state, present)
	}
	return d
}

func (d *decisions) judge(state *DecisionState, when *Entry) {
	state.Owners = d.claims.owners(when, state.Pairs[0].From, state.Pairs[0].To)
}

// Decisions lists every proposal and decision, oldest first. Of those on one join, the last to take effect is active.
func (b Base) Decisions() []DecisionState {
	d := b.decisions()
	for _, rivals := range d.bySubject {
		winner := inEffect(rivals)
		for _, state := range rivals {
			if state.Status == Active && state != winner {
				state.Status = Superseded
			}
		}
	}
	var states []DecisionState
	for _, state := range d.all {
		states = append(states, *state)
	}
	return states
}

func inEffect(rivals []*DecisionState) (winner *DecisionState) {
	for _, state := range rivals {
		if state.Status == Active && (winner == nil || state.since > winner.since) {
			winner = state
		}
	}
	return winner
}

// decide makes a decision a part of an equal one that is in effect or open, if there is one.
func (d *decisions) decide(entry *Entry, position int) {
	subject := entry.Decision.Subject()
	twin := inEffect(d.bySubject[subject])
	if twin == nil || !twin.agrees(entry.Decision) {
		twin = nil
		for _, state := range d.bySubject[subject] {
			if state.Status == Proposed && state.agrees(entry.Decision) {
				twin = state
			}
		}
	}
	state := twin
	if twin != nil && entry.Format >= EntryFormat {
		twin.Reviews = append(twin.Reviews, entry)
	} else {
		state = &DecisionState{Decision: *entry.Decision, Standing: Standing{Status: Proposed, Entry: entry}, since: position}
		state.Pairs = slices.Clone(state.Pairs)
		d.all, d.bySubject[subject] = append(d.all, state), append(d.bySubject[subject], state)
	}
	if d.byID[entry.ID] = state; !entry.Decision.Proposed {
		d.judge(state, entry)
		state.agree(entry.Site)
		state.since = position
	}
}

// review acts on a decision and on the equal ones of its status, so that no twin comes to light after an undo.
func (d *decisions) review(entry *Entry, position int) {
	named := d.byID[entry.Review.Of]
	if named == nil {
		return
	}
	if d.judge(named, entry); named.Standing.Check(entry.Review.Action, entry.Site) != nil {
		return
	}
	before := named.Status
	for _, state := range d.bySubject[named.Subject()] {
		twin := entry.Format >= EntryFormat && before != Rejected && state.Status == before && state.agrees(&named.Decision)
		if state == named || twin {
			state.Owners, state.since = named.Owners, position
			state.review(entry)
		}
	}
}

func (d *decisions) follow(rename *Rename) {
	for _, state := range d.all {
		if first := state.Pairs[0]; first.From.TableID() != rename.From.TableID() && first.To.TableID() != rename.From.TableID() {
			continue
		}
		before := state.Subject()
		for i, pair := range state.Pairs {
			state.Pairs[i] = JoinPair{rename.Follow(pair.From), rename.Follow(pair.To), pair.Forms}
		}
		d.bySubject[before] = slices.DeleteFunc(d.bySubject[before], func(other *DecisionState) bool { return other == state })
		d.bySubject[state.Subject()] = append(d.bySubject[state.Subject()], state)
	}
}
