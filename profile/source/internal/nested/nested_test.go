package nested

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"aurum/profile/source"
	"aurum/profile/source/sourcetest"
)

// read gives rows records, each an object whose fields are written by fill.
func read(t *testing.T, rows int, fill func(b *Builder, row int)) (sourcetest.Table, error) {
	table, _, err := sourcetest.Collect(func(emit source.Emit) (source.Schema, error) {
		return Read(t.Context(), emit, func(b *Builder) error {
			for row := range rows {
				b.BeginObject()
				fill(b, row)
				b.End()
				if err := b.EndRow(); err != nil {
					return err
				}
			}
			return nil
		})
	})
	return table, err
}

func set(b *Builder, value string, path ...string) {
	if b.KeyString(path[0]); len(path) == 1 {
		b.Text([]byte(value))
		return
	}
	b.BeginObject()
	set(b, value, path[1:]...)
	b.End()
}

func TestAMapIsFoundWhereverItsLastKeyAppears(t *testing.T) {
	const rows = 2 * source.BatchCells
	for _, odd := range []int{0, MaxKeys, rows - 1} {
		table, err := read(t, rows, func(b *Builder, row int) {
			key := fmt.Sprint("k", row%MaxKeys)
			if row == odd {
				key = "odd"
			}
			set(b, "x", "by", key, "n")
		})
		if err != nil || !slices.Equal(table.Columns, []string{"by.key", "by.value.n"}) || len(table.Rows) != rows || !slices.Equal(table.Rows[odd], []string{"odd", "x"}) {
			t.Errorf("row %d: columns %.5q, %d rows, error %v", odd, table.Columns, len(table.Rows), err)
		}
	}
}

func TestWhichKeysAreData(t *testing.T) {
	for name, test := range map[string]struct {
		rows, columns int
		fill          func(*Builder, int)
	}{
		"as many keys as allowed":  {500, MaxKeys, func(b *Builder, row int) { set(b, "x", "by", fmt.Sprint(row%MaxKeys)) }},
		"a map inside a map":       {500, 3, func(b *Builder, row int) { set(b, "x", "by", fmt.Sprint(row), fmt.Sprint(row)) }},
		"the record is a map":      {500, 3, func(b *Builder, row int) { set(b, "x", "id"); set(b, "x", fmt.Sprint(row)) }},
		"the record is a vast map": {MaxColumns + 9, 3, func(b *Builder, row int) { set(b, "x", "id"); set(b, "x", fmt.Sprint(row)) }},
		"a wide table, too large to hold": {4000, 300, func(b *Builder, _ int) {
			for i := range 300 {
				set(b, "x", fmt.Sprint("f", i))
			}
		}},
	} {
		if table, err := read(t, test.rows, test.fill); err != nil || len(table.Columns) != test.columns || len(table.Rows) != test.rows {
			t.Errorf("%s: %d columns, %d rows, error %v", name, len(table.Columns), len(table.Rows), err)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, fill := range map[error]func(*Builder, int){
		ErrDepth: func(b *Builder, _ int) { set(b, "x", strings.Split(strings.Repeat("a", MaxDepth+1), "")...) },
		ErrCell:  func(b *Builder, _ int) { b.KeyString("a"); b.Text(make([]byte, MaxCellBytes+1)) },
		ErrColumns: func(b *Builder, _ int) {
			for i := range MaxColumns + 1 {
				set(b, "x", fmt.Sprint(i/2500), fmt.Sprint(i/50%50), fmt.Sprint(i%50))
			}
		},
	} {
		if _, err := read(t, 1, fill); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
