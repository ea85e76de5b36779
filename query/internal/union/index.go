package union

import (
	"cmp"
	"context"
	"math"
	"slices"

	"aurum/profile/catalog"
)

const (
	// Features are counted in a fixed array, where a few share a counter. It takes at most 64 MB.
	countersPerColumn, leastCounters, maxCounters = 128, 1 << 16, 1 << 25
	// maxPosted is how many of a table's features are indexed for each facet: the rarest that another table has too.
	maxPosted = 256
	// maxVisited is how many postings of each facet one search reads, starting with the rarest features.
	maxVisited = 200_000
)

// Index finds tables by the tokens of their columns' names and the words of their text. It is never changed.
type Index struct {
	cat      *catalog.Catalog
	counters []uint16         // how many tables have a feature
	postings [facets][]uint64 // a feature above a table, ascending
	lengths  [][facets]float64
	meanings Meanings // nil without a model
}

// NewIndex reads every signature twice: to count features, and then to post the rare ones.
func NewIndex(ctx context.Context, cat *catalog.Catalog) (*Index, error) {
	x := &Index{
		cat: cat, lengths: make([][facets]float64, len(cat.Tables)),
		counters: make([]uint16, min(maxCounters, leastCounters+countersPerColumn*uint64(cat.ColumnCount()))),
	}
	for _, pass := range []func(uint32, facet, []uint32){x.count, x.post} {
		for table := range uint32(len(cat.Tables)) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			_, whole := featuresOf(cat.Tables[table])
			for f := range facets {
				pass(table, f, whole[f])
			}
		}
	}
	for _, postings := range x.postings {
		slices.Sort(postings)
	}
	return x, nil
}

func (x *Index) counter(key uint32) *uint16 { return &x.counters[key%uint32(len(x.counters))] }

func (x *Index) count(_ uint32, _ facet, keys []uint32) {
	for _, key := range keys {
		if counter := x.counter(key); int(*counter) < min(len(x.cat.Tables), math.MaxUint16) {
			*counter++
		}
	}
}

func (x *Index) rarity(key uint32) float64 {
	all := float64(len(x.cat.Tables) + 1)
	return math.Log(1+all/float64(max(1, *x.counter(key)))) / math.Log(1+all)
}

func (x *Index) post(table uint32, f facet, keys []uint32) {
	x.lengths[table][f] = newVector(keys, x.rarity).length
	shared := x.rarestShared(keys)
	for _, key := range shared[:min(len(shared), maxPosted)] {
		x.postings[f] = append(x.postings[f], uint64(key)<<32|uint64(table))
	}
}

// rarestShared returns the features that several tables have, rarest first.
func (x *Index) rarestShared(keys []uint32) []uint32 {
	var ranked []uint64
	for _, key := range keys {
		if count := *x.counter(key); count > 1 {
			ranked = append(ranked, uint64(count)<<32|uint64(key))
		}
	}
	slices.Sort(ranked)
	shared := make([]uint32, len(ranked))
	for i, entry := range ranked {
		shared[i] = uint32(entry)
	}
	return shared
}

// candidates returns the other tables that share posted features with one, likeliest first.
func (x *Index) candidates(asked uint32, whole *vectors) []Result {
	estimates := map[uint32]float64{}
	for f, postings := range x.postings {
		visited := 0
		for _, key := range x.rarestShared(whole[f].keys) {
			weight := square(float32(x.rarity(key))) / whole[f].length
			i, _ := slices.BinarySearch(postings, uint64(key)<<32)
			for ; i < len(postings) && uint32(postings[i]>>32) == key && visited < maxVisited; i, visited = i+1, visited+1 {
				table := uint32(postings[i])
				estimates[table] += weight / x.lengths[table][f]
			}
		}
	}
	delete(estimates, asked)
	found := make([]Result, 0, len(estimates))
	for table, estimate := range estimates {
		found = append(found, Result{Table: table, Score: estimate})
	}
	slices.SortFunc(found, bestFirst)
	return found
}

func bestFirst(a, b Result) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Table, b.Table))
}
