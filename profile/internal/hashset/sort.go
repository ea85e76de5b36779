package hashset

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	maxRadixBits  = 11 // the counters of one pass stay in the first-level cache
	insertionSize = 32
)

var sortBuffers = sync.Pool{New: func() any { return new([]uint64) }}

// SortDistinct sorts hashes in place and drops repeats.
func SortDistinct(hashes []uint64) []uint64 {
	if len(hashes) <= insertionSize {
		insertionSort(hashes)
		return slices.Compact(hashes)
	}
	buffer := sortBuffers.Get().(*[]uint64)
	*buffer = slices.Grow((*buffer)[:0], len(hashes))
	radixSort(hashes, (*buffer)[:len(hashes)])
	sortBuffers.Put(buffer)
	return slices.Compact(hashes)
}

// radixSort spreads hashes by their leading bits. Hashes are uniform, so two passes leave next to nothing to insert.
func radixSort(hashes, spare []uint64) {
	low, high := hashes[0], hashes[0]
	for _, h := range hashes {
		low, high = min(low, h), max(high, h)
	}
	if low == high {
		return
	}
	width := min(bits.Len(uint(len(hashes)))+1, maxRadixBits)
	shift := uint(max(bits.Len64(high-low)-width, 0)) & 63
	const mask = 1<<maxRadixBits - 1
	var next [mask + 1]uint32
	for _, h := range hashes {
		next[(h-low)>>shift&mask]++
	}
	buckets := next[:(high-low)>>shift+1]
	var total, largest uint32
	for i, count := range buckets {
		buckets[i] = total
		total += count
		largest = max(largest, count)
	}
	for _, h := range hashes {
		bucket := &next[(h-low)>>shift&mask]
		spare[*bucket] = h
		*bucket++
	}
	copy(hashes, spare)
	if largest > insertionSize {
		var start uint32
		for _, end := range buckets {
			if end-start > insertionSize {
				radixSort(hashes[start:end], spare[:end-start])
			}
			start = end
		}
	}
	insertionSort(hashes)
}

func insertionSort(hashes []uint64) {
	for i := 1; i < len(hashes); i++ {
		h, j := hashes[i], i
		for ; j > 0 && hashes[j-1] > h; j-- {
			hashes[j] = hashes[j-1]
		}
		hashes[j] = h
	}
}
