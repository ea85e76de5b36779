package json

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
)

const (
	// keyColumn holds the keys of rows that an object holds by id.
	keyColumn = "_key"
	// MaxTransposedBytes bounds a file that is stored by column, which has to be turned in memory.
	MaxTransposedBytes = 1 << 30
	rowOverhead        = 100 // roughly, of a turned row's slice and index entry
)

var errTransposed = fmt.Errorf("JSON stored by column is larger than %d MiB; save it by row", MaxTransposedBytes>>20)

// reader makes one pass over the rows of a layout.
type reader struct {
	*parser
	layout
	b         *nested.Builder
	useHeader *bool
	columns   []source.Column // of rows that are arrays
	// guessed says that the first array was taken for a header, and that no later one has differed from it in kind.
	guessed bool
	started bool
	ragged  source.Ragged // of rows that are arrays
	widest  int
	keys    source.Fields // of the rows that are plain values
}

func (r *reader) read() error {
	r.name(r.header)
	r.documents(func(t token) { r.descend(t, r.path) })
	return r.err
}

func (r *reader) name(header []string) {
	r.columns, r.ragged.Named = source.NameColumns(header), len(header)
	for _, column := range r.columns {
		r.b.Declare(column.Name)
	}
}

func (r *reader) descend(t token, path []string) {
	switch {
	case len(path) > 0 && t == '{':
		r.members(func(t token) {
			if string(r.key) == path[0] {
				r.descend(t, path[1:])
			} else {
				r.skip(t)
			}
		})
	case len(path) > 0:
		r.skip(t)
	case r.shape == shapeItems && t == '[':
		r.items(r.row)
	case r.shape == shapeKeyed && t == '{':
		r.members(r.keyedRow)
	case r.shape == shapeColumns && t == '{':
		r.transpose()
	default:
		r.row(t)
	}
}

func (r *reader) endRow() {
	if r.started = true; r.err == nil {
		r.err = r.b.EndRow()
	}
}

func (r *reader) row(t token) {
	if t == '[' {
		r.arrayRow()
		return
	}
	r.flatten(t, r.b)
	r.endRow()
}

func (r *reader) keyedRow(t token) {
	r.b.BeginObject()
	if !r.counted {
		r.b.KeyString(keyColumn)
		r.b.Text(r.key)
	}
	if t == '{' {
		r.flattenMembers(r.b)
	} else if t != tokenNull {
		r.keys.Add(r.key)
		r.b.KeyString("value")
		r.flatten(t, r.b)
	}
	r.b.End()
	r.endRow()
}

// arrayRow reads a row of cells. An array that starts with an object is instead a page of rows.
func (r *reader) arrayRow() {
	if !r.started && r.header == nil && (r.useHeader == nil || *r.useHeader) {
		r.firstArray()
		return
	}
	cells, page := 0, false
	r.items(func(t token) {
		if page = page || cells == 0 && t == '{' && len(r.columns) == 0; page {
			r.row(t)
			return
		}
		if cells == 0 {
			r.b.BeginStruct()
		}
		if cells < len(r.columns) {
			r.b.KeyString(r.columns[cells].Name)
		} else {
			r.b.KeyString("column_" + strconv.Itoa(cells+1))
		}
		cells++
		r.guessed = r.guessed && (t == tokenNull || t == tokenString && !startsWithDigit(r.text))
		r.flatten(t, r.b)
	})
	if cells > 0 {
		r.ragged.Row(cells, cells)
		r.widest = max(r.widest, cells)
		r.b.End()
		r.endRow()
	}
}

// trace notes whose cells the columns may hold, where the layout and not a key has placed them.
func (r *reader) trace(columns []source.Column) {
	placed := slices.Clone(r.columns)
	for len(placed) < r.widest {
		placed = append(placed, source.Column{Name: "column_" + strconv.Itoa(len(placed)+1)})
	}
	r.ragged.Trace(placed)
	byName := map[string]*catalog.Provenance{}
	for _, column := range placed {
		byName[column.Name] = column.Provenance
	}
	for i := range columns {
		column := &columns[i]
		r.traceWrappers(column)
		outer, _, _ := strings.Cut(column.Name, ".")
		column.Provenance = column.Provenance.Merge(cmp.Or(byName[column.Name], byName[outer]))
		if outer == "value" && !r.counted {
			r.keys.Trace(column, "", strings.TrimPrefix(column.Name, outer))
		}
	}
}

// firstArray takes distinct strings that are neither numbers nor dates for the header.
func (r *reader) firstArray() {
	r.started = true
	var names []string
	text, plain := []byte{'['}, true
	r.items(func(t token) {
		if t == '{' && len(names) == 0 {
			r.row(t)
			return
		}
		plain = plain && t == tokenString && (!startsWithDigit(r.text) || len(bytes.Trim(r.text, "0123456789+-.,:/ TZ")) > 0)
		if names = append(names, string(r.text)); len(names) > nested.MaxColumns {
			r.fail(nested.ErrColumns)
		}
		text = r.spell(t, text)
	})
	distinct := len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
	if r.useHeader != nil || plain && distinct {
		r.name(names)
		r.guessed = r.useHeader == nil && len(names) > 0
		return
	}
	r.replay(append(text, ']'))
}

func startsWithDigit(text []byte) bool {
	text = bytes.TrimLeft(text, "+-")
	return len(text) > 0 && text[0]-'0' < 10
}

// replay reads rows that spell wrote.
func (r *reader) replay(text []byte) {
	if r.err != nil {
		return
	}
	outer := r.parser
	r.parser = &parser{lexer: lexer{buffer: text, rest: text, ended: true}}
	r.documents(r.row)
	outer.err, outer.wrappers, r.parser = r.err, outer.wrappers|r.wrappers, outer
}

// transpose reads an object of columns.
func (r *reader) transpose() {
	var rows [][]byte
	index, size := map[string]int{}, 0
	r.members(func(t token) {
		name := append(quote(nil, r.key), ':')
		cell := func(key []byte, t token) {
			row, known := index[string(key)]
			if !known {
				row, index[string(key)], rows = len(rows), len(rows), append(rows, []byte{'{'})
				if size += rowOverhead + 2*len(key); !r.counted {
					rows[row] = append(quote(append(rows[row], `"`+keyColumn+`":`...), key), ',')
				}
			}
			before := len(rows[row])
			rows[row] = r.spell(t, append(rows[row], name...))
			if size += len(rows[row]) - before; size > MaxTransposedBytes {
				r.fail(errTransposed)
			}
		}
		switch position := int64(0); t {
		case '{':
			r.members(func(t token) { cell(r.key, t) })
		case '[':
			column := string(r.key)
			if r.items(func(t token) { cell(strconv.AppendInt(nil, position, 10), t); position++ }); position == 0 {
				r.b.Declare(column)
			}
		default:
			cell([]byte("0"), t)
		}
	})
	for _, row := range rows {
		r.replay(append(row, '}'))
	}
}
