package lshshard

import (
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// Shards is the number of virtual shards that band keys hash to.
	Shards = 4096
	// Partitions is the number of parts that the graph is stored in.
	Partitions = 256

	partitionCopies = 2
	// loadLimitPercent bounds a member's load against an even share. Plain rendezvous hashing seldom exceeds it for
	// shards, so a change of members still moves little.
	loadLimitPercent = 120
)

// Owners says which members work on each shard and store each partition. It depends on the set of members alone.
type Owners struct {
	members    []string
	shards     [][]string
	partitions [][]string
}

// NewOwners shares out shards and partitions by rendezvous hashing with bounded loads.
func NewOwners(members []string) *Owners {
	members = slices.Compact(slices.Sorted(slices.Values(members)))
	return &Owners{members, assign(members, Shards, 1), assign(members, Partitions, partitionCopies)}
}

// Members returns the members, sorted. The caller must not change them.
func (o *Owners) Members() []string { return o.members }

// OfShard returns the member that works on a shard, or "" if there are no members.
func (o *Owners) OfShard(shard int) string {
	if len(o.members) == 0 {
		return ""
	}
	return o.shards[shard][0]
}

// ShardCount returns how many shards a member works on.
func (o *Owners) ShardCount(member string) int {
	count := 0
	for _, owners := range o.shards {
		if slices.Contains(owners, member) {
			count++
		}
	}
	return count
}

// OfPartition returns the two members that store a partition, or the only member. The caller must not change them.
func (o *Owners) OfPartition(partition int) []string { return o.partitions[partition] }

// assign gives each slot to the members that bid highest for it, passing over those that are full.
func assign(members []string, slots, copies int) [][]string {
	const hasRoom = 1 << 63
	owners, loads := make([][]string, slots), make([]int, len(members))
	copies = min(copies, len(members))
	for slot := range owners {
		for range copies {
			winner, highest := -1, uint64(0)
			for i, member := range members {
				bid := xxh3.HashStringSeed(member, uint64(slots+slot)) >> 1
				if (loads[i]+1)*len(members)*100 <= slots*copies*loadLimitPercent {
					bid |= hasRoom
				}
				if (winner < 0 || bid > highest) && !slices.Contains(owners[slot], member) {
					winner, highest = i, bid
				}
			}
			loads[winner]++
			owners[slot] = append(owners[slot], members[winner])
		}
	}
	return owners
}
