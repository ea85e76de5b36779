package knowledge

import (
	"fmt"
	"slices"
)

// NoteProposal is a change of a note that had to wait for an owner.
type NoteProposal struct {
	Standing
	// Note is the change, under its target's present name.
	Note Note
}

// Gist is equal for notes that make the same change.
func (n *Note) Gist() string {
	return fmt.Sprintf("%q%q%q%q%q%q%v", n.Target().key(), n.Text, n.Owner, n.Tags, n.Fields, n.DropTags, [...]bool{n.DropAll, n.DropText, n.DropOwner})
}

// noteProposals adds up the notes that wait, and their reviews.
type noteProposals struct {
	claims claims
	all    []*NoteProposal
	byID   map[string]*NoteProposal
	byGist map[string]*NoteProposal // the latest
}

func newNoteProposals(c claims) *noteProposals {
	return &noteProposals{claims: c, byID: map[string]*NoteProposal{}, byGist: map[string]*NoteProposal{}}
}

func (b Base) noteProposals() *noteProposals {
	p := newNoteProposals(b.claims)
	if len(b.claims) == 0 {
		return p
	}
	for _, entry := range b.inOrder(func(e *Entry) bool { return e.Note == nil || b.claims.proposes(e) }) {
		p.take(entry)
	}
	for _, proposal := range p.all {
		p.judge(proposal, present)
	}
	return p
}

// NoteProposals lists every change of a note that waits or has waited for an owner, oldest first.
func (b Base) NoteProposals() []*NoteProposal { return b.noteProposals().all }

func (p *noteProposals) judge(proposal *NoteProposal, when *Entry) {
	proposal.Owners = p.claims.owners(when, proposal.Note.places()...)
}

// take is given the entries in order, and returns the note that takes effect with this one, if any.
func (p *noteProposals) take(entry *Entry) *Entry {
	var proposal *NoteProposal
	switch {
	case entry.Note != nil && !p.claims.proposes(entry):
		return entry
	case entry.Note != nil:
		proposal = p.propose(entry)
	case entry.Review != nil && p.byID[entry.Review.Of] != nil:
		proposal = p.byID[entry.Review.Of]
		if p.judge(proposal, entry); proposal.Check(entry.Review.Action, entry.Site) != nil {
			return nil
		}
		proposal.review(entry)
	case entry.Rename != nil:
		p.follow(entry.Rename)
	}
	if proposal == nil || proposal.Status != Active {
		return nil
	}
	// It keeps its author, and takes its place among the note's changes when it is accepted.
	accepted := *proposal.Entry
	accepted.Note, accepted.Stamp = new(proposal.Note), entry.Stamp
	return &accepted
}

// propose makes a note a part of an equal one that is open, if there is one.
func (p *noteProposals) propose(entry *Entry) *NoteProposal {
	gist := entry.Note.Gist()
	proposal := p.byGist[gist]
	if proposal != nil && proposal.Status == Proposed {
		proposal.Reviews = append(proposal.Reviews, entry)
	} else {
		proposal = &NoteProposal{Standing{Status: Proposed, Entry: entry}, *entry.Note}
		p.all, p.byGist[gist] = append(p.all, proposal), proposal
	}
	p.byID[entry.ID] = proposal
	p.judge(proposal, entry)
	proposal.agree(entry.Site)
	return proposal
}

func (p *noteProposals) follow(rename *Rename) {
	for _, proposal := range p.all {
		note := &proposal.Note
		if !slices.ContainsFunc(note.places(), func(place Place) bool { return rename.Follow(place) != place }) {
			continue
		}
		delete(p.byGist, note.Gist())
		if note.On = rename.Follow(note.On); note.To != nil {
			note.To = new(rename.Follow(*note.To))
		}
		p.byGist[note.Gist()] = proposal
	}
}
