// Package knowledge holds what cannot be rebuilt from the sources: notes, decisions and views.
// It is pure: the log's entries go in, and what they add up to comes out.
package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// MaxEntries bounds a base, which every member holds in memory.
const MaxEntries = 1_000_000

// Base is a set of entries. They take effect in the order of their stamps, so merging two bases gives the same result
// either way round. A Base is never changed: a write makes a new one.
type Base struct {
	// Entries are in the order of their arrival.
	Entries []Entry `msgpack:"Entries"`
	// Clock is the latest stamp that the base has seen.
	Clock int64 `msgpack:"Clock,omitempty"`
	// Tombstones are sorted by id.
	Tombstones []Tombstone `msgpack:"Tombstones,omitempty"`

	index  *index
	claims claims
	digest uint64
}

// Tombstone keeps an entry from returning with a backup or another log.
type Tombstone struct {
	ID string `msgpack:"ID"`
	// Site withdrew the entry, and alone may bring it back. It is empty for a write that was refused.
	Site string `msgpack:"Site,omitempty"`
}

// Digest is equal for bases of the same entries and tombstones.
func (b Base) Digest() uint64 { return b.digest }

// The digest is a sum, so it does not depend on the order of arrival.
func (e *Entry) digest() uint64    { return xxh3.HashStringSeed(e.ID, uint64(e.Stamp)) }
func (t Tombstone) digest() uint64 { return xxh3.HashString(t.ID + "\x00" + t.Site) }

// Same reports, in constant time, whether two bases are equal.
func (b Base) Same(other Base) bool {
	return b.digest == other.digest && len(b.Entries) == len(other.Entries)
}

// Has reports whether the base holds an entry.
func (b Base) Has(id string) bool { return b.position(id) >= 0 }

// Add returns the base with a new write, which it stamps as the latest. If the write is refused, the base that it
// returns remembers that, since a copy of the write may still lie in a former leader's log.
func (b Base) Add(entry Entry) (Base, error) {
	if b.Has(entry.ID) {
		return b, nil
	}
	if err := cmp.Or(b.checkRoom(), entry.check()); err != nil {
		return b, err
	}
	if err := b.checkApplies(&entry); err != nil {
		if entry.Format >= EntryFormat {
			b = b.withTombstones([]string{entry.ID}, "")
		}
		return b, err
	}
	entry.stampAfter(b.Clock)
	return b.grown(entry), nil
}

func (b Base) checkRoom() error {
	if len(b.Entries)+len(b.Tombstones) >= MaxEntries {
		return fmt.Errorf("the federation holds %d notes and decisions, which is the limit", MaxEntries)
	}
	return nil
}

// checkApplies refuses a write that was made for another state than the present one.
func (b Base) checkApplies(entry *Entry) error {
	switch {
	case entry.Review != nil:
		return entry.Review.check(b, entry.Site)
	case entry.Request != nil:
		return b.checkRequest(entry)
	case entry.Answer != nil:
		return entry.Answer.checkApplies(b, entry.Site)
	case entry.Note != nil && entry.Note.Since != nil:
		return b.Annotations().CheckConflict(entry.Note)
	}
	return b.CheckRight(entry)
}

// Merge returns the union with entries that a site brings from elsewhere. They keep their stamps.
func (b Base) Merge(entries []Entry, site string) Base {
	for _, entry := range entries {
		if b.Has(entry.ID) || b.Bars(entry.ID, site) || b.checkRoom() != nil || entry.check() != nil {
			continue
		}
		if entry.Stamp == 0 {
			entry.stampAfter(b.Clock)
		}
		b = b.grown(entry)
	}
	return b
}

// Bars reports whether a tombstone keeps a site from bringing an entry back.
func (b Base) Bars(id, site string) bool {
	at, found := b.findTombstone(id)
	return found && (site == "" || b.Tombstones[at].Site != site)
}

// Lacking returns those of the entries that the base does not hold.
func (b Base) Lacking(entries []Entry) (lacking []Entry) {
	for _, entry := range entries {
		if !b.Has(entry.ID) {
			lacking = append(lacking, entry)
		}
	}
	return lacking
}

// Withdraw returns the base without some entries, which a site now keeps to itself. It cannot take out those
// that are only about another site's owned sources.
func (b Base) Withdraw(ids []string, site string) Base {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool {
		at := b.position(id)
		if at < 0 {
			return true
		}
		places := b.subject(&b.Entries[at]).Places()
		return len(b.Owners(places...)) > 0 && !slices.ContainsFunc(places, func(place Place) bool { return place.Site == site })
	})
	if len(ids) == 0 {
		return b
	}
	b.Entries = slices.DeleteFunc(slices.Clone(b.Entries), func(entry Entry) bool {
		_, withdrawn := slices.BinarySearch(ids, entry.ID)
		return withdrawn
	})
	return b.withTombstones(ids, site).Indexed()
}

func (b Base) findTombstone(id string) (int, bool) {
	return slices.BinarySearchFunc(b.Tombstones, id, func(t Tombstone, id string) int { return strings.Compare(t.ID, id) })
}

func (b Base) withTombstones(ids []string, site string) Base {
	all := slices.Clone(b.Tombstones)
	for _, id := range ids {
		if _, found := b.findTombstone(id); !found {
			all = append(all, Tombstone{id, site})
			b.digest += Tombstone{id, site}.digest()
		}
	}
	slices.SortFunc(all, func(x, y Tombstone) int { return strings.Compare(x.ID, y.ID) })
	b.Tombstones = all
	return b
}

// subject returns the entry that says what another is about: itself, or the one that it reviews or answers.
func (b Base) subject(entry *Entry) *Entry {
	at := -1
	if entry.Review != nil {
		at = b.position(entry.Review.Of)
	} else if entry.Answer != nil {
		at = b.position(entry.Answer.Of)
	}
	if at < 0 {
		return entry
	}
	return &b.Entries[at]
}

// inOrder lists some of the entries as they take effect.
func (b Base) inOrder(wanted func(*Entry) bool) (ordered []*Entry) {
	for i := range b.Entries {
		if wanted(&b.Entries[i]) && !b.IsVoid(&b.Entries[i]) {
			ordered = append(ordered, &b.Entries[i])
		}
	}
	slices.SortFunc(ordered, compareStamps)
	return ordered
}

func compareStamps(a, b *Entry) int {
	return cmp.Or(cmp.Compare(a.Stamp, b.Stamp), strings.Compare(a.ID, b.ID))
}

func anyEntry(*Entry) bool { return true }

func notANote(entry *Entry) bool { return entry.Note == nil }
