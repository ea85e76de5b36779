package nested

import (
	"context"

	"aurum/profile/source"
)

// rareShare says when a record's own keys are data: the average key is in less than one record of this many.
const rareShare = 50

// Read flattens the records that walk gives to a builder. An object with over MaxKeys different keys becomes the
// columns key and value. That may show only in the last record, and emitted rows cannot be taken back, so walk is
// called a second time, for the same records, unless they are few and have no such object. It must not call Finish.
func Read(ctx context.Context, emit source.Emit, walk func(*Builder) error) (source.Schema, error) {
	b := New(ctx, emit)
	b.survey = true
	if err := walk(b); err != nil {
		return source.Schema{}, err
	}
	if b.err == nil {
		b.settleRoot()
	}
	if b.err != nil || b.rows.batch != nil {
		return b.Finish()
	}
	second := New(ctx, emit)
	second.root, second.at = b.root, b.root
	b.root.forgetColumns()
	if err := walk(second); err != nil {
		return source.Schema{}, err
	}
	return second.Finish()
}

// keyLimit is larger for the record itself, which may be a row of a wide table.
func (b *Builder) keyLimit(f *field) int {
	if f == b.root {
		return MaxColumns
	}
	return MaxKeys
}

// settleRoot makes a map of the record itself if it has many keys, and most of them are hardly ever used again.
func (b *Builder) settleRoot() {
	root := b.root
	if root.folded() {
		b.foldChildren(root, b.record)
		return
	}
	var keys, uses int64
	for child := root.first; child != nil; child = child.next {
		if child.records < b.record {
			keys, uses = keys+1, uses+child.records
		}
	}
	if !root.fixed && keys > MaxKeys && uses > 0 && (uses < 2*keys || uses*rareShare < keys*b.record) {
		b.foldChildren(root, b.record)
	}
}

// fold makes a map of a field. The record itself keeps the fields that every record so far has.
func (b *Builder) fold(f *field) {
	if f == b.root && b.record > 0 {
		b.foldChildren(f, b.record)
	} else {
		b.foldChildren(f, -1)
	}
}

// foldChildren merges a field's children into its values, but for those that are in keep records, if that is positive.
func (b *Builder) foldChildren(f *field, keep int64) {
	b.rows.abandon()
	if !f.folded() {
		f.keys, f.values = &field{key: "key", parent: f}, &field{key: "value", parent: f}
		f.folds = &source.Fields{}
	}
	child := f.first
	f.children, f.first, f.last = nil, nil, nil
	for child != nil {
		next := child.next
		if keep > 0 && child.records >= keep {
			f.adopt(child)
		} else {
			b.merge(f.values, child)
		}
		child = next
	}
}

// merge adds what is known of one field to another, which may make a map of that in turn.
func (b *Builder) merge(into, from *field) {
	b.fields--
	into.saw |= from.saw
	if from.folded() {
		b.fold(into)
		b.merge(into.values, from.values)
	}
	for child := from.first; child != nil; child = child.next {
		if !into.folded() && into.children[child.key] == nil && len(into.children) >= MaxKeys && !from.fixed {
			b.fold(into)
		}
		if into.folded() {
			b.merge(into.values, child)
		} else {
			b.merge(b.child(into, []byte(child.key)), child)
		}
	}
}

func (f *field) forgetColumns() {
	f.column = 0
	if f.folded() {
		f.keys.forgetColumns()
		f.values.forgetColumns()
	}
	for child := f.first; child != nil; child = child.next {
		child.forgetColumns()
	}
}
