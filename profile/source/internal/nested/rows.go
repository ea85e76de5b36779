package nested

import (
	"context"

	"aurum/profile/source"
)

const (
	// heldBatches is how many batches wait for the end of a first pass, so that a small table needs no second.
	heldBatches = 32
	itemBytes   = 24 // the size of a source.Item
)

// rows packs cells into batches.
type rows struct {
	emit    source.Emit
	columns []*field
	row     []source.Span
	batch   *source.Batch // nil in a first pass whose rows were given up
	held    []*source.Batch
}

func (r *rows) put(column int, cell []byte) error {
	if len(r.batch.Data)+len(cell)+len(r.batch.Items)*itemBytes > MaxRowBytes {
		return ErrRow
	}
	span := r.batch.Keep(cell)
	if r.row[column] == (source.Span{}) {
		r.row[column] = span
	} else {
		r.batch.Items = append(r.batch.Items, source.Item{Row: r.batch.Rows, Column: column, Span: span})
	}
	return nil
}

// endRow reports whether the batch is full.
func (r *rows) endRow() bool {
	b, width := r.batch, len(r.row)
	if width > b.Width {
		cells := make([]source.Span, b.Rows*width)
		for row := range b.Rows {
			copy(cells[row*width:], b.Cells[row*b.Width:(row+1)*b.Width])
		}
		b.Cells, b.Width = append(b.Cells[:0], cells...), width
	}
	b.Cells = append(b.Cells, r.row...)
	b.EndRow()
	clear(r.row)
	return b.Full() || len(b.Items) >= source.BatchCells
}

func (r *rows) flush(hold bool) error {
	full := r.batch
	r.batch = source.NewBatch(len(r.row))
	if !hold {
		return r.send(full)
	}
	if r.held = append(r.held, full); len(r.held) > heldBatches || len(full.Data) > heldBatches*source.BatchBytes {
		r.abandon()
	}
	return nil
}

func (r *rows) abandon() {
	for _, batch := range r.held {
		batch.Release()
	}
	r.batch, r.held = nil, nil
}

func (r *rows) send(batch *source.Batch) error {
	for i, f := range r.columns[:batch.Width] {
		if f.saw&sawBytes != 0 {
			if batch.Binary == nil {
				batch.Binary = make([]bool, batch.Width)
			}
			batch.Binary[i] = true
		}
	}
	return r.emit(batch)
}

func (r *rows) finish(ctx context.Context) error {
	for _, batch := range append(r.held, r.batch) {
		if err := ctx.Err(); err != nil || batch.Rows == 0 {
			return err
		}
		if err := r.send(batch); err != nil {
			return err
		}
	}
	return ctx.Err()
}
