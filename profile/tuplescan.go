package profile

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/profile/source"
	"aurum/profile/values"
)

// A column remembers this many cells, of up to this many bytes, to normalise each only once.
const (
	maxKnownCells     = 1 << 13
	maxKnownCellBytes = 64
)

var errColumnsMoved = errors.New("its columns have changed since it was profiled")

// tupleColumn hashes the cells of a column that some tuples need.
type tupleColumn struct {
	*catalog.Column
	position int
	reducer  *form.Reducer // if it is wanted under a form
	// A number or date that fits both conventions is read with the one that other cells prove, or else the usual one.
	proven, seen [2]bool
	guessed      bool
	hashedCell   // of the current row
	cell         []byte
	known        map[string]hashedCell // short cells that this scan has met
}

type hashedCell struct {
	hash uint64
	null bool
}

// tupleScan reads a table for its tuples.
type tupleScan struct {
	key        values.Key
	reading    config.Reading
	columns    []*tupleColumn
	tuples     [][]*tupleColumn
	normalizer values.Normalizer
	reader     values.Reader
}

func newTupleScan(key values.Key, reading config.Reading, profile *catalog.Table, wanted [][]string) (*tupleScan, error) {
	s := &tupleScan{key: key, reading: reading, tuples: make([][]*tupleColumn, len(wanted))}
	byName := map[string]*tupleColumn{}
	for i, names := range wanted {
		for _, name := range names {
			if byName[name] == nil {
				column, f := form.Cut(name)
				at := slices.IndexFunc(profile.Columns, func(c catalog.Column) bool { return c.Name == column })
				if at < 0 {
					return nil, errColumnsMoved
				}
				byName[name] = &tupleColumn{Column: &profile.Columns[at], position: at}
				if f != "" {
					byName[name].reducer = form.NewReducer(f.Steps())
				}
				s.columns = append(s.columns, byName[name])
			}
			s.tuples[i] = append(s.tuples[i], byName[name])
		}
	}
	return s, nil
}

// tupleVisitor gets the columns of one of the wanted tuples, for a row in which none of them is null.
type tupleVisitor func(scan *tupleScan, tuple int, columns []*tupleColumn)

// run scans once. Only the end of a scan shows where the columns lie and how they are written, so a wrong
// assumption about either costs a second scan. It calls start before each.
func (s *tupleScan) run(ctx context.Context, src source.Source, table source.Table, start func(), add tupleVisitor) error {
	for range 2 {
		start()
		for _, c := range s.columns {
			c.known = map[string]hashedCell{}
		}
		schema, err := src.Scan(ctx, table, source.ScanOptions{}, func(batch *source.Batch) error {
			defer batch.Release()
			s.visit(batch, add)
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		settled := true
		for _, c := range s.columns {
			at := schema.Index(c.Name)
			switch {
			// A row that has shifted since the profile may have put withheld cells in a column that is shared.
			case at < 0 || !reflect.DeepEqual(c.Provenance.Merge(schema.Columns[at].Provenance), c.Provenance):
				return errColumnsMoved
			case at != c.position:
				c.position, settled = at, false
			case c.guessed && c.seen != c.proven:
				c.proven, settled = c.seen, false
			}
			c.seen, c.guessed = c.proven, false
		}
		if settled {
			return nil
		}
	}
	return errColumnsMoved
}

func (s *tupleScan) visit(batch *source.Batch, add tupleVisitor) {
	for row := range batch.Rows {
		for _, c := range s.columns {
			c.cell = batch.Cell(row, c.position)
			c.hashedCell = s.hashOf(c, c.cell)
		}
		for i, tuple := range s.tuples {
			if !slices.ContainsFunc(tuple, func(c *tupleColumn) bool { return c.null }) {
				add(s, i, tuple)
			}
		}
	}
}

func (s *tupleScan) hashOf(c *tupleColumn, cell []byte) hashedCell {
	hashed, known := c.known[string(cell)]
	if !known {
		value := s.valueOf(c, cell)
		if c.reducer != nil && value.Kind != values.Null {
			if value = (values.Value{Text: c.reducer.Reduce(cell)}); len(value.Text) > 0 {
				value.Kind = values.Text
			}
		}
		hashed = hashedCell{s.key.Hash(value.Text), value.Kind == values.Null}
		if len(c.known) < maxKnownCells && len(cell) <= maxKnownCellBytes {
			c.known[string(cell)] = hashed
		}
	}
	return hashed
}

func (s *tupleScan) valueOf(c *tupleColumn, cell []byte) values.Value {
	if c.Type == catalog.Binary && len(cell) > 0 {
		return values.Value{Kind: values.Binary, Text: cell}
	}
	value := s.normalizer.Normalize(cell)
	switch {
	case value.Kind == values.Null || c.Type == catalog.Text:
		return value
	case value.Kind == values.NA:
		return values.Value{}
	}
	readings := s.reader.Read(cell, value)
	if readings == nil {
		return value
	}
	first, second := readings.Under[0], readings.Under[1]
	switch {
	case readings.Mark != values.NoMark:
		return values.Value{}
	case first.Kind == values.Null && second.Kind == values.Null:
		return value
	case second.Kind == values.Null:
		c.seen[0] = true
		return first
	case first.Kind == values.Null:
		c.seen[1] = true
		return second
	case slices.Equal(first.Text, second.Text):
		return first
	}
	c.guessed = true
	if c.proven[1] || !c.proven[0] && s.usuallySecond(c, readings) {
		return second
	}
	return first
}

func (s *tupleScan) usuallySecond(c *tupleColumn, readings *values.Readings) bool {
	if readings.Temporal {
		return s.reading.DateOrder == config.DayFirst || s.reading.DateOrder != config.MonthFirst && !readings.Slashes
	}
	return c.Type == catalog.Integer && readings.Under[0].Kind != values.Integer ||
		s.reading.Decimal == config.DecimalComma && readings.Under[1].Kind == values.Integer
}
