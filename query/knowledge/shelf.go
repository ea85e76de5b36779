package knowledge

import (
	"slices"
	"sync"
)

// shelf is the array and the index that a book shares with the books that grew from it.
// Each of them sees only as many entries as it holds, so adding one copies nothing.
type shelf struct {
	mu        sync.RWMutex
	entries   []Entry
	positions map[string]int
}

// Indexed returns the same book, in which finding an id takes constant time. Only a decoded or literal book needs it.
func (b Book) Indexed() Book {
	if len(b.Entries) == 0 {
		return Book{}
	}
	return Book{Entries: b.Entries, shelf: newShelf(b.Entries)}
}

func newShelf(entries []Entry) *shelf {
	s := &shelf{entries: slices.Clip(entries), positions: make(map[string]int, len(entries))}
	for i := range entries {
		s.positions[entries[i].ID] = i
	}
	return s
}

// position returns where the entry with an id stands, or -1.
func (b Book) position(id string) int {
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

// grown returns the book with one more entry. A book that has grown before gets a shelf of its own.
func (b Book) grown(entry Entry) Book {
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
	return Book{Entries: slices.Clip(s.entries), shelf: s}
}

// Merge returns the book with those of the entries that it lacks and does not refuse, in their order.
func (b Book) Merge(entries []Entry) Book {
	for _, entry := range entries {
		if next, err := b.Add(entry); err == nil {
			b = next
		}
	}
	return b
}

// Lacking returns those of the entries that the book does not hold.
func (b Book) Lacking(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return b.Has(e.ID) })
}
