package build

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"aurum/lshshard"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
)

func columnOf(name string, values []uint64) catalog.Column {
	column := catalog.Column{Name: name, Type: catalog.Text, Distinct: int64(len(values))}
	for _, value := range values {
		hash := score.Mix(score.Mix(value))
		column.Sample = append(column.Sample, hash)
		column.Content += hash
	}
	slices.Sort(column.Sample)
	column.Sample = slices.Clone(column.Sample[:min(len(values), catalog.SampleSize)])
	for _, hash := range column.Sample[:min(len(values), 128)] {
		column.Terms = append(column.Terms, catalog.Term{Hash: uint32(hash >> 32), Count: 1 + uint32(score.Mix(hash+column.Content)%3)})
	}
	return column
}

func catalogOf(columns []catalog.Column) *catalog.Catalog {
	var tables []*catalog.Table
	for chunk := range slices.Chunk(columns, 10) {
		tables = append(tables, &catalog.Table{ID: catalog.TableID{Table: fmt.Sprintf("t%07d", len(tables))}, Columns: chunk})
	}
	return catalog.New(tables)
}

// randomLake makes families of columns with related values, names and ranges. A large family is a hub.
func randomLake(seed uint64, size, familySize int) *catalog.Catalog {
	random := rand.New(rand.NewPCG(seed, 1))
	word := func(id uint64) string {
		letters := make([]byte, 6)
		for i := range letters {
			letters[i] = 'a' + byte(score.Mix(id*8+uint64(i)+1)%26)
		}
		return string(letters)
	}
	columns := make([]catalog.Column, size)
	for i := range columns {
		family := uint64(i / familySize)
		var values []uint64
		for value, share := uint64(0), 0.6+0.4*random.Float64(); value < 40+family*37%400; value++ {
			if random.Float64() < share {
				values = append(values, family<<20|value)
			}
		}
		words := []string{word(family * 3), word(family*3 + 1), word(random.Uint64())}[:2+random.IntN(2)]
		columns[i] = columnOf(strings.Join(words, []string{"_", ""}[random.IntN(2)]), values)
		if i%3 == 0 {
			spread := math.Pow(4, float64(family%20)) * (1 + random.Float64()/2)
			least := math.Pow(4, float64(family%20))*float64(family/20*5) + spread*random.Float64()/4
			columns[i].Type = catalog.Number
			for rank := range catalog.QuantileCount {
				columns[i].Quantiles = append(columns[i].Quantiles, least+spread*float64(rank)/10)
			}
		}
	}
	return catalogOf(columns)
}

func newWorkers(cat *catalog.Catalog, count int, joins []lshshard.Edge) []*Worker {
	return nextWorkers(cat, count, joins, map[string]*Base{})
}

func nextWorkers(cat *catalog.Catalog, count int, joins []lshshard.Edge, bases map[string]*Base) []*Worker {
	members := make([]string, count)
	for i := range members {
		members[i] = fmt.Sprint("site", i)
	}
	in := Inputs{Classes: lshshard.NewClasses(cat), Owners: lshshard.NewOwners(members), Joins: joins}
	workers := make([]*Worker, count)
	for i := range workers {
		in.Self = members[i]
		workers[i] = NewWorker(in, bases[in.Self])
	}
	return workers
}

// runEpoch returns the whole graph and each member's work, and checks that the copies of a partition agree.
func runEpoch(t testing.TB, workers []*Worker) (graph []lshshard.Edge, work []Work) {
	t.Helper()
	return runKeeping(t, workers, map[string]*Base{})
}

// runKeeping is runEpoch that updates if all workers can, and leaves their bases.
func runKeeping(t testing.TB, workers []*Worker, bases map[string]*Base) (graph []lshshard.Edge, work []Work) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	gather := func(to *Worker, ask func(*Worker, string) []lshshard.Edge) (batches [][]lshshard.Edge) {
		for _, from := range workers {
			batches = append(batches, ask(from, to.in.Self))
		}
		return batches
	}
	compare, afresh := (*Worker).Update, slices.ContainsFunc(workers, func(w *Worker) bool { return !w.CanUpdate() })
	if afresh {
		compare = (*Worker).Score
	}
	for _, worker := range workers {
		done, err := compare(worker, t.Context())
		must(err)
		work = append(work, done)
	}
	for _, worker := range workers {
		if afresh {
			must(worker.Cap(t.Context(), gather(worker, (*Worker).Offered)))
		}
	}
	var copies [lshshard.Partitions][][]lshshard.Edge
	for _, worker := range workers {
		partitions, base, err := worker.Finish(t.Context(), gather(worker, (*Worker).Kept))
		must(err)
		bases[worker.in.Self] = base
		for partition, edges := range partitions.Partitions {
			copies[partition] = append(copies[partition], slices.Clone(edges))
		}
	}
	for partition, stored := range copies {
		if len(stored) != min(2, len(workers)) || !slices.Equal(stored[0], stored[len(stored)-1]) {
			t.Fatalf("the %d copies of partition %d are too few, too many or different", len(stored), partition)
		}
		graph = append(graph, stored[0]...)
	}
	return graph, work
}
