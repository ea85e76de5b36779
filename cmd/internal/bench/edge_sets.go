package bench

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"aurum/lshshard/build"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

const (
	// A family's columns draw on a pool of values of its own, of this size.
	smallestPool, largestPool = 16, 1024
	// In every hubPeriod columns there is one hub of equal columns, and one of similar ones.
	hubPeriod, hubColumns = 10_000, 250
	largestFamily         = 8
	// setPermutations is datasketch's default.
	setPermutations = 128
)

// setLake is columns whose true similarities are known: those of different families share no value.
type setLake []poolSubset

type poolSubset struct {
	family uint64
	has    [largestPool / 64]uint64
}

// newSetLake makes hubs, and then families, half of which are a single column.
func newSetLake(columns int) setLake {
	random := rand.New(rand.NewPCG(1, 1))
	lake := make(setLake, 0, columns)
	for family := uint64(1); len(lake) < columns; family++ {
		size, first := 1, len(lake)
		hub := first%hubPeriod/hubColumns + 1
		if hub <= 2 {
			size = hubColumns
		} else if random.IntN(2) == 0 {
			size = 2 + random.IntN(largestFamily-1)
		}
		end := min(first+size, columns, (first/hubPeriod+1)*hubPeriod)
		pool := int(smallestPool * math.Pow(largestPool/smallestPool, random.Float64()))
		for len(lake) < end {
			column, share := poolSubset{family: family}, 0.5+random.Float64()/2
			for value := range pool {
				if value == 0 || hub == 1 || random.Float64() < share {
					column.has[value/64] |= 1 << (value % 64)
				}
			}
			lake = append(lake, column)
		}
	}
	random.Shuffle(len(lake), func(i, j int) { lake[i], lake[j] = lake[j], lake[i] }) // or caches would flatter both sides
	return lake
}

func (s *poolSubset) hashes() (hashes []uint64) {
	for i, word := range s.has {
		for ; word != 0; word &= word - 1 {
			hashes = append(hashes, score.Mix(score.Mix(s.family*largestPool+uint64(i*64+bits.TrailingZeros64(word)))))
		}
	}
	return hashes
}

func (s *poolSubset) resembles(other *poolSubset) bool {
	both, either := 0, 0
	for i, word := range s.has {
		both += bits.OnesCount64(word & other.has[i])
		either += bits.OnesCount64(word | other.has[i])
	}
	return s.family == other.family && float64(both) >= score.LeastJaccard*float64(either)
}

// catalog gives the columns one name, no words and no range, so that jaccard is the only kind with work to do.
func (l setLake) catalog() *catalog.Catalog {
	var tables []*catalog.Table
	for subsets := range slices.Chunk(l, 10) {
		table := &catalog.Table{ID: catalog.TableID{Table: fmt.Sprintf("t%09d", len(tables))}}
		for i := range subsets {
			hashes := subsets[i].hashes()
			column := catalog.Column{Name: "value", Type: catalog.Binary, Distinct: int64(len(hashes))}
			for _, hash := range hashes {
				column.Content += hash
			}
			slices.Sort(hashes)
			column.Sample = slices.Clone(hashes[:min(len(hashes), catalog.SampleSize)])
			table.Columns = append(table.Columns, column)
		}
		tables = append(tables, table)
	}
	return catalog.New(tables)
}

// minHashes returns each column's classic MinHash of all its values, one after another.
func (l setLake) minHashes() []uint32 {
	all := slices.Repeat([]uint32{math.MaxUint32}, len(l)*setPermutations)
	for column := range l {
		least := all[column*setPermutations:][:setPermutations]
		for _, hash := range l[column].hashes() {
			for i := 0; i < setPermutations; i += 2 {
				two := score.Mix(hash + uint64(i))
				least[i], least[i+1] = min(least[i], uint32(two)), min(least[i+1], uint32(two>>32))
			}
		}
	}
	return all
}

// recall is the share of true neighbours that were found, counting up to build.MaxNeighbours for a column.
func (l setLake) recall(found [][]uint32) float64 {
	families := map[uint64][]int{}
	for column := range l {
		families[l[column].family] = append(families[l[column].family], column)
	}
	hits, wanted := 0, 0
	for column := range l {
		own, truths, right := &l[column], 0, 0
		for _, other := range families[own.family] {
			if other != column && own.resembles(&l[other]) {
				truths++
			}
		}
		for _, other := range found[column] {
			if int(other) != column && own.resembles(&l[other]) {
				right++
			}
		}
		hits, wanted = hits+min(right, build.MaxNeighbours), wanted+min(truths, build.MaxNeighbours)
	}
	return float64(hits) / float64(max(wanted, 1))
}
