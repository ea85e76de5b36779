package lshshard

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
)

func sites(count int) []string {
	members := make([]string, count)
	for i := range members {
		members[i] = fmt.Sprintf("site%d", i)
	}
	return members
}

func TestOwnersAreBalanced(t *testing.T) {
	for _, count := range []int{1, 2, 3, 9, 27, 100} {
		owners, total := NewOwners(sites(count)), 0
		for _, member := range owners.Members() {
			shards := owners.ShardCount(member)
			total += shards
			if shards*count*100 > Shards*loadLimitPercent {
				t.Errorf("one of %d members has %d shards", count, shards)
			}
		}
		if total != Shards {
			t.Errorf("%d members own %d shards", count, total)
		}
		for partition := range Partitions {
			if got := owners.OfPartition(partition); len(got) != min(count, 2) || count > 1 && got[0] == got[1] {
				t.Fatalf("with %d members, partition %d is on %v", count, partition, got)
			}
		}
	}
}

func TestOwnersIgnoreOrderAndRepeats(t *testing.T) {
	members := append(sites(5), "site2")
	slices.Reverse(members)
	if !reflect.DeepEqual(NewOwners(members), NewOwners(sites(5))) {
		t.Error("the same members give different owners")
	}
}

func TestANewMemberMovesFewShards(t *testing.T) {
	before, after, moved := NewOwners(sites(9)), NewOwners(sites(10)), 0
	for shard := range Shards {
		if before.OfShard(shard) != after.OfShard(shard) {
			moved++
		}
	}
	if moved > Shards/8 {
		t.Errorf("a tenth member moved %d of %d shards", moved, Shards)
	}
}
