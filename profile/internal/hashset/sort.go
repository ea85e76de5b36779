package hashset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

const (
	maxRadixBits  = 11 // the counters of one pass stay in the first-level cache
	insertionSize = 32
)

// sortable is a hash, or a struct that starts with one.
type sortable interface{ uint64 | Entry }

// hashOf compiles to a plain load, where a method or a function argument would cost a call for each item.
func hashOf[T sortable](item *T) uint64 { return *(*uint64)(unsafe.Pointer(item)) }

var (
	hashBuffers  = sync.Pool{New: func() any { return new([]uint64) }}
	entryBuffers = sync.Pool{New: func() any { return new([]Entry) }}
)

// SortDistinct sorts hashes in place and drops repeats.
func SortDistinct(hashes []uint64) []uint64 {
	sortByHash(hashes, &hashBuffers)
	return slices.Compact(hashes)
}

// sortAndSum sorts entries in place, and leaves one for each spelling of each hash, with the sum of its rows.
func sortAndSum(entries []Entry) []Entry {
	sortByHash(entries, &entryBuffers)
	kept := 0
	for start, end := 0, 0; start < len(entries); start = end {
		for end++; end < len(entries) && entries[end].Hash == entries[start].Hash; {
			end++
		}
		if end-start == 1 {
			entries[kept] = entries[start]
			kept++
		} else {
			kept += copy(entries[kept:], sumSpellings(entries[start:end]))
		}
	}
	return entries[:kept]
}

// sumSpellings does the same for the entries of one hash.
func sumSpellings(group []Entry) []Entry {
	for _, e := range group[1:] {
		if e.Spelling != group[0].Spelling {
			slices.SortFunc(group, func(a, b Entry) int { return cmp.Compare(a.Spelling, b.Spelling) })
			break
		}
	}
	last := 0
	for _, e := range group[1:] {
		if e.Spelling == group[last].Spelling && e.Rows <= math.MaxUint32-group[last].Rows {
			group[last].Rows += e.Rows
		} else {
			last++
			group[last] = e
		}
	}
	return group[:last+1]
}

func sortByHash[T sortable](items []T, buffers *sync.Pool) {
	if len(items) <= insertionSize {
		insertionSort(items)
		return
	}
	buffer := buffers.Get().(*[]T)
	*buffer = slices.Grow((*buffer)[:0], len(items))
	radixSort(items, (*buffer)[:len(items)])
	buffers.Put(buffer)
}

// radixSort spreads items by their leading bits. Hashes are uniform, so two passes leave next to nothing to insert.
func radixSort[T sortable](items, spare []T) {
	low, high := hashOf(&items[0]), hashOf(&items[0])
	for i := range items {
		low, high = min(low, hashOf(&items[i])), max(high, hashOf(&items[i]))
	}
	if low == high {
		return
	}
	width := min(bits.Len(uint(len(items)))+1, maxRadixBits)
	shift := uint(max(bits.Len64(high-low)-width, 0)) & 63
	const mask = 1<<maxRadixBits - 1
	var next [mask + 1]uint32
	for i := range items {
		next[(hashOf(&items[i])-low)>>shift&mask]++
	}
	buckets := next[:(high-low)>>shift+1]
	var total, largest uint32
	for i, count := range buckets {
		buckets[i] = total
		total += count
		largest = max(largest, count)
	}
	for i := range items {
		bucket := &next[(hashOf(&items[i])-low)>>shift&mask]
		spare[*bucket] = items[i]
		*bucket++
	}
	copy(items, spare)
	if largest > insertionSize {
		var start uint32
		for _, end := range buckets {
			if end-start > insertionSize {
				radixSort(items[start:end], spare[:end-start])
			}
			start = end
		}
	}
	insertionSort(items)
}

func insertionSort[T sortable](items []T) {
	for i := 1; i < len(items); i++ {
		item, hash, j := items[i], hashOf(&items[i]), i
		for ; j > 0 && hashOf(&items[j-1]) > hash; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}
