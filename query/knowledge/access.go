package knowledge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits on requests for access. Only an owner's answer closes a request, so together they bound what one caller can add.
const (
	MaxNeeds        = 500 // tables and columns in one request
	MaxOpenRequests = 50  // of one person, to one site
)

// Request asks one site for access to some of its tables and columns.
type Request struct {
	Needs  []Place `msgpack:"Needs"`
	Reason string  `msgpack:"Reason"`
}

// Owner is the site that is asked.
func (r *Request) Owner() string { return r.Needs[0].Site }

// Check returns the reason why a request cannot be entered.
func (r *Request) Check() error {
	switch {
	case len(r.Needs) == 0 || len(r.Needs) > MaxNeeds:
		return fmt.Errorf("a request names from 1 to %d tables and columns of a site, not %d", MaxNeeds, len(r.Needs))
	case slices.ContainsFunc(r.Needs, func(need Place) bool { return need.Site != r.Owner() }):
		return errors.New("a request goes to one site")
	case strings.TrimSpace(r.Reason) == "":
		return errors.New("give a reason, so that the owner can decide")
	case len(r.Reason) > MaxReasonBytes:
		return fmt.Errorf("the reason has %d bytes, over the limit of %d", len(r.Reason), MaxReasonBytes)
	}
	return nil
}

// Answer is the owner's word on the request that the entry Of made. It changes no permission.
type Answer struct {
	Of       string `msgpack:"Of"`
	Approved bool   `msgpack:"Approved"`
	Text     string `msgpack:"Text,omitempty"`
}

// Check returns the reason why an answer cannot be entered.
func (a *Answer) Check() error {
	if len(a.Text) > MaxReasonBytes {
		return fmt.Errorf("the answer has %d bytes, over the limit of %d", len(a.Text), MaxReasonBytes)
	}
	return nil
}

func (a *Answer) checkApplies(b Base, site string) error {
	at := b.position(a.Of)
	if at < 0 || b.Entries[at].Request == nil {
		return fmt.Errorf("there is no request for access %q", a.Of)
	}
	if owner := b.Entries[at].Request.Owner(); owner != site {
		return fmt.Errorf("cannot answer %s: that is for the curators of the site %s", a.Of, owner)
	}
	return nil
}

// RequestState is a request with its needs under their present names.
type RequestState struct {
	Request
	// Entry made it. Answer is the owner's latest, or nil.
	Entry, Answer *Entry
}

// Requests lists every request for access, oldest first.
func (b Base) Requests() (all []*RequestState) {
	byID := map[string]*RequestState{}
	for _, entry := range b.inOrder(func(e *Entry) bool { return e.Request != nil || e.Answer != nil || e.Rename != nil }) {
		switch {
		case entry.Request != nil:
			state := &RequestState{Request: Request{slices.Clone(entry.Request.Needs), entry.Request.Reason}, Entry: entry}
			all, byID[entry.ID] = append(all, state), state
		case entry.Answer != nil:
			if state := byID[entry.Answer.Of]; state != nil && state.Owner() == entry.Site {
				state.Answer = entry
			}
		case entry.Rename.From.Site == entry.Rename.To.Site: // a request stays with the site that was asked
			for _, state := range all {
				for i, need := range state.Needs {
					state.Needs[i] = entry.Rename.Follow(need)
				}
			}
		}
	}
	return all
}

// OpenTwin returns the unanswered request in which an entry's author has asked the same, or nil.
// Without one, it refuses a request that would pass the author's limit.
func (b Base) OpenTwin(entry *Entry) (*RequestState, error) {
	open, asked := 0, entry.Request
	for _, state := range b.Requests() {
		if state.Answer != nil || state.Entry.Author != entry.Author || state.Entry.Site != entry.Site || state.Owner() != asked.Owner() {
			continue
		}
		if open++; state.Reason == asked.Reason && slices.Equal(state.Needs, asked.Needs) {
			return state, nil
		}
	}
	if open >= MaxOpenRequests {
		return nil, fmt.Errorf("%s has %d unanswered requests to the site %s, which is the limit: wait for an answer", entry.Author, open, asked.Owner())
	}
	return nil, nil
}

// checkRequest holds the limit against simultaneous requests too.
func (b Base) checkRequest(entry *Entry) error {
	twin, err := b.OpenTwin(entry)
	if twin != nil {
		return fmt.Errorf("the same request is already open, as %s", twin.Entry.ID)
	}
	return err
}
