package sketch

import "aurum/profile/internal/hashset"

// Sizes of the cache of words, in slots.
const (
	bucketSlots    = 4
	slotBytes      = 8
	firstSeenSlots = 1 << 6
	freeSlots      = 1 << 10 // allowed when the budget is spent
	nearSlots      = 1 << 14 // stay close to the processor
	maxSeenSlots   = 1 << 18
)

// strideHashes is how many hashes are made before any is looked up: one for each bit of a word.
const strideHashes = 64

// bucket holds the slots where a hash may be. They share a cache line.
type bucket = [bucketSlots]uint64

// closest returns the slot that agrees with key in the most leading bits, with those bits cleared.
func closest(b *bucket, key uint64) uint64 { return min(b[0]^key, b[1]^key, b[2]^key, b[3]^key) }

// buckets is a hash table's memory. The number of slots is a power of two.
type buckets struct {
	slots  []uint64
	loaded uint64 // only keeps the compiler from dropping loads
}

func (s *buckets) place(hash uint64) uint64 { return hash & uint64(len(s.slots)-bucketSlots) }

func (s *buckets) bucket(at uint64) *bucket { return (*bucket)(s.slots[at : at+bucketSlots]) }

// prefetch loads the buckets of a large table. A bare loop has the most cache misses under way at once.
func (s *buckets) prefetch(hashes []uint64) {
	if len(s.slots) > nearSlots {
		var loaded uint64
		for _, hash := range hashes {
			loaded += s.slots[s.place(hash)]
		}
		s.loaded = loaded
	}
}

// seen remembers recent words by their raw hashes, so that a repeated word is not normalised again.
// Forgetting a word costs time, and changes no result.
type seen struct {
	buckets
	stores int
}

// add reports whether a hash is new. It may be called once prepare has been.
func (s *seen) add(hash uint64) bool {
	b := s.bucket(s.place(hash))
	if closest(b, hash) == 0 {
		return false
	}
	b[0], b[1], b[2], b[3] = hash, b[0], b[1], b[2]
	s.stores++
	return true
}

// prepare grows a crowded cache.
func (s *seen) prepare(space *hashset.Space) {
	if s.stores >= len(s.slots) {
		s.grow(space)
	}
}

func (s *seen) grow(space *hashset.Space) {
	old := s.slots
	size := max(4*len(old), firstSeenSlots)
	if s.stores = 0; size > maxSeenSlots || size > freeSlots && !space.Take((size-len(old))*slotBytes) {
		return
	}
	s.slots = make([]uint64, size)
	for _, hash := range old {
		if hash != 0 {
			s.add(hash)
		}
	}
}
