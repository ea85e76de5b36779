package knowledge

import (
	"slices"
	"sync"
)

// shelf is the array and the index that a base shares with the bases that grew from it.
// Each of them sees only as many entries as it holds, so adding one copies nothing.
type shelf struct {
	mu        sync.RWMutex
	entries   []Entry
	positions map[string]int
}

// Indexed returns the same base, in which finding an id takes constant time. Only a decoded or literal base needs it.
func (b Base) Indexed() Base {
	if len(b.Entries) == 0 {
		return Base{}
	}
	return Base{Entries: b.Entries, shelf: newShelf(b.Entries)}
}

func newShelf(entries []Entry) *shelf {
	s := &shelf{entries: slices.Clip(entries), positions: make(map[string]int, len(entries))}
	for i := range entries {
		s.positions[entries[i].ID] = i
	}
	return s
}

// position returns where the entry with an id stands, or -1.
func (b Base) position(id string) int {
	if b.shelf == nil {
		return slices.IndexFunc(b.Entries, func(e Entry) bool { return e.ID == id })
	}
	b.shelf.mu.RLock()
	defer b.shelf.mu.RUnlock()
	if at, found := b.shelf.positions[id]; found && at < len(b.Entries) {
		return at
	}
	return -1
}

// grown returns the base with one more entry. A base that has grown before gets a shelf of its own.
func (b Base) grown(entry Entry) Base {
	s := b.shelf
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	if s == nil || len(s.entries) != len(b.Entries) {
		s = newShelf(b.Entries)
	}
	s.positions[entry.ID] = len(s.entries)
	s.entries = append(s.entries, entry)
	return Base{Entries: slices.Clip(s.entries), shelf: s}
}

// Merge returns the base with those of the entries that it lacks and does not refuse, in their order.
func (b Base) Merge(entries []Entry) Base {
	for _, entry := range entries {
		if next, err := b.Add(entry); err == nil {
			b = next
		}
	}
	return b
}

// Lacking returns those of the entries that the base does not hold.
func (b Base) Lacking(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return b.Has(e.ID) })
}
