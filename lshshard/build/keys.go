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

func (k bandKey) shard() int { return int(uint64(k) * lshshard.Shards >> 32) }

// bucket is the key without its mark.
func (k bandKey) bucket() bandKey { return k &^ crowdedBit }

// keyTable holds the band keys of all classes of a kind. Every member derives the same one, and so can tell without
// asking whether another member will compare a pair.
type keyTable struct {
	classes, bands int
	keys           []bandKey
	seeds          []uint32
}

func newKeyTable(classes *lshshard.Classes, kind lshshard.Kind, bands int) *keyTable {
	first, end := classes.Nodes(kind)
	t := &keyTable{int(end - first), bands, make([]bandKey, int(end-first)*bands), make([]uint32, end-first)}
	for class := range t.seeds {
		t.seeds[class] = uint32(classes.Seed(first + lshshard.Node(class)))
	}
	return t
}

// derive fills in the rows of some classes, without marks.
func (t *keyTable) derive(ctx context.Context, relation score.Relation, classes []uint32) error {
	return eachSpan(ctx, len(classes), func(first, end int) {
		keys := make([]uint64, t.bands)
		for _, class := range classes[first:end] {
			relation.Keys(class, keys)
			row := t.row(class)
			for band, key := range keys {
				if row[band] = bandKey(key >> 32).bucket(); row[band] == score.NoKey {
					row[band] = unposted
				}
			}
		}
	})
}

func (t *keyTable) row(class uint32) []bandKey {
	return t.keys[int(class)*t.bands:][:t.bands]
}

// tally counts keys in a small array for each band, where some share a counter.
type tally struct {
	counters []uint8
	mask     bandKey
}

// of is at least the size of a key's bucket, up to a crowd.
func (t tally) of(band int, key bandKey) *uint8 {
	return &t.counters[band*(int(t.mask)+1)+int(key>>1&t.mask)]
}

// markCrowds marks the keys of all crowded buckets.
func (t *keyTable) markCrowds() tally {
	sizes := tally{mask: bandKey(1)<<bits.Len(uint(t.classes)) - 1}
	sizes.counters = make([]uint8, t.bands*(int(sizes.mask)+1))
	each := func(visit func(band int, key *bandKey)) {
		for class := range uint32(t.classes) {
			row := t.row(class)
			for band, key := range row {
				if key != unposted {
					visit(band, &row[band])
				}
			}
		}
	}
	each(func(band int, key *bandKey) {
		if count := sizes.of(band, *key); *count <= crowdSize {
			*count++
		}
	})
	exact := map[bucketID]int{}
	each(func(band int, key *bandKey) {
		if *sizes.of(band, *key) > crowdSize {
			exact[idOf(band, *key)]++
		}
	})
	each(func(band int, key *bandKey) {
		if *sizes.of(band, *key) > crowdSize && exact[idOf(band, *key)] > crowdSize {
			*key |= crowdedBit
		}
	})
	return sizes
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
	return order<<noiseBits | uint32(score.Mix(uint64(band)<<32|uint64(t.seeds[class]))>>(64-noiseBits))
}

// arrange puts a bucket, which is in order of class, in the order of its comparisons. It returns how many of the classes
// after it each is compared with. Scratch is as for sortPostings.
func (t *keyTable) arrange(band int, bucket, scratch []posting) (window int) {
	if len(bucket) <= crowdSize {
		return len(bucket)
	}
	for i, p := range bucket {
		bucket[i] = newPosting(t.crowdOrder(p.class(), band), p.class())
	}
	sortPostings(bucket, scratch)
	return crowdWindow
}
