// Package knowledge holds what cannot be rebuilt from the sources: notes, decisions and views.
// It is pure: the log's entries go in, and what they add up to comes out.
package knowledge

import (
	"errors"
	"fmt"
)

// MaxEntries bounds a base, which every member holds in memory.
const MaxEntries = 1_000_000

// Entry is one write. Exactly one of its pointers is set.
type Entry struct {
	// ID is unique, so an entry that is proposed twice, or restored, counts once.
	ID string `msgpack:"ID"`
	// Author wrote it through the agent of Site, at Time, in Unix milliseconds.
	Author string `msgpack:"Author"`
	Site   string `msgpack:"Site"`
	Time   int64  `msgpack:"Time"`

	Note     *Note       `msgpack:"Note,omitempty"`
	Exact    *Exact      `msgpack:"Exact,omitempty"`
	Decision *Decision   `msgpack:"Decision,omitempty"`
	Review   *Review     `msgpack:"Review,omitempty"`
	Rename   *Rename     `msgpack:"Rename,omitempty"`
	View     *ViewRecord `msgpack:"View,omitempty"`
}

// Base is every entry, in the log's order. A Base is never changed: an entry makes a new one.
type Base struct {
	Entries []Entry `msgpack:"Entries"`
	shelf   *shelf
}

// Same reports, in constant time, whether two bases are known to be equal.
func (b Base) Same(other Base) bool {
	return b.shelf == other.shelf && len(b.Entries) == len(other.Entries)
}

// Has reports whether the base holds an entry.
func (b Base) Has(id string) bool { return b.position(id) >= 0 }

// Add returns the base with an entry, or the reason why the entry is refused.
func (b Base) Add(entry Entry) (Base, error) {
	if b.Has(entry.ID) {
		return b, nil
	}
	if len(b.Entries) >= MaxEntries {
		return b, fmt.Errorf("the federation holds %d notes and decisions, which is the limit", MaxEntries)
	}
	if err := b.check(entry); err != nil {
		return b, err
	}
	return b.grown(entry), nil
}

func (b Base) check(entry Entry) error {
	switch {
	case entry.ID == "":
		return errors.New("an entry has no id")
	case entry.Exact != nil:
		return entry.Exact.check()
	case entry.Note != nil:
		return entry.Note.Check()
	case entry.Decision != nil:
		return entry.Decision.Check()
	case entry.Review != nil:
		return entry.Review.check(b)
	case entry.Rename != nil:
		return nil
	case entry.View != nil:
		return b.Views().CheckChange(entry.View)
	default:
		return errors.New("an entry is of an unknown kind, which needs a newer version of Aurum")
	}
}
