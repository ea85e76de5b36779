package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/values"
)

// ErrOutdated says that a table cannot be read by its profile any more.
var ErrOutdated = errors.New("run refresh, and try again")

// Rows reads a profiled table's own values, in the types that its profile found.
type Rows struct {
	// Columns have their private names. A column of lists, or of integers beyond 64 bits, is text.
	Columns []catalog.Column
	// Count is how many rows the profile saw.
	Count int64

	id     catalog.TableID
	source source.Source
	record *record
	types  []catalog.Type // of the values, also in lists
}

// Rows prepares to read a table. It does not touch the source.
func (s *Store) Rows(src Source, table string) (*Rows, error) {
	stored, profile, err := s.decode(tableName{src.Name, table})
	if err != nil {
		return nil, err
	}
	rows := &Rows{Columns: profile.Columns, Count: profile.Rows, id: profile.ID, source: src.Source, record: stored}
	for i, column := range rows.record.Columns {
		if rows.types = append(rows.types, rows.Columns[i].Type); column.Reading.List || rows.IsWide(i) {
			rows.Columns[i].Type = catalog.Text
		}
	}
	return rows, nil
}

// IsWide reports whether a column has integers that only text can hold.
func (r *Rows) IsWide(column int) bool {
	reading := r.record.Columns[column].Reading
	return r.types[column] == catalog.Integer && reading.Wide && !reading.List
}

func outdated(cause string) error { return fmt.Errorf("%s; %w", cause, ErrOutdated) }

var errOtherColumns = outdated(errColumnsMoved.Error())

// Read streams rows whose cell i belongs to selection.Columns[i], from one goroutine at a time. It may ignore any filter.
// Text and bytes are as stored, other values are spelt as machines do, and lists are JSON arrays.
// An error of emit is returned as it is.
func (r *Rows) Read(ctx context.Context, selection source.Selection, emit source.Emit) error {
	c := &converter{ownNulls: r.record.OwnNulls}
	for _, name := range selection.Columns {
		at := r.record.index(name)
		if at < 0 {
			return fmt.Errorf("%s: %w", catalog.ColumnID{TableID: r.id, Column: name}, ErrUnknown)
		}
		c.add(r.record.Columns[at], r.types[at])
	}
	var refusal error
	convert := func(in *source.Batch) error {
		defer in.Release()
		out, err := c.convert(in)
		if err != nil {
			return err
		}
		if refusal = emit(out); refusal != nil {
			return refusal
		}
		return ctx.Err()
	}
	err := r.choose(ctx, c, selection.Filters, convert)
	if errors.Is(err, source.ErrNoSelect) {
		err = r.scan(ctx, c, convert)
	}
	switch {
	case refusal != nil || err == nil:
		return refusal
	case errors.Is(err, source.ErrNoColumn):
		err = errOtherColumns
	}
	return fmt.Errorf("%s: %w", r.id, err)
}

// choose has the source find the columns by name, which holds whatever else has changed.
func (r *Rows) choose(ctx context.Context, c *converter, filters []source.Filter, emit source.Emit) error {
	var selection source.Selection
	for i := range c.columns {
		column := &c.columns[i]
		if column.Derived {
			return source.ErrNoSelect
		}
		if column.from = slices.Index(selection.Columns, column.Name); column.from < 0 {
			column.from, selection.Columns = len(selection.Columns), append(selection.Columns, column.Name)
		}
	}
	for _, filter := range filters {
		if r.meansTheSame(filter) {
			selection.Filters = append(selection.Filters, filter)
		}
	}
	return source.Select(ctx, r.source, source.Table{Name: r.id.Table}, selection, emit)
}

// meansTheSame reports whether a filter on converted values can be put to the stored ones.
func (r *Rows) meansTheSame(filter source.Filter) bool {
	at := r.record.index(filter.Column)
	if at < 0 || r.record.Columns[at].Derived || r.record.Columns[at].Reading.List {
		return false
	}
	switch filter.Value.(type) {
	case int64, float64:
		return r.types[at].Numeric() && r.record.Columns[at].Reading.Convention == values.Point
	case string:
		return filter.Temporal && r.types[at].Temporal() || !filter.Temporal && r.types[at] == catalog.Text
	}
	return false
}

// scan takes the columns by position. A scan names them only at its end, so the stored positions hold only for
// the version that was profiled. A table without a version is scanned twice.
func (r *Rows) scan(ctx context.Context, c *converter, emit source.Emit) error {
	table, err := r.locate(ctx)
	if err != nil {
		return err
	}
	for i := range c.columns {
		c.columns[i].from = c.columns[i].Position
	}
	if table.Version == "" && len(c.columns) > 0 {
		schema, err := r.source.Scan(ctx, table, source.ScanOptions{}, func(batch *source.Batch) error {
			batch.Release()
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		for i := range c.columns {
			if c.columns[i].from = schema.Index(c.columns[i].Name); c.columns[i].from < 0 {
				return errOtherColumns
			}
		}
	}
	schema, err := r.source.Scan(ctx, table, source.ScanOptions{}, emit)
	if err == nil && slices.ContainsFunc(c.columns, func(column convertedColumn) bool { return schema.Index(column.Name) != column.from }) {
		return errOtherColumns
	}
	return err
}

func (r *Rows) locate(ctx context.Context) (source.Table, error) {
	listing, err := r.source.List(ctx)
	if err != nil {
		return source.Table{}, err
	}
	table, found := source.Find(r.id.Table, func(name string) (source.Table, bool) {
		if at := slices.IndexFunc(listing.Tables, func(t source.Table) bool { return t.Name == name }); at >= 0 {
			return listing.Tables[at], true
		}
		return source.Table{}, false
	})
	if found && table.Version != "" && table.Version != r.record.Version {
		return source.Table{}, outdated("it has changed since it was profiled")
	}
	if found {
		return table, nil
	}
	for _, problem := range listing.Problems {
		if liesUnder(r.id.Table, map[string]bool{problem.Name: true}) {
			return source.Table{}, problem.Err
		}
	}
	return source.Table{}, outdated("its source no longer has it")
}
