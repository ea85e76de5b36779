package profile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
)

// maxMarkerBytes spares longer text the test for a null marker. It leaves room for padding.
const maxMarkerBytes = 64

// converter picks columns from a source's batches, and spells their cells as Rows.Read promises.
type converter struct {
	columns    []convertedColumn
	binary     []bool
	ownNulls   bool
	normalizer values.Normalizer
	reader     values.Reader
	spelled    []byte
	quoted     bytes.Buffer
}

type convertedColumn struct {
	columnLists
	valueType catalog.Type
	from      int // its place in the source's batches
	// Cells that fit both conventions cannot be trusted beside one that fits only the other.
	ambiguous, contrary bool
}

func (c *converter) add(column columnLists, valueType catalog.Type) {
	c.columns = append(c.columns, convertedColumn{columnLists: column, valueType: valueType})
	c.binary = append(c.binary, valueType == catalog.Binary && !column.Reading.List)
}

func compareItems(a, b source.Item) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) }

func (c *converter) convert(in *source.Batch) (*source.Batch, error) {
	out := source.NewBatch(len(c.columns))
	out.Binary = c.binary
	slices.SortStableFunc(in.Items, compareItems)
	for row := range in.Rows {
		for i := range c.columns {
			column := &c.columns[i]
			cell := in.Cell(row, column.from)
			if len(cell) == 0 {
				if (column.valueType == catalog.Text || column.valueType == catalog.Binary) && !column.Reading.List && in.IsEmptyText(row, column.from) {
					out.Empty = append(out.Empty, len(out.Cells))
				}
				out.Cells = append(out.Cells, source.Span{})
			} else if items := itemsOf(in, row, column.from); column.Reading.List || len(items) > 0 {
				c.addList(out, column, cell, in.Data, items)
			} else {
				text, _ := c.spell(column, cell)
				out.Add(text)
			}
		}
		out.EndRow()
	}
	for i := range c.columns {
		if column := &c.columns[i]; column.ambiguous && column.contrary {
			out.Release()
			return nil, outdated(fmt.Sprintf("column %q is no longer written as it was profiled", column.Name))
		}
	}
	return out, nil
}

func itemsOf(in *source.Batch, row, column int) []source.Item {
	if len(in.Items) == 0 {
		return nil
	}
	first, _ := slices.BinarySearchFunc(in.Items, source.Item{Row: row, Column: column}, compareItems)
	end := first
	for end < len(in.Items) && in.Items[end].Row == row && in.Items[end].Column == column {
		end++
	}
	return in.Items[first:end]
}

func (c *converter) addList(out *source.Batch, column *convertedColumn, first, data []byte, rest []source.Item) {
	start := len(out.Data)
	out.Data = c.appendJSON(append(out.Data, '['), column, first)
	for _, item := range rest {
		out.Data = c.appendJSON(append(out.Data, ','), column, data[item.Start:item.End])
	}
	out.Data = append(out.Data, ']')
	out.Cells = append(out.Cells, source.Span{Start: uint32(start), End: uint32(len(out.Data))})
}

func (c *converter) appendJSON(out []byte, column *convertedColumn, cell []byte) []byte {
	switch text, kind := c.spell(column, cell); kind {
	case values.Null:
		return append(out, "null"...)
	case values.Integer, values.Number, values.Boolean:
		return append(out, text...)
	case values.Binary:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), text), '"')
	default:
		c.quoted.Reset()
		encoder := json.NewEncoder(&c.quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(string(text)) // a string always encodes
		return append(out, bytes.TrimSpace(c.quoted.Bytes())...)
	}
}

// spell returns a cell's text, which is valid until the next call. A cell that does not fit its column stays as written.
func (c *converter) spell(column *convertedColumn, cell []byte) ([]byte, values.Kind) {
	switch {
	case column.valueType == catalog.Binary:
		return cell, values.Binary
	case column.valueType == catalog.Text && (c.ownNulls || len(cell) > maxMarkerBytes || isName(cell)):
		return cell, values.Text
	}
	value := c.normalizer.Normalize(cell)
	switch {
	case value.Kind == values.Null || value.Kind == values.NA && !column.Reading.KeepsNA:
		return nil, values.Null
	case column.valueType == catalog.Text:
		return cell, values.Text
	case column.valueType == catalog.Boolean:
		if value.Kind == values.Boolean {
			return value.Text, values.Boolean
		}
		if word := values.BooleanOf(value.Text); word != "" {
			c.spelled = append(c.spelled[:0], word...)
			return c.spelled, values.Boolean
		}
		return cell, values.Text
	case column.Reading.Typed:
		var missing bool
		if value, missing = c.asTyped(column, cell, value); missing {
			return nil, values.Null
		}
	}
	switch kind := value.Kind; {
	case kind == values.Date && column.valueType == catalog.Timestamp:
		c.spelled = append(append(c.spelled[:0], value.Text...), " 00:00:00"...)
		return c.spelled, values.Timestamp
	case kind == values.Infinite,
		column.valueType.Numeric() && (kind == values.Integer || kind == values.Number),
		column.valueType.Temporal() && (kind == values.Date || kind == values.Timestamp):
		return value.Text, kind
	}
	return cell, values.Text
}

// isName tells the names Na, Nan and Null from the markers that programs write in other letter cases.
func isName(cell []byte) bool {
	name := string(cell)
	return name == "Na" || name == "Nan" || name == "Null"
}

func (c *converter) asTyped(column *convertedColumn, cell []byte, value values.Value) (_ values.Value, missing bool) {
	readings := c.reader.Read(cell, value)
	if readings != nil && readings.Mark != values.NoMark {
		return value, true
	}
	if readings == nil || readings.Temporal != column.valueType.Temporal() {
		return value, false
	}
	settled, other := readings.Under[column.Reading.Convention], readings.Under[1-column.Reading.Convention]
	switch {
	case other.Kind == values.Null:
	case settled.Kind == values.Null:
		column.contrary = true
	case !bytes.Equal(settled.Text, other.Text):
		column.ambiguous = true
	}
	return settled, false
}
