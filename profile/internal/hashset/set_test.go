package hashset

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSetAgreesWithSorting(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		distinct := rapid.SampledFrom([]uint64{1, 40, 700, 1 << 40}).Draw(t, "distinct")
		spread := rapid.SampledFrom([]uint64{1, 0x9e3779b97f4a7c15, 1<<64 - 1}).Draw(t, "spread")
		memory := rapid.SampledFrom([]int64{0, 40 << 10, 1 << 30}).Draw(t, "memory")
		budget := NewBudget(memory)
		space := NewSpace(budget, dir)
		set := New(space)
		var want, got []uint64
		for range rapid.SampledFrom([]int{0, 1, 33, 1024, 1025, 20000}).Draw(t, "count") {
			want = append(want, random.Uint64N(distinct)*spread)
			set.Add(want[len(want)-1])
		}
		if err := set.Finish(ctx); err != nil {
			t.Fatal(err)
		}
		if err := set.Each(func(hashes []uint64) { got = append(got, hashes...) }); err != nil {
			t.Fatal(err)
		}
		slices.Sort(want)
		if want = slices.Compact(want); !slices.Equal(got, want) {
			t.Fatalf("got %d hashes, want %d", len(got), len(want))
		}
		space.Close()
		if left, _ := os.ReadDir(dir); len(left) > 0 || budget.free.Load() != memory {
			t.Fatalf("left %v and %d of %d bytes", left, budget.free.Load(), memory)
		}
	})
}

func TestFailedSpillIsReported(t *testing.T) {
	set := New(NewSpace(NewBudget(0), filepath.Join(t.TempDir(), "gone")))
	for hash := range uint64(2 * freeCapacity) {
		set.Add(hash)
	}
	if set.Err() == nil || set.Finish(t.Context()) == nil {
		t.Error("hashes were lost without an error")
	}
}
