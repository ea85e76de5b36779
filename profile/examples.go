package profile

import (
	"context"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Limits on example rows.
const (
	// MaxExamples is how many rows are shown of one fault.
	MaxExamples = 5
	// maxExampleCellBytes cuts a long cell.
	maxExampleCellBytes = 200
	// maxWatchedValues is how many of a column's first distinct values are watched for a repeat.
	maxWatchedValues = 4 << 20
)

// Suspect picks the rows in which a column holds one of the hashes or, without hashes, repeats an earlier row's value.
type Suspect struct {
	Column string
	Hashes []uint64
}

// Example is a row, by its place in the read, from 1. It holds cells, so it must stay at the site.
type Example struct {
	Row   int64
	Cells []string
}

// Examples reads a table again, and returns the first rows of each suspect, with the cells of the shown columns.
func (s *Store) Examples(ctx context.Context, id catalog.TableID, suspects []Suspect, shown []string, reading config.Reading, locate Locate) ([][]Example, error) {
	profile, err := s.Profile(id.Source, id.Table)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(suspects))
	for i, suspect := range suspects {
		names[i] = suspect.Column
	}
	scan, err := newTupleScan(s.options.Key, reading, profile, [][]string{names})
	if err != nil {
		return nil, err
	}
	src, table, err := locate()
	if err != nil {
		return nil, err
	}
	watch := &exampleWatch{Source: src, scan: scan, columns: scan.tuples[0], suspects: suspects}
	scan.tuples = nil
	if err := scan.run(ctx, watch, table, func() {}, nil); err != nil {
		return nil, err
	}
	for _, examples := range watch.found {
		for i := range examples {
			examples[i].Cells = watch.pick(examples[i].Cells, shown)
		}
	}
	return watch.found, nil
}

// exampleWatch is a source that keeps the suspect rows of its last scan, and passes no row on.
// The tuple scan that drives it settles where the columns lie and how they are written.
type exampleWatch struct {
	source.Source
	scan     *tupleScan
	suspects []Suspect
	columns  []*tupleColumn // of each suspect
	found    [][]Example    // of each suspect
	schema   source.Schema
}

func (w *exampleWatch) Scan(ctx context.Context, table source.Table, options source.ScanOptions, _ source.Emit) (_ source.Schema, err error) {
	w.found = make([][]Example, len(w.suspects))
	seen := make([]map[uint64]bool, len(w.suspects))
	for i, suspect := range w.suspects {
		seen[i] = map[uint64]bool{}
		for _, hash := range suspect.Hashes {
			seen[i][hash] = true
		}
	}
	var number int64
	w.schema, err = w.Source.Scan(ctx, table, options, func(batch *source.Batch) error {
		defer batch.Release()
		for row := range batch.Rows {
			number++
			for i, column := range w.columns {
				cell := w.scan.hashOf(column, batch.Cell(row, column.position))
				switch {
				case cell.null || len(w.found[i]) == MaxExamples:
				case seen[i][cell.hash]:
					w.found[i] = append(w.found[i], Example{number, cellsOf(batch, row)})
				case len(w.suspects[i].Hashes) == 0 && len(seen[i]) < maxWatchedValues:
					seen[i][cell.hash] = true
				}
			}
		}
		return ctx.Err()
	})
	return w.schema, err
}

func (w *exampleWatch) pick(cells, shown []string) []string {
	picked := make([]string, len(shown))
	for i, name := range shown {
		if at := w.schema.Index(name); at >= 0 && at < len(cells) {
			picked[i] = cells[at]
		}
	}
	return picked
}

func cellsOf(batch *source.Batch, row int) []string {
	cells := make([]string, batch.Width)
	for i := range cells {
		cell := batch.Cell(row, i)
		if cells[i] = strings.ToValidUTF8(string(cell[:min(len(cell), maxExampleCellBytes)]), "\uFFFD"); len(cell) > maxExampleCellBytes {
			cells[i] += "…"
		}
	}
	return cells
}
