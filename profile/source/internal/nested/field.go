package nested

import (
	"strconv"
	"strings"

	"aurum/profile/source"
)

// kinds is the set of the kinds of value that a field has held.
type kinds uint8

const (
	sawText kinds = 1 << iota
	sawNumber
	sawBytes
)

// field is one path into the records. Lists are no step of a path.
type field struct {
	key               string
	parent            *field
	children          map[string]*field
	first, last, next *field         // children and siblings in first-seen order
	keys, values      *field         // set once the field is known to be a map
	folds             *source.Fields // the keys of a map
	column            int            // from 1; 0 is none yet
	saw               kinds
	fixed             bool
	// Only for the fields of the record itself: how many records have it, and the last of them, from 1.
	records, lastRecord int64
}

func (f *field) folded() bool { return f.keys != nil }

func (f *field) count(record int64) {
	if f.lastRecord != record+1 {
		f.records, f.lastRecord = f.records+1, record+1
	}
}

func (f *field) adopt(child *field) {
	if f.children == nil {
		f.children, f.first = map[string]*field{}, child
	} else {
		f.last.next = child
	}
	f.children[child.key], f.last, child.parent, child.next = child, child, f, nil
}

func (b *Builder) child(parent *field, key []byte) *field {
	child := parent.children[string(key)]
	if child == nil {
		child = &field{key: string(key)}
		parent.adopt(child)
		if b.fields++; b.fields > maxFields {
			b.err = ErrColumns
		}
	}
	return child
}

// reserve gives a column to a field that has only been null or empty.
func (b *Builder) reserve(f *field) {
	if f.folded() {
		b.reserve(f.keys)
		b.reserve(f.values)
	} else if f.first == nil {
		b.place(f)
	}
}

// place gives a field a column: that of an ancestor which was only null so far, or else a new one.
func (b *Builder) place(f *field) {
	if f.column != 0 || b.rows.batch == nil {
		return
	}
	for above := f.parent; above != nil; above = above.parent {
		if above.column != 0 && above.saw == 0 {
			f.column, above.column = above.column, 0
			b.rows.columns[f.column-1] = f
			return
		}
	}
	switch {
	case len(b.rows.columns) < MaxColumns:
		b.rows.columns, b.rows.row = append(b.rows.columns, f), append(b.rows.row, source.Span{})
		f.column = len(b.rows.columns)
	case b.survey:
		b.rows.abandon()
	default:
		b.err = ErrColumns
	}
}

// name joins a field's path with dots. With quote, keys that hold a dot are quoted.
func (f *field) name(quote bool) string {
	if f.parent == nil {
		return "value"
	}
	key := f.key
	if quote && strings.Contains(key, ".") {
		key = strconv.Quote(key)
	}
	if f.parent.parent == nil {
		return key
	}
	return f.parent.name(quote) + "." + key
}

// plain reports whether a field's name, split at its dots, gives the keys that lead to it.
func (f *field) plain() bool {
	above := f.parent
	return above != nil && f != above.keys && f != above.values && !strings.Contains(f.key, ".") && (above.parent == nil || above.plain())
}

// trace gives a column within a map the names that its cells would have with a column for each key.
func (f *field) trace(column *source.Column) {
	for inner := f; inner.parent != nil; inner = inner.parent {
		if outer := inner.parent; inner == outer.keys || inner == outer.values {
			name := inner.name(false)
			outer.folds.Trace(column, strings.TrimSuffix(name, inner.key), strings.TrimPrefix(f.name(false), name))
		}
	}
}

func describe(fields []*field) []source.Column {
	names, uses := make([]string, len(fields)), map[string]int{}
	for i, f := range fields {
		names[i] = f.name(false)
		uses[names[i]]++
	}
	for i, f := range fields {
		if uses[names[i]] > 1 {
			names[i] = f.name(true)
		}
	}
	columns := source.NameColumns(names)
	for i, f := range fields {
		f.trace(&columns[i])
		if f.saw&sawBytes != 0 {
			columns[i].Hint = source.HintBinary
		} else if f.saw == sawNumber {
			columns[i].Hint = source.HintNumber
		} else if f.saw == sawText {
			columns[i].Hint = source.HintText
		}
	}
	return columns
}
