package knowledge

import "slices"

// Ruling is a decision as it stands now, with its columns under their present names.
type Ruling struct {
	Decision
	Standing Standing
	// Entry made it, and Reviews acted on it, oldest first.
	Entry   *Entry
	Reviews []*Entry

	since int // the position of the entry that last changed its standing
}

// Rulings lists every proposal and decision, oldest first. Of those on one join, the last to take effect is active.
func (b Book) Rulings() []Ruling {
	var rulings []Ruling
	byID := map[string]int{}
	for position := range b.Entries {
		switch entry := &b.Entries[position]; {
		case entry.Decision != nil:
			ruling := Ruling{Decision: *entry.Decision, Standing: entry.Decision.firstStanding(), Entry: entry, since: position}
			ruling.Pairs = slices.Clone(ruling.Pairs)
			byID[entry.ID], rulings = len(rulings), append(rulings, ruling)
		case entry.Review != nil:
			if i, found := byID[entry.Review.Of]; found {
				rulings[i].review(entry, position)
			}
		case entry.Rename != nil:
			for i := range rulings {
				rulings[i].follow(entry.Rename)
			}
		}
	}
	supersede(rulings)
	return rulings
}

func (r *Ruling) review(entry *Entry, position int) {
	if next, applies := r.Standing.after(entry.Review.Action); applies {
		r.Standing, r.since, r.Reviews = next, position, append(r.Reviews, entry)
	}
}

func (r *Ruling) follow(rename *Rename) {
	for i, pair := range r.Pairs {
		r.Pairs[i] = JoinPair{rename.Follow(pair.From), rename.Follow(pair.To)}
	}
}

func supersede(rulings []Ruling) {
	latest := map[string]*Ruling{}
	for i := range rulings {
		ruling := &rulings[i]
		if ruling.Standing != Active {
			continue
		}
		subject := ruling.Subject()
		if rival := latest[subject]; rival != nil {
			if rival.since > ruling.since {
				ruling.Standing = Superseded
				continue
			}
			rival.Standing = Superseded
		}
		latest[subject] = ruling
	}
}
