package knowledge

import (
	"errors"
	"fmt"
	"slices"
)

// Standing is where a proposal or a decision stands, on a join or on a note.
type Standing struct {
	Status Status
	// Entry made it. Reviews acted on it or made an equal one, oldest first.
	Entry   *Entry
	Reviews []*Entry
	// Owners are the sites that now decide on it. Without any, every curator does.
	Owners []string

	agreed []string // the sites whose curators have made or accepted it
}

// IsNamed reports whether an id is its own, or that of an equal one that became a part of it.
func (s *Standing) IsNamed(id string) bool {
	return s.Entry.ID == id || slices.ContainsFunc(s.Reviews, func(e *Entry) bool { return e.Review == nil && e.ID == id })
}

// Awaits lists the owners that have yet to accept an open proposal.
func (s *Standing) Awaits() []string {
	if s.Status != Proposed {
		return nil
	}
	return without(s.Owners, s.agreed...)
}

// agree records a curator's assent, and gives the proposal effect once every owner has given theirs.
func (s *Standing) agree(site string) {
	if s.agreed = append(s.agreed, site); len(s.Awaits()) == 0 && !excludes(s.Owners, site) {
		s.Status = Active
	}
}

// Check returns the reason why a curator of a site cannot take an action.
func (s *Standing) Check(action Action, site string) error {
	id := s.Entry.ID
	switch _, applies := s.Status.after(action); {
	case excludes(s.Owners, site):
		return fmt.Errorf("cannot %s %s: that is for the curators of %s", action, id, Sites(s.Owners))
	case action == Undo && s.Status == Active && s.Entry.Note != nil:
		return fmt.Errorf("cannot undo %s: it is now a part of the note, so change the note instead", id)
	case action == Accept && len(s.Awaits()) > 0 && !slices.Contains(s.Awaits(), site):
		return fmt.Errorf("this site has agreed to %s, which waits for %s", id, Sites(s.Awaits()))
	case applies:
		return nil
	case s.Status == Proposed && action == Undo:
		return errors.New(id + " is only proposed: reject it instead")
	case s.Status == Active:
		return fmt.Errorf("cannot %s %s: it has already taken effect", action, id)
	}
	return fmt.Errorf("cannot %s %s: it is already %s", action, id, s.Status)
}

// review applies an entry that Check allows.
func (s *Standing) review(entry *Entry) {
	if s.Reviews = append(s.Reviews, entry); entry.Review.Action == Accept {
		s.agree(entry.Site)
		return
	}
	s.Status, _ = s.Status.after(entry.Review.Action)
	s.agreed = nil
}

func (r *Review) check(b Base, site string) error {
	if at := b.position(r.Of); at >= 0 && b.Entries[at].Note != nil {
		if proposal := b.noteProposals().byID[r.Of]; proposal != nil {
			return proposal.Check(r.Action, site)
		}
	} else if state := b.decisions().byID[r.Of]; state != nil {
		return state.Standing.Check(r.Action, site)
	}
	return fmt.Errorf("there is no proposal or decision %q", r.Of)
}
