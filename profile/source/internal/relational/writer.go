package relational

import "aurum/profile/source"

// Rows is a small result, such as a list of tables.
type Rows [][]string

// Add copies a row.
func (r *Rows) Add(cells [][]byte) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = string(cell)
	}
	*r = append(*r, row)
	return nil
}

// Writer turns a server's rows into batches, without allocating for each cell.
type Writer struct {
	emit    source.Emit
	columns []Column
	binary  []bool
	batch   *source.Batch
	column  int          // whose list is being split
	item    func([]byte) // addItem, bound once
	// selecting tells empty values from nil ones.
	selecting bool
}

// Start sets the columns of the rows to come.
func (w *Writer) Start(columns []Column) {
	w.columns, w.binary, w.item = columns, make([]bool, len(columns)), w.addItem
	for i, column := range columns {
		w.binary[i] = column.Spelling.hint() == source.HintBinary
	}
}

// Row copies one value for each column; an empty one is null. An error ends the scan.
func (w *Writer) Row(values [][]byte) error {
	if len(w.columns) == 0 {
		values = nil // the statement selects a constant
	}
	if len(values) != len(w.columns) {
		return ErrChanged
	}
	if w.batch == nil {
		w.batch = source.NewBatch(len(w.columns))
		w.batch.Binary = w.binary
	}
	batch := w.batch
	for i, value := range values {
		switch column := &w.columns[i]; {
		case len(value) == 0:
			batch.Cells = append(batch.Cells, source.Span{})
		case column.Split != nil:
			batch.Cells, w.column = append(batch.Cells, source.Span{}), i
			column.Split(value, w.item)
		case column.Spelling == Text || column.Spelling == Number:
			batch.Add(value)
		default:
			batch.Cells = append(batch.Cells, w.keep(column.Spelling, value))
		}
		if last := len(batch.Cells) - 1; w.selecting && value != nil && w.columns[i].Split == nil && batch.Cells[last].Start == batch.Cells[last].End {
			batch.Empty = append(batch.Empty, last)
		}
	}
	if batch.EndRow(); batch.Full() {
		return w.flush()
	}
	return nil
}

func (w *Writer) keep(spelling Spelling, value []byte) source.Span {
	start := len(w.batch.Data)
	w.batch.Data = spelling.spell(w.batch.Data, value)
	return source.Span{Start: uint32(start), End: uint32(len(w.batch.Data))}
}

func (w *Writer) addItem(value []byte) {
	if len(value) > 0 {
		w.batch.Put(w.batch.Rows, w.column, w.keep(w.columns[w.column].Spelling, value))
	}
}

func (w *Writer) flush() error {
	batch := w.batch
	if batch == nil {
		return nil
	}
	w.batch = nil
	return w.emit(batch)
}
