package json

import (
	"slices"
	"strconv"
	"strings"

	"aurum/profile/source/internal/nested"
)

// An outline keeps this many members of one object, and of all objects together. It counts the others.
const (
	outlineMembers = 1000
	outlineNodes   = 200_000
)

// outline is what a first pass learns of a value. Of an array's items it keeps only counts and names.
type outline struct {
	key     string
	kind    token
	size    int // members or items
	bytes   int64
	objects int // among the members or items, as are the next two
	arrays  int
	nulls   int
	kinds   uint8 // the set of the scalar tokens among them
	width   int   // of the first item, if it is an array
	// counted says that the keys are 0, 1, 2 and so on, and so tell nothing.
	counted bool
	members []*outline
	// names are an array's strings, or its objects' names, which may be the header of another array.
	names []string
}

func (p *parser) outline(t token, budget *int) *outline {
	o := &outline{kind: t, counted: true}
	start := p.position()
	switch t {
	case '{':
		p.members(func(t token) {
			o.counted = o.counted && string(p.key) == strconv.Itoa(o.size)
			if o.count(t); len(o.members) >= outlineMembers || *budget <= 0 && p.depth > 2 {
				p.skip(t)
				return
			}
			*budget--
			key := string(p.key)
			member := p.outline(t, budget)
			member.key, o.members = key, append(o.members, member)
		})
	case '[':
		p.items(func(t token) { p.outlineItem(t, o, budget) })
	}
	o.bytes = p.position() - start
	return o
}

func (p *parser) position() int64 { return p.offset + int64(len(p.buffer)-len(p.rest)) }

func (p *parser) outlineItem(t token, o *outline, budget *int) {
	const longestName = 256
	name := func(t token) {
		if t == tokenString && len(o.names) == o.size-1 && len(p.text) <= longestName && *budget > 0 {
			o.names = append(o.names, string(p.text))
			*budget--
		}
	}
	switch o.count(t); {
	case t == '[' && o.size == 1:
		p.items(func(t token) { o.width++; p.skip(t) })
	case o.size > nested.MaxColumns:
		p.skip(t)
	case t == '{':
		p.members(func(t token) {
			if key := string(p.key); key == "name" || key == "label" || key == "title" {
				name(t)
			}
			p.skip(t)
		})
	default:
		name(t)
		p.skip(t)
	}
}

func (o *outline) count(t token) {
	o.size++
	switch t {
	case '{':
		o.objects++
	case '[':
		o.arrays++
	case tokenNull:
		o.nulls++
	default:
		o.kinds |= 1 << t
	}
}

// alike reports whether an object's members are objects that mostly share their keys.
func (o *outline) alike() bool {
	if o.kind != '{' || o.objects == 0 || o.objects+o.nulls < o.size {
		return false
	}
	if o.size > nested.MaxKeys || o.keysAreIDs() {
		return true
	}
	uses, total, shared := map[string]int{}, 0, 0
	for _, member := range o.members {
		for _, inner := range member.members {
			uses[inner.key]++
			total++
		}
	}
	for _, n := range uses {
		if n > 1 {
			shared += n
		}
	}
	return shared*2 > total
}

// keysAreIDs reports whether every key has a digit or an at sign, which few names of columns do.
func (o *outline) keysAreIDs() bool {
	return len(o.members) > 0 && !slices.ContainsFunc(o.members, func(m *outline) bool { return !strings.ContainsAny(m.key, "0123456789@") })
}

// byColumn reports whether alike members are columns and not rows.
func (o *outline) byColumn() bool {
	if o.counted || o.nulls > 0 || len(o.members) == 0 {
		return false
	}
	first, uniform, differ := o.members[0], true, false
	for _, member := range o.members {
		uniform = uniform && member.kinds&(member.kinds-1) == 0 && member.size == first.size
		differ = differ || member.kinds != first.kinds && member.kinds != 0 && first.kinds != 0
	}
	return first.counted && first.size > 0 || first.keysAreIDs() && !o.keysAreIDs() && o.size <= nested.MaxKeys || uniform && differ && first.size > 1
}

// parallel reports whether an object's members are arrays of one length, and so columns.
func (o *outline) parallel() bool {
	if o.kind != '{' || o.size == 0 || o.arrays < o.size {
		return false
	}
	// Many short arrays are rows by id, such as the coordinates of places.
	if len(o.members) == 0 || o.size > nested.MaxKeys && o.members[0].size < o.size {
		return false
	}
	plain := 0
	for _, member := range o.members {
		if member.size != o.members[0].size || member.arrays > 0 && o.header(member.width) != nil && isRowsKey(member.key) {
			return false
		}
		if member.objects+member.arrays == 0 {
			plain++
		}
	}
	return plain*2 > len(o.members) && (o.size > 1 || o.members[0].size > 0)
}

// header finds the names for arrays of a width, or of any if that is 0, under a key such as columns.
func (o *outline) header(width int) []string {
	for _, member := range o.members {
		if isHeaderKey(member.key) && member.size > 0 && len(member.names) == member.size && (width == 0 || member.size == width) {
			return member.names
		}
		if names := member.header(width); names != nil {
			return names
		}
	}
	return nil
}

func isOneOf(key string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(strings.TrimLeft(key, "_@")))
}

func isHeaderKey(key string) bool {
	return isOneOf(key, "columns", "cols", "column_names", "columnnames", "fields", "header", "headers")
}

func isRowsKey(key string) bool {
	return isOneOf(key, "data", "rows", "records", "results", "items", "values", "value", "features")
}

func isEnvelopeKey(key string) bool {
	return isHeaderKey(key) || isOneOf(key, "meta", "metadata", "schema", "links", "errors", "warnings", "pagination", "paging")
}
