package hashset

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestSetAgreesWithAMap(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		distinct := rapid.SampledFrom([]uint64{1, 40, 700, 1 << 40}).Draw(t, "distinct")
		spread := rapid.SampledFrom([]uint64{1, 0x9e3779b97f4a7c15, 1<<64 - 1}).Draw(t, "spread")
		memory := rapid.SampledFrom([]int64{0, 40 << 10, 1 << 30}).Draw(t, "memory")
		budget := NewBudget(memory)
		space := NewSpace(budget, dir)
		set := New(space)
		want := map[[2]uint64]uint32{}
		var got []Entry
		for range rapid.SampledFrom([]int{0, 1, 33, 1024, 1025, 20000}).Draw(t, "count") {
			hash, rows := random.Uint64N(distinct)*spread, 1+random.Int64N(3)
			spelling := random.Uint32N(3)
			want[[2]uint64{hash, uint64(spelling)}] += uint32(rows)
			set.Add(hash, spelling, rows)
		}
		if err := set.Finish(ctx); err != nil {
			t.Fatal(err)
		}
		if err := set.Each(func(entries []Entry) { got = append(got, entries...) }); err != nil {
			t.Fatal(err)
		}
		same := func(e Entry, key [2]uint64) bool { return e == Entry{key[0], want[key], uint32(key[1])} }
		if !slices.EqualFunc(got, slices.SortedFunc(maps.Keys(want), func(a, b [2]uint64) int { return slices.Compare(a[:], b[:]) }), same) {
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
		set.Add(hash, 0, 1)
	}
	if set.Err() == nil || set.Finish(t.Context()) == nil {
		t.Error("hashes were lost without an error")
	}
}

func fillBeyondCapacity(set *Set, distinct uint64) {
	for i := range uint64(3*maxCapacity + 1) {
		set.Add(i%distinct*0x9e3779b97f4a7c15, 0, 1)
	}
}

func TestSetsShareTheSpareBuffer(t *testing.T) {
	const memory, distinct = 3 * maxCapacity * entryBytes, 2 * maxCapacity
	budget := NewBudget(memory)
	space := NewSpace(budget, t.TempDir())
	sets := []Set{New(space), New(space)}
	var work sync.WaitGroup
	for i := range sets {
		work.Go(func() { fillBeyondCapacity(&sets[i], distinct) })
	}
	work.Wait()
	for i := range sets {
		var got []Entry
		if err := errors.Join(sets[i].Finish(t.Context()), sets[i].Each(func(entries []Entry) { got = append(got, entries...) })); err != nil {
			t.Fatal(err)
		}
		var rows int64
		for j, e := range got {
			if rows += int64(e.Rows); j > 0 && got[j-1].Hash >= e.Hash {
				t.Fatalf("entry %d is out of order", j)
			}
		}
		if len(got) != distinct || rows != 3*maxCapacity+1 {
			t.Errorf("got %d hashes in %d rows, want %d hashes", len(got), rows, distinct)
		}
	}
	if space.Close(); budget.free.Load() != memory {
		t.Errorf("%d of %d bytes came back", budget.free.Load(), memory)
	}
}

func TestFailedBackgroundSpillIsReported(t *testing.T) {
	space := NewSpace(NewBudget(1<<30), filepath.Join(t.TempDir(), "gone"))
	defer space.Close()
	set := New(space)
	for hash := range uint64(maxCapacity + 1) {
		set.Add(hash, 0, 1)
	}
	if set.Finish(t.Context()) == nil {
		t.Error("hashes were lost without an error")
	}
}
