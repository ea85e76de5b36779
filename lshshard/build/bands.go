package build

import (
	"context"

	"aurum/lshshard"
	"aurum/lshshard/score"
)

// crowdWindow is how many of the classes after it each class of a crowded bucket is compared with.
const crowdWindow = 8

// bandSearch finds the edges of one kind in one member's shards.
type bandSearch struct {
	relation  score.Relation
	keys      *keyTable
	sizes     tally
	first     lshshard.Node // the kind's first class
	ownShards *[lshshard.Shards]bool
	found     *neighbours
}

func (s *bandSearch) searchBand(ctx context.Context, band int) Work {
	postings := s.post(band)
	scratch := make([]posting, len(postings))
	sortPostings(postings, scratch)
	var work Work
	for len(postings) > 0 {
		size := 1
		for size < len(postings) && postings[size].key() == postings[0].key() {
			size++
		}
		if size > dealSize || s.ownShards[bandKey(postings[0].key()).shard()] {
			s.searchBucket(ctx, band, postings[:size], scratch, &work)
		}
		postings = postings[size:]
	}
	return work
}

// post lists the buckets of the member's shards, and those that may be large enough to be dealt out.
func (s *bandSearch) post(band int) []posting {
	postings := make([]posting, 0, s.keys.classes)
	for class := range uint32(s.keys.classes) {
		if key := s.keys.row(class)[band]; key != unposted && (s.ownShards[key.shard()] || *s.sizes.of(band, key) > dealSize) {
			postings = append(postings, newPosting(uint32(key), class))
		}
	}
	return postings
}

// searchBucket leaves each pair to the first uncrowded bucket that it shares, whoever owns that.
// Only pairs that share none may be compared more than once.
func (s *bandSearch) searchBucket(ctx context.Context, band int, bucket, scratch []posting, work *Work) {
	if len(bucket) == 1 {
		work.Postings++
		return
	}
	window, deferTo := s.keys.arrange(band, bucket, scratch), band
	if len(bucket) > crowdSize {
		deferTo = s.keys.bands
	}
	for i, p := range bucket {
		if i%spanSize == 0 && ctx.Err() != nil {
			break
		}
		if len(bucket) > dealSize && !s.ownShards[score.Mix(uint64(p.class())<<32|uint64(band))%lshshard.Shards] {
			continue
		}
		work.Postings++
		for _, q := range bucket[i+1 : min(len(bucket), i+1+window)] {
			a, b := p.class(), q.class()
			if s.keys.meetUncrowded(a, b, deferTo) {
				continue
			}
			work.Comparisons++
			if weight := s.relation.Weight(a, b); weight > 0 {
				s.found.offer(s.first+a, s.first+b, weight)
				s.found.offer(s.first+b, s.first+a, weight)
			}
		}
	}
}
