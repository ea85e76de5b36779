package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// maxPartWarnings keeps a doubt that every part shares from flooding the problems.
const maxPartWarnings = 5

// union lays the rows of parts out in one schema, whose columns are matched by name and keep their first place.
type union struct {
	ctx       context.Context
	emit      source.Emit
	schema    source.Schema
	places    map[string]int
	spellings map[string]string // of the names, by their lower case
	layouts   layouts
	warned    map[string]bool
	stored    bool // a part has had columns of its own
	// headed is set once a part has named a column, and apart once two such parts have shared none.
	headed, apart bool
}

// layout says where one part's cells go.
type layout struct {
	places []int // of the part's columns
	keys   []placedKey
	width  int
}

type placedKey struct {
	place int
	value []byte
}

func newUnion(ctx context.Context, emit source.Emit) *union {
	return &union{ctx: ctx, emit: emit, places: map[string]int{}, spellings: map[string]string{}, warned: map[string]bool{}}
}

// add takes in a part's schema, and returns the receiver of its rows.
func (u *union) add(name string, keys []partitionKey, schema source.Schema) (source.Emit, error) {
	var l layout
	before := len(u.schema.Columns)
	names := u.matchNames(schema.Columns)
	for i, column := range schema.Columns {
		column.Name = names[i]
		l.places = append(l.places, u.place(column))
	}
	if len(l.places) > 0 {
		if u.stored && slices.Min(l.places) >= before {
			u.warn(name, "it shares no column with the parts before it; if it is another table, move it out of the folder, and if it has no header, set header: false")
		}
		if slices.ContainsFunc(schema.Columns, func(c source.Column) bool { return !c.Unnamed }) {
			u.apart = u.apart || (u.headed && slices.Min(l.places) >= before)
			u.headed = true
		}
		u.stored = true
	}
	for _, key := range keys {
		place, known := u.places[key.name]
		if !known {
			place = u.place(source.Column{Name: key.name})
		}
		l.keys = append(l.keys, placedKey{place, []byte(key.value)})
	}
	if l.width = len(u.schema.Columns); l.width > MaxPartColumns {
		return nil, fmt.Errorf("the parts have more than %d columns together", MaxPartColumns)
	}
	u.layouts.add(name, names, schema.Layout)
	u.schema.Partitions = append(u.schema.Partitions, schema.Partitions...)
	u.schema.LeftOut.Merge(name, schema.LeftOut)
	if len(schema.Further) > 0 {
		u.warn(name, "it holds further tables, which are not read")
	}
	u.schema.Comment = cmp.Or(u.schema.Comment, schema.Comment)
	u.schema.DoubtfulNames = u.schema.DoubtfulNames || schema.DoubtfulNames
	u.schema.OwnNulls = u.schema.OwnNulls || schema.OwnNulls
	for _, warning := range schema.Warnings {
		u.warn(name, warning)
	}
	return func(batch *source.Batch) error { return u.rearrange(batch, l) }, nil
}

// matchNames gives a part's columns the names that earlier parts have for them, if only letter case differs.
func (u *union) matchNames(columns []source.Column) []string {
	names, own := make([]string, len(columns)), map[string]int{}
	for _, column := range columns {
		own[strings.ToLower(column.Name)]++
	}
	for i, column := range columns {
		names[i] = column.Name
		lower := strings.ToLower(column.Name)
		if _, known := u.places[column.Name]; !known && own[lower] == 1 {
			names[i] = cmp.Or(u.spellings[lower], column.Name)
		}
		u.spellings[lower] = cmp.Or(u.spellings[lower], column.Name)
	}
	return names
}

func (u *union) place(column source.Column) int {
	place, known := u.places[column.Name]
	if !known {
		u.places[column.Name] = len(u.schema.Columns)
		u.schema.Columns = append(u.schema.Columns, column)
		return len(u.schema.Columns) - 1
	}
	first := &u.schema.Columns[place]
	first.Comment = cmp.Or(first.Comment, column.Comment)
	first.Provenance = first.Provenance.Merge(column.Provenance)
	first.Unnamed = first.Unnamed && column.Unnamed
	first.Hint = max(first.Hint, column.Hint) // a part in which the column is all null may have no hint
	return place
}

// finish returns the schema. A part may lack the header that the others have, and its first row may have been
// taken for one, so its columns may be any of theirs.
func (u *union) finish(patterned bool) source.Schema {
	u.schema.Layout = u.layouts.whole(patterned)
	u.schema.DoubtfulNames = u.schema.DoubtfulNames || u.apart
	for i, column := range u.schema.Columns {
		if u.apart || (u.headed && column.Unnamed) {
			u.schema.Columns[i].Trace(catalog.Provenance{AnyColumn: true})
		}
	}
	return u.schema
}

func (u *union) warn(part, warning string) {
	if !u.warned[warning] && len(u.warned) < maxPartWarnings {
		u.warned[warning] = true
		u.schema.Warnings = append(u.schema.Warnings, part+": "+warning)
	}
}

// rearrange copies rows into new batches, since the union may be far wider than the part.
func (u *union) rearrange(in *source.Batch, l layout) error {
	defer in.Release()
	var binary []bool
	if slices.Contains(in.Binary, true) {
		binary = make([]bool, l.width)
		for column, raw := range in.Binary[:min(len(in.Binary), len(l.places))] {
			binary[l.places[column]] = raw
		}
	}
	slices.SortStableFunc(in.Items, func(a, b source.Item) int { return cmp.Compare(a.Row, b.Row) })
	items := in.Items
	for row := 0; row < in.Rows; {
		if err := u.ctx.Err(); err != nil {
			return err
		}
		out := source.NewBatch(l.width)
		out.Binary = binary
		for ; row < in.Rows && !out.Full(); row++ {
			for ; len(items) > 0 && items[0].Row == row; items = items[1:] {
				item := items[0]
				out.Items = append(out.Items, source.Item{Row: out.Rows, Column: l.places[item.Column], Span: out.Keep(in.Data[item.Start:item.End])})
			}
			l.copyRow(out, in, row)
		}
		if err := u.emit(out); err != nil {
			return err
		}
	}
	return nil
}

// copyRow lets a value in the file win over that of a partition key with the same name.
func (l layout) copyRow(out, in *source.Batch, row int) {
	out.EndRow()
	cells := out.Cells[len(out.Cells)-l.width:]
	for column, place := range l.places {
		cells[place] = out.Keep(in.Cell(row, column))
	}
	for _, key := range l.keys {
		if cell := &cells[key.place]; cell.Start == cell.End {
			*cell = out.Keep(key.value)
		}
	}
}
