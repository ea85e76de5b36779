package build

import (
	"slices"

	"aurum/lshshard"
)

// bucketID is a band above a key without its mark.
type bucketID uint64

func idOf(band int, key bandKey) bucketID { return bucketID(band)<<32 | bucketID(key.bucket()) }

func (id bucketID) band() int { return int(id >> 32) }

// bucket holds classes in the order of their comparisons.
type bucket struct {
	postings []posting
	window   int
}

// bucketsOf adds to ids the buckets that a class is in.
func (t *keyTable) bucketsOf(class uint32, ids map[bucketID]bool) {
	for band, key := range t.row(class) {
		if key != unposted {
			ids[idOf(band, key)] = true
		}
	}
}

// gather finds the classes of a few buckets in one pass over the keys, which costs less than keeping all buckets.
func (t *keyTable) gather(ids map[bucketID]bool) map[bucketID]*bucket {
	filter, found := lshshard.NewFilter(len(ids)), make(map[bucketID]*bucket, len(ids))
	for id := range ids {
		filter.Add(uint64(id >> 1))
		found[id] = &bucket{}
	}
	for class := uint32(0); int(class) < t.classes && len(ids) > 0; class++ {
		for band, key := range t.row(class) {
			if !filter.Passes(uint64(key >> 1)) {
				continue
			}
			if b := found[idOf(band, key)]; b != nil {
				b.postings = append(b.postings, newPosting(0, class))
			}
		}
	}
	var scratch []posting
	for id, b := range found {
		scratch = slices.Grow(scratch, len(b.postings))
		b.window = t.arrange(id.band(), b.postings, scratch)
	}
	return found
}

// around returns the classes that one of the bucket's is compared with, and itself.
func (b *bucket) around(t *keyTable, band int, class uint32) []posting {
	if len(b.postings) <= crowdSize {
		return b.postings
	}
	at, _ := slices.BinarySearch(b.postings, newPosting(t.crowdOrder(class, band), class))
	return b.postings[max(at-b.window, 0):min(at+1+b.window, len(b.postings))]
}

// eachPairBeyond visits the pairs that a bucket compares, and another version of it does not. Number gives each class's
// number in the other, where None has no place. Places is scratch, with room for each of the other's classes.
func (b *bucket) eachPairBeyond(other *bucket, number []uint32, places []int32, visit func(a, b uint32)) {
	for at, p := range other.postings {
		places[p.class()] = int32(at)
	}
	const nowhere = -1 << 30
	there := make([]int32, len(b.postings))
	for i, p := range b.postings {
		if there[i] = nowhere; int(number[p.class()]) < len(places) {
			there[i] = places[number[p.class()]]
		}
	}
	for i, p := range b.postings {
		for j := i + 1; j < min(len(there), i+1+b.window); j++ {
			if gap := there[j] - there[i]; there[i] == nowhere || int(max(gap, -gap)) > other.window {
				visit(p.class(), b.postings[j].class())
			}
		}
	}
}
