package knowledge

import (
	"slices"
	"sync"
	"sync/atomic"
)

// index finds entries by id. A base shares it, and its array, with the bases that grew from it.
// Each of them sees only as many entries as it holds, so adding one copies nothing.
type index struct {
	mu        sync.RWMutex
	entries   []Entry
	positions map[string]int
	summed    atomic.Pointer[summed]
}

// Indexed completes a base that was decoded, or written as a literal.
func (b Base) Indexed() Base {
	b.Clock, b.index, b.claims, b.digest = max(b.Clock, StampInOrder(b.Entries)), nil, nil, 0
	if len(b.Entries) > 0 {
		b.index = newIndex(b.Entries)
	}
	for i := range b.Entries {
		if b.digest += b.Entries[i].digest(); b.Entries[i].Claim != nil {
			b.claims = b.claims.with(b.Entries[i])
		}
	}
	for _, tombstone := range b.Tombstones {
		b.digest += tombstone.digest()
	}
	return b
}

func newIndex(entries []Entry) *index {
	x := &index{entries: slices.Clip(entries), positions: make(map[string]int, len(entries))}
	for i := range entries {
		x.positions[entries[i].ID] = i
	}
	return x
}

// position returns where the entry with an id stands, or -1.
func (b Base) position(id string) int {
	if b.index == nil {
		return -1
	}
	b.index.mu.RLock()
	defer b.index.mu.RUnlock()
	if at, found := b.index.positions[id]; found && at < len(b.Entries) {
		return at
	}
	return -1
}

// grown returns the base with one more entry. A base that has grown before gets an index of its own.
func (b Base) grown(entry Entry) Base {
	x := b.index
	if x != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
	}
	if x == nil || len(x.entries) != len(b.Entries) {
		x = newIndex(b.Entries)
	}
	x.positions[entry.ID] = len(x.entries)
	x.entries = append(x.entries, entry)
	b.Entries, b.index = slices.Clip(x.entries), x
	b.Clock = max(b.Clock, entry.Stamp)
	if b.digest += entry.digest(); entry.Claim != nil {
		b.claims = b.claims.with(entry)
	}
	if at, found := b.findTombstone(entry.ID); found {
		b.digest -= b.Tombstones[at].digest()
		b.Tombstones = slices.Concat(b.Tombstones[:at], b.Tombstones[at+1:])
	}
	return b
}
