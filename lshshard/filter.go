package lshshard

import "math/bits"

// Filter tells quickly that most hashes are not among a few. It lets a few others pass too, and a nil one all.
type Filter []uint64

// NewFilter returns an empty filter with room for about so many hashes.
func NewFilter(count int) Filter {
	const leastWords, mostWords = 1 << 10, 1 << 20
	return make(Filter, min(max(1<<bits.Len(uint(count)), leastWords), mostWords))
}

// Add lets a hash pass. Its lower half must be well mixed.
func (f Filter) Add(hash uint64) { f[hash/64&uint64(len(f)-1)] |= 1 << (hash % 64) }

// Passes is true of every hash that was added.
func (f Filter) Passes(hash uint64) bool {
	return f == nil || f[hash/64&uint64(len(f)-1)]>>(hash%64)&1 != 0
}
