package sketch

import "aurum/profile/internal/hashset"

// Sizes of a cache, in slots.
const (
	firstSeenSlots = 1 << 6
	freeSeenSlots  = 1 << 10 // allowed when the budget is spent
	maxSeenSlots   = 1 << 18
)

// class is how a cell counts.
type class uint64

const (
	unseen class = iota
	present
	absent
	undecided // NA
	classMask = 3
)

// seen remembers the class of recent cells by their raw hashes, so that a repeated cell is not normalised again.
// Forgetting a cell costs time, and changes no result.
type seen struct {
	slots  []uint64 // a hash, with the class in its lowest bits
	stores int
}

func (s *seen) slot(hash uint64) *uint64 { return &s.slots[hash>>32&uint64(len(s.slots)-1)] }

// find may be called once expect has been.
func (s *seen) find(hash uint64) class {
	if slot := *s.slot(hash); slot^hash <= classMask {
		return class(slot & classMask)
	}
	return unseen
}

func (s *seen) store(hash uint64, c class) {
	*s.slot(hash) = hash&^classMask | uint64(c)
	s.stores++
}

// expect grows a crowded cache, and loads the slots of hashes in a loop whose cache misses overlap.
// The result only keeps the compiler from dropping the loads.
func (s *seen) expect(hashes []uint64, space *hashset.Space) (loaded uint64) {
	if s.stores >= len(s.slots) {
		s.grow(space)
	}
	if len(s.slots) > freeSeenSlots {
		for _, hash := range hashes {
			loaded += *s.slot(hash)
		}
	}
	return loaded
}

func (s *seen) grow(space *hashset.Space) {
	old := s.slots
	size := max(4*len(old), firstSeenSlots)
	if size > maxSeenSlots || size > freeSeenSlots && !space.Take(size-len(old)) {
		s.stores = 0
		return
	}
	s.slots = make([]uint64, size)
	for _, slot := range old {
		if slot != 0 {
			*s.slot(slot) = slot
		}
	}
}
