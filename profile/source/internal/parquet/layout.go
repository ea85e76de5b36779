package parquet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"aurum/profile/source"
)

var (
	errTooWide = fmt.Errorf("the table has more than %d columns", MaxColumns)
	errSettled = errors.New("the survey has its answer")
)

// keySet numbers the keys of a map. A map inside another has a slot for each key under each slot of the outer one.
type keySet struct {
	def, rep uint8 // the levels of an entry of the map
	names    []string
	within   map[int32]*slotsByKey // by outer slot
}

type slotsByKey struct {
	slots map[string]int32
	order []int32
}

func (k *keySet) find(outer int32, key []byte) (slot int32, found bool) {
	if within := k.within[outer]; within != nil {
		slot, found = within.slots[string(key)]
	}
	return slot, found
}

// add reports whether the map can still have a column per key.
func (k *keySet) add(outer int32, key []byte) bool {
	if _, found := k.find(outer, key); found {
		return true
	}
	if k.within[outer] == nil {
		k.within[outer] = &slotsByKey{slots: map[string]int32{}}
	}
	within, slot := k.within[outer], int32(len(k.names))
	k.names = append(k.names, string(key))
	within.slots[k.names[slot]], within.order = slot, append(within.order, slot)
	return len(within.order) <= MaxMapKeys && len(key) <= MaxNameBytes && len(k.names) <= MaxColumns
}

// survey reads ahead what the columns depend on: whether untyped bytes are text, and which keys the maps have.
func (t *table) survey(ctx context.Context, n, scope *node) error {
	n.scope = scope
	if n.kind.untyped {
		text, err := t.all(ctx, n, func(_ int32, _ uint8, cell []byte) bool { return utf8.Valid(cell) })
		if text {
			n.kind.hint = source.HintNone
		}
		return err
	}
	for i, child := range n.children {
		if err := t.survey(ctx, child, scope); err != nil {
			return err
		}
		if !n.entries || i > 0 || !child.isLeaf() || child.repeated() || child.kind.hint == source.HintBinary {
			continue
		}
		keys := &keySet{def: n.def, rep: n.rep, within: map[int32]*slotsByKey{}}
		few := true
		_, err := t.all(ctx, child, func(outer int32, def uint8, key []byte) bool {
			if def < n.def {
				return true
			}
			few = few && keys.add(outer, key)
			return n.folds.Add(key) || few
		})
		if err != nil {
			return err
		}
		if few && len(keys.names) > 0 {
			child.keys, scope = keys, child
		}
	}
	return nil
}

// all reports whether a test holds for every entry of a leaf.
func (t *table) all(ctx context.Context, leaf *node, test func(slot int32, def uint8, cell []byte) bool) (bool, error) {
	leaves := []*node{leaf}
	for key := leaf.scope; key != nil; key = key.scope {
		leaves = append([]*node{key}, leaves...)
	}
	r := t.newReader(leaves)
	read := func(c *cursor, rows int) error {
		if c.leaf != leaf {
			return c.readKeys(rows)
		}
		return c.each(rows, func(_ int, slot int32, def uint8, cell []byte) error {
			if !test(slot, def, cell) {
				return errSettled
			}
			return nil
		})
	}
	for group := range t.groups {
		switch err := r.readGroup(ctx, group, func(rows int) error { return r.eachColumn(rows, read) }); {
		case errors.Is(err, errSettled):
			return false, nil
		case err != nil:
			return false, err
		}
	}
	return true, nil
}

// layOut gives every leaf its columns, in the order of the schema.
func (t *table) layOut(root *node) error {
	if err := t.place(root, "", 0); err != nil {
		return err
	}
	if len(t.columns) == 0 {
		return errors.New("the file has no columns")
	}
	names := make([]string, len(t.columns))
	for i, column := range t.columns {
		names[i] = strings.ToValidUTF8(column.Name, "\uFFFD")
	}
	for i, column := range source.NameColumns(names) {
		column.Hint, column.Provenance = t.columns[i].Hint, column.Provenance.Merge(t.columns[i].Provenance)
		t.columns[i], t.binary = column, append(t.binary, column.Hint == source.HintBinary)
	}
	return nil
}

// place adds the columns of a field, which goes by name in one slot of its scope.
func (t *table) place(n *node, name string, slot int32) error {
	if n.isLeaf() {
		if len(t.columns) == MaxColumns {
			return errTooWide
		}
		n.columns = append(n.columns, make([]int, max(0, int(slot)+1-len(n.columns)))...)
		n.columns[slot] = len(t.columns)
		t.columns = append(t.columns, source.Column{Name: name, Hint: n.kind.hint})
		return nil
	}
	if n.entries && n.children[0].keys != nil {
		return t.placeByKey(n.children[0].keys, n.children[1], name, slot)
	}
	for i, child := range n.children {
		inner := dotted(name, child.Name)
		if n.entries {
			inner = dotted(name, [...]string{"key", "value"}[i])
		} else if child.wrapper {
			inner = name
		}
		first := len(t.columns)
		if err := t.place(child, inner, slot); err != nil {
			return err
		}
		for at := first; at < len(t.columns) && n.entries; at++ {
			n.folds.Trace(&t.columns[at], name+".", strings.TrimPrefix(t.columns[at].Name, inner))
		}
	}
	return nil
}

func (t *table) placeByKey(keys *keySet, value *node, name string, outer int32) error {
	if keys.within[outer] == nil {
		return nil
	}
	for _, slot := range keys.within[outer].order {
		if err := t.place(value, dotted(name, keys.names[slot]), slot); err != nil {
			return err
		}
	}
	return nil
}
