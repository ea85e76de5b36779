package sketch

import "aurum/profile/internal/hashset"

// Sizes of a cache, in slots.
const (
	bucketSlots    = 4
	firstSeenSlots = 1 << 6
	freeSeenSlots  = 1 << 10 // allowed when the budget is spent
	nearSeenSlots  = 1 << 14 // stay close to the processor
	maxSeenSlots   = 1 << 18
	maxTextSlots   = 1 << 20 // forgetting a text costs the most, as its words are read again
)

// strideHashes is how many hashes are made before any is looked up: one for each bit of a word.
const strideHashes = 64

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
	loaded uint64 // only keeps the compiler from dropping loads
}

func (s *seen) place(hash uint64) uint64 { return hash >> 32 & uint64(len(s.slots)-bucketSlots) }

// bucket returns the slots that may hold a hash, latest first. They share a cache line.
func (s *seen) bucket(hash uint64) *[bucketSlots]uint64 {
	at := s.place(hash)
	return (*[bucketSlots]uint64)(s.slots[at : at+bucketSlots])
}

// match is a class if the bucket holds the hash, since only that slot cancels down, and otherwise a greater number.
func match(b *[bucketSlots]uint64, hash uint64) class {
	key := hash &^ classMask
	return class(min(b[0]^key, b[1]^key, b[2]^key, b[3]^key))
}

// find may be called once prepare has been.
func (s *seen) find(hash uint64) class {
	if found := match(s.bucket(hash), hash); found <= classMask {
		return found
	}
	return unseen
}

// sift sets bit i unless hashes[i] is known as present, for at most strideHashes.
// It has no branch to mispredict.
func (s *seen) sift(hashes []uint64) (others uint64) {
	if len(s.slots) > nearSeenSlots {
		// A bare loop has the most cache misses under way at once.
		var loaded uint64
		for _, hash := range hashes {
			loaded += s.slots[s.place(hash)]
		}
		s.loaded = loaded
	}
	for i := len(hashes) - 1; i >= 0; i-- {
		var bit uint64
		if match(s.bucket(hashes[i]), hashes[i]) != present {
			bit = 1
		}
		others = others<<1 | bit
	}
	return others
}

func (s *seen) store(hash uint64, c class) {
	b := s.bucket(hash)
	b[0], b[1], b[2], b[3] = hash&^classMask|uint64(c), b[0], b[1], b[2]
	s.stores++
}

// prepare grows a crowded cache, up to most slots.
func (s *seen) prepare(most int, space *hashset.Space) {
	if s.stores >= len(s.slots) {
		s.grow(most, space)
	}
}

func (s *seen) grow(most int, space *hashset.Space) {
	old := s.slots
	size := max(4*len(old), firstSeenSlots)
	take := space.Take
	if size > maxSeenSlots {
		take = space.TakeSurplus
	}
	if s.stores = 0; size > most || size > freeSeenSlots && !take(size-len(old)) {
		return
	}
	s.slots = make([]uint64, size)
	for _, slot := range old {
		if slot != 0 {
			s.store(slot, class(slot&classMask))
		}
	}
}
