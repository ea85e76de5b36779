package source

import (
	"bytes"
	"encoding/json"
	"unicode"

	"aurum/profile/catalog"
)

const (
	// maxFieldBytes bounds the name of one field.
	maxFieldBytes = 1 << 10
	// maxTracedFields bounds the names that one map gives to all its columns together.
	maxTracedFields = 8 * catalog.MaxFields
)

// Trace notes that the column may hold other cells than its name says.
func (c *Column) Trace(from catalog.Provenance) { c.Provenance = c.Provenance.Merge(&from) }

// Fields gathers the keys of a map, or of text that holds nested values. The zero value is empty.
type Fields struct {
	names    map[string]bool
	overflow bool
	traced   int

	path   []byte // of the last key in a cell
	starts []int  // in path, of the keys of each open object
}

// Add notes a key. It returns false once there are too many to list.
func (f *Fields) Add(key []byte) bool {
	switch {
	case f.overflow || f.names[string(key)]:
	case len(f.names) == catalog.MaxFields || len(key) > maxFieldBytes:
		f.names, f.overflow = nil, true
	case f.names == nil:
		f.names = map[string]bool{string(key): true}
	default:
		f.names[string(key)] = true
	}
	return !f.overflow
}

// Trace notes in a column that it holds the fields, whose names are each key between a prefix and a suffix.
func (f *Fields) Trace(column *Column, prefix, suffix string) {
	if !f.overflow && len(f.names) == 0 {
		return
	}
	f.traced += len(f.names)
	// A map within a map has a field for each pair of keys.
	within := column.Provenance != nil && len(column.Provenance.Fields) > 0
	if f.overflow || within || f.traced > maxTracedFields {
		column.Trace(catalog.Provenance{AnyField: true})
		return
	}
	fields := make([]string, 0, len(f.names))
	for key := range f.names {
		fields = append(fields, prefix+key+suffix)
	}
	column.Trace(catalog.Provenance{Fields: fields})
}

// TraceText is Trace for the keys that AddText found in a column's own cells.
func (f *Fields) TraceText(column *Column) {
	inner := Column{}
	f.Trace(&inner, column.Name+".", "")
	column.Provenance = column.Provenance.Merge(inner.Provenance)
}

// AddText notes the keys in a cell that holds JSON, a Python dict, a PostgreSQL hstore or XML. The text need not be
// valid, since exports cut long values short.
func (f *Fields) AddText(cell []byte) {
	if f.overflow || len(cell) == 0 {
		return
	}
	switch cell[0] {
	case '{', '[', ' ', '\t', '\r', '\n':
		if bytes.HasPrefix(bytes.TrimLeft(cell, "[ \t\r\n"), []byte("{")) {
			f.addKeys(cell)
		}
	case '"':
		if bytes.Contains(cell, []byte(`"=>`)) {
			f.addKeys(cell)
		}
	case '<':
		f.addElements(cell)
	}
}

// addKeys notes the dotted path of each quoted text that stands before a colon or an arrow.
func (f *Fields) addKeys(text []byte) {
	f.path, f.starts = f.path[:0], append(f.starts[:0], 0)
	for at := 0; at < len(text) && !f.overflow; at++ {
		open := len(f.starts) - 1
		switch text[at] {
		case '{':
			f.starts = append(f.starts, len(f.path))
		case '}':
			f.path, f.starts = f.path[:f.starts[open]], f.starts[:max(open, 1)]
		case '"', '\'':
			start := at
			if at = closingQuote(text, at); at == len(text) {
				return
			}
			if rest := bytes.TrimLeft(text[at+1:], " \t\r\n"); len(rest) == 0 || (rest[0] != ':' && rest[0] != '=') {
				continue
			}
			if f.path = f.path[:f.starts[open]]; len(f.path) > 0 {
				f.path = append(f.path, '.')
			}
			f.path = append(f.path, unquoted(text[start:at+1])...)
			f.Add(f.path)
		}
	}
}

// closingQuote returns the text's length if the quote at an index is never closed.
func closingQuote(text []byte, opening int) int {
	at := opening + 1
	for ; at < len(text) && text[at] != text[opening]; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

func unquoted(key []byte) []byte {
	if bytes.IndexByte(key, '\\') >= 0 {
		var plain string
		if json.Unmarshal(key, &plain) == nil {
			return []byte(plain)
		}
	}
	return key[1 : len(key)-1]
}

// addElements notes the name in each closing tag.
func (f *Fields) addElements(text []byte) {
	for {
		_, rest, found := bytes.Cut(text, []byte("</"))
		end := bytes.IndexFunc(rest, func(r rune) bool { return r == '>' || r == '<' || unicode.IsSpace(r) })
		if !found || end < 0 || !f.Add(rest[:end]) {
			return
		}
		text = rest[end:]
	}
}
