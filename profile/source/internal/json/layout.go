package json

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"aurum/profile/source/internal/nested"
)

// wholeDocument is the value of the records setting that makes each top-level object one row.
const wholeDocument = "."

// shape is a way to hold rows.
type shape int

const (
	shapeRecord  shape = iota // the value is one row
	shapeItems                // an array of rows
	shapeKeyed                // an object of rows, by id
	shapeColumns              // an object of columns, each an array or an object by row
)

// layout says where a file's rows are.
type layout struct {
	shape  shape
	path   []string // the keys down to them
	header []string // for rows that are arrays
	// counted says that the keys of the rows only number them.
	counted  bool
	warnings []string
	bytes    int64
	// others are further arrays of records in the same file.
	others []layout
}

// MaxFurther is the most further tables that one file gives. Each costs two more passes over it.
const MaxFurther = 32

func (l layout) label() string { return strings.Join(l.path, ".") }

// detect finds the layout. It reads only the start of an array of objects, and otherwise the whole first value.
func detect(p *parser, records string, lines bool) layout {
	budget := outlineNodes
	switch p.next() {
	case '[':
		first := p.next()
		if !first.scalar() {
			return layout{shape: shapeItems}
		}
		for t := p.next(); t != ']' && t != tokenEnd; t = p.next() {
			p.skip(t)
		}
		if p.next() == tokenEnd {
			return layout{shape: shapeItems}
		}
	case '{':
		top := p.outline('{', &budget)
		if records == wholeDocument {
			return layout{}
		}
		if named, found := top.find(top, nil, records); found {
			return named
		}
		if p.next() == tokenEnd {
			return top.choose(lines)
		}
	}
	return layout{}
}

// find looks for the value whose path ends as the setting says, the least deep first on each branch.
func (o *outline) find(top *outline, path []string, records string) (layout, bool) {
	for _, member := range o.members {
		inner := append(slices.Clip(path), member.key)
		if records != "" && !member.kind.scalar() && strings.HasSuffix("."+strings.Join(inner, "."), "."+records) {
			found, _ := member.asRows(top, inner)
			return found, true
		}
	}
	for _, member := range o.members {
		if found, ok := member.find(top, append(slices.Clip(path), member.key), records); ok {
			return found, true
		}
	}
	return layout{}, false
}

// asRows gives the layout of a value that holds the rows, and whether it looks as if it does.
func (o *outline) asRows(top *outline, path []string) (layout, bool) {
	l := layout{path: path, bytes: o.bytes, counted: o.counted}
	// Small objects of objects, and lists of plain values, are as often parts of one record.
	expected := len(path) == 0 || isRowsKey(o.key) || top.size == 1 && len(path) == 1
	switch {
	case o.kind == '[':
		if l.shape = shapeItems; o.objects == 0 {
			l.header = top.header(o.width)
		}
		return l, o.objects > 0 || expected || o.arrays > 0 && (l.header != nil || o.bytes*2 > top.bytes)
	case o.parallel():
		l.shape, l.counted = shapeColumns, true
		return l, expected || o.size > 1 && o.bytes*2 > top.bytes
	case o.alike():
		if l.shape = shapeKeyed; o.byColumn() {
			l.shape, l.counted = shapeColumns, o.members[0].counted
		}
		return l, (expected || o.keysAreIDs() || o.bytes*2 > top.bytes) && !o.wrapsLists()
	case o.size > nested.MaxKeys:
		l.shape = shapeKeyed
		return l, expected && o.objects+o.arrays == 0 || o.objects*2 > o.size || o.arrays*2 > o.size
	}
	return l, false
}

// wrapsLists reports whether an object's one member, such as v1, is only a wrapper around an array of objects.
func (o *outline) wrapsLists() bool {
	return o.size == 1 && len(o.members) == 1 && slices.ContainsFunc(o.members[0].members, func(m *outline) bool { return m.kind == '[' && m.objects > 0 })
}

func (o *outline) candidates(top *outline, path []string) []layout {
	if l, likely := o.asRows(top, path); likely {
		return []layout{l}
	}
	var found []layout
	for _, member := range o.members {
		if !member.kind.scalar() {
			found = append(found, member.candidates(top, append(slices.Clip(path), member.key))...)
		}
	}
	return found
}

var plainKeys = regexp.MustCompile(`^(?:[\pL_ .-]\d?){1,200}$`)

// choose finds the rows of a file that is one object. In JSON Lines that is a row, unless it is only a wrapper.
func (o *outline) choose(lines bool) layout {
	found := o.candidates(o, nil)
	if lines {
		found = slices.DeleteFunc(found, func(l layout) bool {
			return l.shape != shapeItems || o.size > 1 && o.kinds != 0 && !isRowsKey(l.path[len(l.path)-1])
		})
	}
	inEnvelope := func(l layout) bool { return slices.ContainsFunc(l.path, isEnvelopeKey) }
	if slices.ContainsFunc(found, func(l layout) bool { return !inEnvelope(l) }) {
		found = slices.DeleteFunc(found, inEnvelope)
	}
	if len(found) == 0 {
		return o.onlyRecord(nil)
	}
	best := slices.MaxFunc(found, func(a, b layout) int { return cmp.Compare(a.bytes, b.bytes) })
	for _, l := range found {
		// A key that may be an id must not become a table's name.
		if label := l.label(); label != best.label() && len(found) <= MaxFurther+1 && plainKeys.MatchString(label) &&
			!slices.ContainsFunc(best.others, func(other layout) bool { return other.label() == label }) {
			best.others = append(best.others, l)
		}
	}
	if unread := len(found) - 1 - len(best.others); unread > 0 {
		best.warnings = []string{fmt.Sprintf("%d more parts of the file could hold rows, and were not read; name the right key with the source's records setting", unread)}
	}
	return best
}

// onlyRecord takes a single record out of wrappers that hold nothing else.
func (o *outline) onlyRecord(path []string) layout {
	if o.size == 1 && o.objects == 1 && len(o.members) == 1 && isRowsKey(o.members[0].key) {
		return o.members[0].onlyRecord(append(path, o.members[0].key))
	}
	return layout{path: path}
}
