package build

import (
	"context"
	"math/bits"

	"aurum/lshshard"
	"aurum/lshshard/score"
)

// crowdSize is the most classes in a bucket whose pairs are all compared.
const crowdSize = 100

// dealSize is the most classes in a bucket that one member compares alone. A larger one could outweigh all its other
// work, so its classes are dealt out to all members.
const dealSize = 16

// bandKey names a bucket. Its lowest bit says that the bucket is crowded.
type bandKey uint32

const (
	crowdedBit bandKey = 1
	// unposted is the key of a class that is in no bucket. It counts as crowded, so that no pair waits to be compared there.
	unposted = crowdedBit
)

func (k bandKey) crowded() bool { return k&crowdedBit != 0 }

func (k bandKey) shard() int { return int(uint64(k) * lshshard.Shards >> 32) }

// keyTable holds the band keys of all classes of a kind. Every member derives the same one, and so can tell without
// asking whether another member will compare a pair.
type keyTable struct {
	classes, bands int
	keys           []bandKey
	counters       []uint8 // see markCrowds
	mask           bandKey
}

func newKeyTable(ctx context.Context, relation score.Relation, classes int) (*keyTable, error) {
	t := &keyTable{classes: classes, bands: relation.Bands(), keys: make([]bandKey, classes*relation.Bands())}
	err := eachSpan(ctx, classes, func(first, end int) {
		keys := make([]uint64, t.bands)
		for class := first; class < end; class++ {
			relation.Keys(uint32(class), keys)
			row := t.row(uint32(class))
			for band, key := range keys {
				row[band] = bandKey(key>>32) &^ crowdedBit
				if row[band] == score.NoKey {
					row[band] = unposted
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return t, t.markCrowds(ctx)
}

func (t *keyTable) row(class uint32) []bandKey {
	return t.keys[int(class)*t.bands:][:t.bands]
}

// markCrowds counts keys in a small array for each band. Keys that share a counter are marked together, which
// is rare and costs little: a small bucket fits in a window.
func (t *keyTable) markCrowds(ctx context.Context) error {
	t.mask = bandKey(1)<<bits.Len(uint(t.classes)) - 1
	t.counters = make([]uint8, t.bands*(int(t.mask)+1))
	for class := range uint32(t.classes) {
		for band, key := range t.row(class) {
			if count := t.counter(band, key); key != unposted && *count <= crowdSize {
				*count++
			}
		}
	}
	return eachSpan(ctx, t.classes, func(first, end int) {
		for class := first; class < end; class++ {
			row := t.row(uint32(class))
			for band, key := range row {
				if *t.counter(band, key) > crowdSize {
					row[band] |= crowdedBit
				}
			}
		}
	})
}

// counter is at least the size of a key's bucket, up to a crowd.
func (t *keyTable) counter(band int, key bandKey) *uint8 {
	return &t.counters[band*(int(t.mask)+1)+int(key>>1&t.mask)]
}

// meetUncrowded reports whether two classes share an uncrowded bucket in one of the first bands.
func (t *keyTable) meetUncrowded(a, b uint32, bands int) bool {
	other := t.row(b)[:bands]
	for band, key := range t.row(a)[:bands] {
		if key&^crowdedBit == other[band] {
			return true
		}
	}
	return false
}

// crowdOrder sorts a crowded bucket so that classes which also agree in the following bands lie together.
// Its last bits are noise, so that each band gives a class other neighbours among its equals.
func (t *keyTable) crowdOrder(class uint32, band int) uint32 {
	const following, bitsEach, noiseBits = 6, 4, 8
	row, order := t.row(class), uint32(0)
	for step := 1; step <= following; step++ {
		order = order<<bitsEach | uint32(row[(band+step)%t.bands]>>(32-bitsEach))
	}
	return order<<noiseBits | uint32(score.Mix(uint64(band)<<32|uint64(class))>>(64-noiseBits))
}
