package sketch

import (
	"slices"

	"aurum/profile/internal/hashset"
)

// Sizes of a counter, in slots.
const (
	firstCounterSlots = 4 * strideHashes
	maxCounterSlots   = 1 << 18
	maxTextSlots      = 1 << 21 // forgetting a text costs the most, as its words are read again
	// counterSlotBytes is a slot with its share of the pending values.
	counterSlotBytes = slotBytes + pendingBytes*3/4
)

// A slot holds, from the top: the leading bits of a cell's raw hash, its class, its rows, and the slot's place in its bucket.
const (
	oneRow     = bucketSlots
	classShift = 16
	rowsMask   = 1<<classShift - oneRow
	keyShift   = classShift + 2
	// carriedRows leave a slot that has twice as many, so that it never overflows.
	carriedRows = 1 << 12
)

// class is how a cell counts.
type class uint64

const (
	present class = iota + 1
	absent
	undecided // NA
	classMask = 3
)

// counter counts the rows of recent cells by their raw hashes, so that a repeated cell costs one increment and is
// not normalised again. When it is full, its column moves the counts to the values, and it starts afresh.
type counter struct {
	buckets
	filled  int              // slots in use, or pending values if those are more
	carried map[uint64]int64 // by raw hash
}

func keyOf(hash uint64, c class) uint64 { return hash>>keyShift<<keyShift | uint64(c)<<classShift }

// sift finds the hashes that are known as present in their first bucket, with no branch to mispredict.
// It returns their slots' places, times strideHashes plus the hash's index, and sets a bit for each of the others.
func (t *counter) sift(hashes []uint64, found *[strideHashes]uint32) (known []uint32, others uint64) {
	t.prefetch(hashes)
	count := 0
	for i, hash := range hashes {
		at := t.place(hash)
		slot := closest(t.bucket(at), keyOf(hash, present))
		hit := (slot>>classShift - 1) >> 63
		found[count%strideHashes] = uint32(at+slot%bucketSlots)*strideHashes + uint32(i)
		count += int(hit)
		others |= (hit ^ 1) << (i % strideHashes)
	}
	return found[:count], others
}

// find returns the place of a hash's slot, or of the empty slot that it would take.
func (t *counter) find(hash uint64) (at uint64, known bool) {
	for at = t.place(hash); ; at = t.place(at + bucketSlots) {
		b := t.bucket(at)
		if slot := closest(b, keyOf(hash, 0)); slot>>keyShift == 0 && b[slot%bucketSlots] != 0 {
			return at + slot%bucketSlots, true
		}
		if b[bucketSlots-1] == 0 {
			return at + inUse(b[0]) + inUse(b[1]) + inUse(b[2]), false
		}
	}
}

func inUse(slot uint64) uint64 { return (slot | -slot) >> 63 }

// store takes an empty slot for a cell without rows.
func (t *counter) store(at, hash uint64, c class) { t.slots[at] = keyOf(hash, c) | at%bucketSlots }

func (t *counter) classAt(at uint64) class { return class(t.slots[at]>>classShift) & classMask }

// count adds a row to a slot, and returns the slot's rows.
func (t *counter) count(at uint64) uint64 {
	t.slots[at] += oneRow
	return t.slots[at] & rowsMask / oneRow
}

// carry makes room in a slot that has twice carriedRows.
func (t *counter) carry(at, hash uint64) {
	if t.carried == nil {
		t.carried = map[uint64]int64{}
	}
	t.carried[hash] += carriedRows
	t.slots[at] -= carriedRows * oneRow
}

// rows returns the rows of a hash, given what its slot holds.
func (t *counter) rows(slot, hash uint64) int64 {
	rows := int64(slot & rowsMask / oneRow)
	if rows >= carriedRows {
		rows += t.carried[hash]
	}
	return rows
}

// crowded reports whether another stride may fill over three quarters of the slots.
func (t *counter) crowded() bool { return t.filled+strideHashes > len(t.slots)/4*3 }

// larger returns an empty counter of the next size, unless that is beyond most slots or the budget.
func (t *counter) larger(most int, space *hashset.Space) (counter, bool) {
	size := min(max(4*len(t.slots), firstCounterSlots), most)
	take := space.Take
	if size > maxCounterSlots {
		take = space.TakeSurplus
	}
	if size <= len(t.slots) || size > freeSlots && !take((size-len(t.slots))*counterSlotBytes) {
		return counter{}, false
	}
	return counter{buckets: buckets{slots: make([]uint64, size)}, filled: t.filled, carried: t.carried}, true
}

// adopt copies the slots of pending values from a smaller counter.
func (t *counter) adopt(from *counter, all []pending) {
	var cells, slots [strideHashes]uint64
	for stride := range slices.Chunk(all, strideHashes) {
		for i, p := range stride {
			cells[i], slots[i] = p.cell, from.slots[p.slot]
		}
		t.prefetch(cells[:len(stride)])
		for i := range stride {
			at, _ := t.find(cells[i])
			t.slots[at], stride[i].slot = slots[i]&^(bucketSlots-1)|at%bucketSlots, uint32(at)
		}
	}
}

func (t *counter) reset() {
	clear(t.slots)
	t.filled, t.carried = 0, nil
}
