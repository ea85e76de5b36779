package build

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"aurum/profile/catalog"
)

// drift removes, replaces and adds a few tables, taking new ones from a stock.
func drift(random *rand.Rand, cat, stock *catalog.Catalog) *catalog.Catalog {
	tables := slices.Clone(cat.Tables)
	for range 1 + random.IntN(2) {
		at, other := random.IntN(len(tables)), *stock.Tables[random.IntN(len(stock.Tables))]
		other.Columns = other.Columns[:1+random.IntN(len(other.Columns))]
		switch other.ID = tables[at].ID; random.IntN(3) {
		case 0:
			tables = slices.Delete(tables, at, at+1)
		case 1:
			tables[at] = &other
		default:
			other.ID.Table += fmt.Sprint("-", random.Uint32())
			tables = append(tables, &other)
		}
	}
	return cat.Next(tables)
}

func TestUpdatesEqualABuildFromNothing(t *testing.T) {
	// Families of about a crowd's size make buckets cross that limit, and larger ones fill every list of neighbours.
	for seed, familySize := range []int{6, 125, 190, 420} {
		random, size := rand.New(rand.NewPCG(uint64(seed), 2)), max(familySize, 250)
		cat, stock := randomLake(uint64(seed), size, familySize), randomLake(uint64(seed)+100, size, familySize)
		bases, members, updates := map[string]*Base{}, 3, 0
		for epoch := range 16 {
			switch epoch {
			case 7:
				members = 1 + seed%2*3
			case 12:
				delete(bases, "site0") // it has restarted
			}
			workers := nextWorkers(cat, members, nil, bases)
			for _, w := range workers {
				w.change = bases[w.in.Self].changeTo(w.in, func(int, int) bool { return true })
			}
			got, work := runKeeping(t, workers, bases)
			if want, _ := runEpoch(t, newWorkers(catalog.New(slices.Clone(cat.Tables)), 1, nil)); !slices.Equal(got, want) {
				t.Fatalf("families of %d, epoch %d: %d edges differ from the %d of a build from nothing", familySize, epoch, len(got), len(want))
			}
			if work[0].Postings == 0 {
				updates++
			}
			cat = drift(random, cat, stock)
		}
		if updates != 13 {
			t.Errorf("families of %d: only %d epochs built on the last", familySize, updates)
		}
	}
}

func TestAChangeCostsWhatItTouches(t *testing.T) {
	cat, bases := randomLake(1, 6000, 20), map[string]*Base{}
	_, first := runKeeping(t, nextWorkers(cat, 1, nil, bases), bases)
	tables := slices.Clone(cat.Tables)
	tables[300] = randomLake(2, 6000, 20).Tables[300]
	workers := nextWorkers(cat.Next(tables), 1, nil, bases)
	graph, work := runKeeping(t, workers, bases)
	if sent := len(workers[0].Kept("site0")); work[0].Comparisons*25 > first[0].Comparisons || sent*25 > len(graph) {
		t.Errorf("one table of 600 took %d of %d comparisons, and sent %d of %d edges", work[0].Comparisons, first[0].Comparisons, sent, len(graph))
	}
}
