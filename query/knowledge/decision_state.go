package knowledge

import "slices"

// DecisionState is a decision as it stands now, with its columns under their present names.
type DecisionState struct {
	Decision
	Status Status
	// Entry made it, and Reviews acted on it, oldest first.
	Entry   *Entry
	Reviews []*Entry

	since int // the position of the entry that last changed its status
}

// Decisions lists every proposal and decision, oldest first. Of those on one join, the last to take effect is active.
func (b Base) Decisions() []DecisionState {
	var states []DecisionState
	byID := map[string]int{}
	for position := range b.Entries {
		switch entry := &b.Entries[position]; {
		case entry.Decision != nil:
			state := DecisionState{Decision: *entry.Decision, Status: entry.Decision.firstStatus(), Entry: entry, since: position}
			state.Pairs = slices.Clone(state.Pairs)
			byID[entry.ID], states = len(states), append(states, state)
		case entry.Review != nil:
			if i, found := byID[entry.Review.Of]; found {
				states[i].review(entry, position)
			}
		case entry.Rename != nil:
			for i := range states {
				states[i].follow(entry.Rename)
			}
		}
	}
	supersede(states)
	return states
}

func (r *DecisionState) review(entry *Entry, position int) {
	if next, applies := r.Status.after(entry.Review.Action); applies {
		r.Status, r.since, r.Reviews = next, position, append(r.Reviews, entry)
	}
}

func (r *DecisionState) follow(rename *Rename) {
	for i, pair := range r.Pairs {
		r.Pairs[i] = JoinPair{rename.Follow(pair.From), rename.Follow(pair.To)}
	}
}

func supersede(states []DecisionState) {
	latest := map[string]*DecisionState{}
	for i := range states {
		state := &states[i]
		if state.Status != Active {
			continue
		}
		subject := state.Subject()
		if rival := latest[subject]; rival != nil {
			if rival.since > state.since {
				state.Status = Superseded
				continue
			}
			rival.Status = Superseded
		}
		latest[subject] = state
	}
}
