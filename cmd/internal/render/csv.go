package render

import (
	"encoding/csv"
	"io"
	"strconv"

	"aurum/agent/inert"
)

// CSV writes rows whose text no spreadsheet will run as a formula.
type CSV struct {
	writer *csv.Writer
	record []string
}

// NewCSV starts a file with its header. A failure to write it shows in Row or Flush.
func NewCSV(to io.Writer, header ...string) *CSV {
	file := &CSV{writer: csv.NewWriter(to)}
	_ = file.Row(header...)
	return file
}

// Row adds a row.
func (c *CSV) Row(cells ...string) error {
	c.record = c.record[:0]
	for _, cell := range cells {
		c.record = append(c.record, inertCell(cell))
	}
	return c.writer.Write(c.record)
}

// Flush writes what is buffered.
func (c *CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

func inertCell(cell string) string { return Escape(inert.NoFormula(cell)) }

// Exact writes a number with all its digits.
func Exact[N int | int64 | float64](n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
