package inputs

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"

	"aurum/profile/catalog"
)

func sketchedTable(seed uint64, hashes int) *catalog.Table {
	sample := func(count int) (sample []uint64) {
		for range count {
			seed++
			sample = append(sample, seed)
		}
		return sample
	}
	return &catalog.Table{Columns: []catalog.Column{{}, {
		Sample: sample(hashes), Terms: []catalog.Term{{Hash: uint32(seed), Count: 2}},
		Forms:  []catalog.Reduced{{Column: catalog.Column{Sample: sample(3)}}},
		Splits: []catalog.Split{{{Sample: sample(1)}, {Sample: sample(2)}}},
	}}}
}

func TestShelvedSketchesLastAsLongAsTheirTables(t *testing.T) {
	s, kept := &shelf{dir: t.TempDir()}, map[int]*catalog.Table{}
	sizeOf := func(n int) int { return n * n * slabBytes / itemBytes / 1000 } // the last ones need a slab of their own
	for n := range 40 {
		table := sketchedTable(uint64(n), sizeOf(n))
		if s.put(table).slab == nil {
			t.Fatalf("table %d stays in memory", n)
		}
		if n%3 == 0 {
			kept[n] = table
		}
		runtime.GC()
	}
	for n, table := range kept {
		if !reflect.DeepEqual(table, sketchedTable(uint64(n), sizeOf(n))) {
			t.Errorf("table %d has changed", n)
		}
	}
}

func TestSketchesStayInMemoryWithoutADisk(t *testing.T) {
	s, table := &shelf{dir: filepath.Join(os.DevNull, "none")}, sketchedTable(1, 5)
	if s.put(table).slab != nil || !reflect.DeepEqual(table, sketchedTable(1, 5)) {
		t.Errorf("got %+v", table)
	}
}
