package logs

import (
	"context"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/source"
)

// table packs records into batches, and notes what their values hold.
type table struct {
	ctx    context.Context
	emit   source.Emit
	names  []string
	places map[string]int
	vetted []*share.FreeText
	rows   int64

	text  []byte // of the open record
	cells []source.Span
	batch *source.Batch
	// selected is nil in a scan.
	selected []string
}

// choose has only some columns emitted. A log that may yet bring new ones lacks none.
func (t *table) choose(selection *source.Selection, openEnded bool) error {
	if selection == nil {
		return nil
	}
	t.selected = append([]string{}, selection.Columns...)
	for _, name := range t.selected {
		if _, known := t.places[name]; !known && !openEnded && name != detailsColumn {
			return source.NoColumnError(name)
		}
	}
	return nil
}

// place is negative once there are too many columns.
func (t *table) place(name string) int {
	at, known := t.places[name]
	if known {
		return at
	}
	if len(t.names) >= MaxColumns && name != messageColumn && name != detailsColumn {
		return -1
	}
	t.places[name], t.names = len(t.names), append(t.names, name)
	t.cells, t.vetted = append(t.cells, source.Span{}), append(t.vetted, new(share.FreeText))
	return len(t.names) - 1
}

// set fails if a value has no column, or the record has another there.
func (t *table) set(name string, value []byte) bool {
	if len(value) == 0 {
		return true
	}
	at := t.place(name)
	if at < 0 || t.cells[at].End > 0 {
		return false
	}
	if t.selected == nil {
		t.vetted[at].Add(value)
	}
	t.cells[at] = source.Span{Start: uint32(len(t.text)), End: uint32(len(t.text) + len(value))}
	t.text = append(t.text, value...)
	return true
}

func (t *table) endRow() error {
	if t.batch != nil && (t.batch.Width < len(t.cells) || t.batch.Full()) {
		if err := t.flush(); err != nil {
			return err
		}
	}
	if t.batch == nil {
		t.batch = source.NewBatch(len(t.cells))
	}
	for _, cell := range t.cells {
		t.batch.Add(t.text[cell.Start:cell.End])
	}
	t.batch.EndRow()
	clear(t.cells)
	t.text, t.rows = t.text[:0], t.rows+1
	return nil
}

func (t *table) flush() error {
	batch := t.batch
	if t.batch = nil; batch == nil || t.ctx.Err() != nil {
		return t.ctx.Err()
	}
	if t.selected != nil {
		places := make([]int, len(t.selected))
		for i, name := range t.selected {
			places[i] = slices.Index(t.names[:batch.Width], name)
		}
		batch = batch.Pick(places, nil)
	}
	return t.emit(batch)
}

// columns says that free text may hold the cells of any other column: a line that goes its own way is all message.
// A rule on the message holds for the values that were taken from it.
func (t *table) columns(labels map[string]string) []source.Column {
	columns, taken := make([]source.Column, len(t.names)), map[string]bool{}
	for _, name := range labels {
		taken[name] = true
	}
	for i, name := range t.names {
		columns[i] = source.Column{Name: name, Unnamed: true}
		if t.vetted[i].Trace(&columns[i]); name == messageColumn || name == detailsColumn {
			columns[i].Trace(catalog.Provenance{AnyColumn: true})
		} else if taken[name] {
			columns[i].Trace(catalog.Provenance{Fields: []string{messageColumn}})
		}
	}
	return columns
}
