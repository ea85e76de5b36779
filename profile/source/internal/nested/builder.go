// Package nested flattens records into rows: a nested field is the column a.b, and a list's items are its column's values.
package nested

import (
	"context"
	"fmt"

	"aurum/profile/source"
)

// The limits on one table.
const (
	MaxDepth     = 100
	MaxColumns   = 16384
	MaxCellBytes = 64 << 20
	MaxRowBytes  = 512 << 20
	// MaxKeys is how many different keys an object may have before they count as data.
	MaxKeys = 100
	// maxFields bounds the memory for fields that may yet turn out to be the keys of maps.
	maxFields = 1 << 20
)

// The refusals, which hold neither names nor values.
var (
	ErrDepth   = fmt.Errorf("values are nested more than %d deep", MaxDepth)
	ErrColumns = fmt.Errorf("the records have more than %d different fields", MaxColumns)
	ErrCell    = fmt.Errorf("a value is larger than %d MiB", MaxCellBytes>>20)
	ErrRow     = fmt.Errorf("a record is larger than %d MiB", MaxRowBytes>>20)
)

// Builder takes records as events. A record is one value, usually an object, followed by EndRow.
// It copies what it is given. After a fault it ignores events, and EndRow returns the fault.
type Builder struct {
	ctx    context.Context
	root   *field
	at     *field // receives the next value
	open   []frame
	fields int
	rows   rows
	// survey says that maps are still being looked for, so that no batch may leave yet.
	survey bool
	record int64
	err    error
}

// frame is an open object or list.
type frame struct {
	field    *field
	previous *field // of the last key, since keys tend to keep their order
	fixed    bool
}

// New returns a builder that reads in one pass, and so takes no object for a map. It suits schemas without maps;
// others need Read. Call Finish after the last row.
func New(ctx context.Context, emit source.Emit) *Builder {
	root := &field{}
	return &Builder{ctx: ctx, root: root, at: root, rows: rows{emit: emit, batch: source.NewBatch(0)}}
}

// Declare makes the field at a path of keys a column, even if no record has it.
func (b *Builder) Declare(path ...string) {
	f := b.root
	for _, key := range path {
		if f.folded() {
			return
		}
		f = b.child(f, []byte(key))
	}
	b.reserve(f)
}

// BeginObject opens an object whose keys may be data. Key comes before each value, and End closes it.
func (b *Builder) BeginObject() { b.begin(false) }

// BeginStruct opens an object whose keys come from a schema, and stay columns however many they are.
func (b *Builder) BeginStruct() { b.begin(true) }

// BeginList opens a list. Its items follow, and End closes it.
func (b *Builder) BeginList() { b.begin(false) }

func (b *Builder) begin(fixed bool) {
	if b.err == nil && len(b.open) == MaxDepth {
		b.err = ErrDepth
	}
	if b.err == nil {
		b.open = append(b.open, frame{field: b.at, fixed: fixed})
	}
}

// End closes the innermost object or list.
func (b *Builder) End() {
	if b.err != nil {
		return
	}
	last := len(b.open) - 1
	b.at, b.open = b.open[last].field, b.open[:last]
	b.Null()
}

// Key names the next value of the innermost object.
func (b *Builder) Key(key []byte) {
	if b.err != nil {
		return
	}
	top := &b.open[len(b.open)-1]
	parent, guess := top.field, top.field.first
	if top.previous != nil {
		guess = top.previous.next
	}
	if guess == nil || parent.folded() || guess.key != string(key) {
		guess = parent.children[string(key)]
	}
	if guess == nil && b.survey && !top.fixed && !parent.folded() && len(parent.children) >= b.keyLimit(parent) {
		b.fold(parent)
	}
	if guess == nil && parent.folded() {
		parent.folds.Add(key)
		b.put(parent.keys, key, sawText)
		b.at = parent.values
		return
	}
	if guess == nil {
		guess = b.child(parent, key)
	}
	parent.fixed = top.fixed
	if parent == b.root {
		guess.count(b.record)
	}
	b.at, top.previous = guess, guess
}

// KeyString is Key for a string.
func (b *Builder) KeyString(key string) { b.Key([]byte(key)) }

// Text adds a value. Empty text is null.
func (b *Builder) Text(cell []byte) { b.put(b.at, cell, sawText) }

// Number adds a machine-written number.
func (b *Builder) Number(cell []byte) { b.put(b.at, cell, sawNumber) }

// Bytes adds raw bytes.
func (b *Builder) Bytes(cell []byte) { b.put(b.at, cell, sawBytes) }

// Null adds a missing value. Its field is a column all the same, unless it has fields of its own.
func (b *Builder) Null() {
	if b.at != b.root {
		b.reserve(b.at)
	}
}

// Err returns the first fault, for readers that want to stop inside a record.
func (b *Builder) Err() error { return b.err }

func (b *Builder) put(f *field, cell []byte, saw kinds) {
	switch {
	case b.err != nil:
	case len(cell) > MaxCellBytes:
		b.err = ErrCell
	case len(cell) == 0:
		if f != b.root {
			b.reserve(f)
		}
	default:
		f.saw |= saw
		if b.place(f); b.err == nil && b.rows.batch != nil {
			b.err = b.rows.put(f.column-1, cell)
		}
	}
}

// EndRow closes a record. Its error ends the scan.
func (b *Builder) EndRow() error {
	b.at = b.root
	b.record++
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	if b.err == nil && b.rows.batch != nil && b.rows.endRow() {
		b.err = b.rows.flush(b.survey)
	}
	return b.err
}

// Finish emits the last rows of a builder that New made, and returns the schema.
func (b *Builder) Finish() (source.Schema, error) {
	if b.err == nil {
		b.err = b.rows.finish(b.ctx)
	}
	if b.err != nil {
		return source.Schema{}, b.err
	}
	schema := source.Schema{Columns: describe(b.rows.columns), OwnNulls: true}
	for i, f := range b.rows.columns {
		if name := schema.Columns[i].Name; !f.plain() || name != f.name(false) {
			schema.Derived = append(schema.Derived, name)
		}
	}
	return schema, nil
}
