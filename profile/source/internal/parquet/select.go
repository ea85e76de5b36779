package parquet

import (
	"context"
	"slices"

	"aurum/profile/source"
	"aurum/profile/source/files"
)

// selectRows reads the pages of the selected columns only. It ignores filters.
func selectRows(ctx context.Context, file *files.File, _ string, selection source.Selection, emit source.Emit) error {
	t, err := open(ctx, file, file.Size, nil)
	if err != nil {
		return err
	}
	wanted := make([]int, len(selection.Columns))
	for i, name := range selection.Columns {
		if wanted[i] = (source.Schema{Columns: t.columns}).Index(name); wanted[i] < 0 {
			return source.NoColumnError(name)
		}
	}
	// If no column is selected, the first is read anyway, to check the footer's count of rows.
	read := wanted
	if len(read) == 0 {
		read = []int{0}
	}
	leaves, places := t.narrow(read)
	for i := range wanted {
		wanted[i] = places[wanted[i]]
	}
	t.leaves = leaves
	_, err = t.read(ctx, source.ScanOptions{}, true, func(_ int64, batch *source.Batch) error { return emit(batch.Pick(wanted, nil)) })
	return err
}

// narrow lays the table out again with only the leaves that some columns need, and says where their columns went.
func (t *table) narrow(wanted []int) (leaves []*node, places map[int]int) {
	needed := map[*node]bool{}
	for _, leaf := range t.leaves {
		if slices.ContainsFunc(leaf.columns, func(column int) bool { return slices.Contains(wanted, column) }) {
			for n := leaf; n != nil; n = n.scope {
				needed[n] = true
			}
		}
	}
	columns, binary := t.columns, t.binary
	t.columns, t.binary, places = nil, nil, map[int]int{}
	for _, leaf := range t.leaves {
		if !needed[leaf] {
			continue
		}
		leaves = append(leaves, leaf)
		for slot, column := range leaf.columns {
			if _, placed := places[column]; !placed {
				places[column] = len(t.columns)
				t.columns, t.binary = append(t.columns, columns[column]), append(t.binary, binary[column])
			}
			leaf.columns[slot] = places[column]
		}
	}
	return leaves, places
}

// markEmpty notes the cells of the next rows that have a value, but no text.
func (c *cursor) markEmpty(batch *source.Batch, rows int) {
	for row := range rows {
		index := (batch.Rows+row)*batch.Width + c.leaf.columns[0]
		if span := batch.Cells[index]; span.Start == span.End && (c.leaf.def == 0 || c.defs[c.at+row] == c.leaf.def) {
			batch.Empty = append(batch.Empty, index)
		}
	}
}
