package sqlite

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"aurum/profile/source"
)

func samplePositions(t *testing.T, path string, options source.SampleOptions) (positions []int, found source.Sample, err error) {
	src := open(path)
	_, err = src.List(t.Context())
	must(t, err)
	found, err = src.(source.Sampler).Sample(t.Context(), source.Table{Name: "t"}, options, func(batch *source.Batch) error {
		for row := range batch.Rows {
			position, err := strconv.Atoi(string(batch.Cell(row, 1)))
			must(t, err)
			positions = append(positions, position)
		}
		return nil
	})
	return positions, found, err
}

func TestSamplesCoverTheTableEvenly(t *testing.T) {
	const rows, wanted, parts = 5000, 500, 5
	for name, layout := range map[string]struct{ table, id string }{
		"dense":         {"(id INTEGER PRIMARY KEY, i)", "i - 100"},
		"with gaps":     {"(id INTEGER PRIMARY KEY, i)", "iif(i < 2500, i, 5 * i)"},
		"sparse":        {"(id INTEGER PRIMARY KEY, i)", "iif(i = 0, -9223372036854775808, iif(i = 4999, 9223372036854775807, i))"},
		"without rowid": {"(id TEXT PRIMARY KEY, i) WITHOUT ROWID", "printf('%05d', i)"},
		"hidden rowid":  {"(_ROWID_, i)", "7"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.db")
			create(t, path, fmt.Sprintf(`CREATE TABLE t %s;
				WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO t SELECT %s, i FROM n`, layout.table, rows-1, layout.id))
			positions, found, err := samplePositions(t, path, source.SampleOptions{Rows: wanted, Seed: 1})
			must(t, err)
			if len(positions) > wanted || found.TableRows != rows || len(found.Schema.Columns) != 2 {
				t.Fatalf("got %d rows and %+v", len(positions), found)
			}
			var counts [parts]int
			for _, position := range positions {
				counts[position*parts/rows]++
			}
			if slices.Min(counts[:]) < 70 || slices.Max(counts[:]) > 130 {
				t.Errorf("the fifths of the table gave %v rows", counts)
			}
			if others, _, _ := samplePositions(t, path, source.SampleOptions{Rows: wanted, Seed: 2}); slices.Equal(others, positions) {
				t.Error("another seed gave the same rows")
			}
			if all, _, _ := samplePositions(t, path, source.SampleOptions{Rows: 2 * rows}); len(all) != rows {
				t.Errorf("a sample larger than the table gave %d rows", len(all))
			}
		})
	}
}

func TestAVirtualTableHasNoSample(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	create(t, path, `PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 't', 't', 0, 'CREATE VIRTUAL TABLE t USING fts5(a, b)')`)
	if _, _, err := samplePositions(t, path, source.SampleOptions{Rows: 1}); !errors.Is(err, source.ErrNoSample) {
		t.Errorf("got %v", err)
	}
}
