package parquet

import (
	"fmt"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"aurum/profile/source"
)

// node is a field of the schema: a group, or a leaf that holds values.
type node struct {
	*format.SchemaElement
	path     string
	children []*node
	wrapper  bool          // its name only serves the encoding of a list or a map
	entries  bool          // it is the repeated group of a map
	folds    source.Fields // the keys of a map that has too many for a column each
	def, rep uint8         // the definition and repetition levels at which it is present

	// The rest is for leaves.
	index    int // of its chunk in a row group
	kind     valueKind
	scope    *node   // the key of the nearest map around it that has a column per key
	keys     *keySet // set on such a key
	columns  []int   // by slot of the scope
	repaired atomic.Bool
}

func (n *node) isLeaf() bool   { return n.Type.Valid && n.NumChildren.V == 0 }
func (n *node) repeated() bool { return n.RepetitionType.V == format.Repeated }

func (n *node) converted(to deprecated.ConvertedType) bool {
	return n.ConvertedType.Valid && n.ConvertedType.V == to
}

type schemaParser struct {
	rest   []format.SchemaElement
	leaves []*node
}

func parseSchema(elements []format.SchemaElement) (root *node, leaves []*node, err error) {
	if len(elements) == 0 {
		return nil, nil, damaged("it has no schema")
	}
	p := schemaParser{rest: elements[1:]}
	root = &node{SchemaElement: &format.SchemaElement{NumChildren: elements[0].NumChildren}, wrapper: true}
	err = p.addChildren(root, 1)
	return root, p.leaves, err
}

func (p *schemaParser) addChildren(parent *node, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("fields nest more than %d deep", MaxDepth)
	}
	for range parent.NumChildren.V {
		if len(p.rest) == 0 {
			return damaged("its schema is cut short")
		}
		n := &node{SchemaElement: &p.rest[0], def: parent.def, rep: parent.rep, index: len(p.leaves)}
		p.rest, parent.children = p.rest[1:], append(parent.children, n)
		if n.path = dotted(parent.path, n.Name); len(n.path) > MaxNameBytes {
			return fmt.Errorf("a column's name is longer than %d bytes", MaxNameBytes)
		}
		if n.RepetitionType.V != format.Required {
			n.def++
		}
		if n.repeated() {
			n.rep++
		}
		add := p.addChildren
		if n.isLeaf() {
			add = p.addLeaf
		}
		if err := add(n, depth+1); err != nil {
			return err
		}
	}
	markWrappers(parent)
	return nil
}

func (p *schemaParser) addLeaf(leaf *node, _ int) (err error) {
	if p.leaves = append(p.leaves, leaf); len(p.leaves) > MaxColumns {
		return errTooWide
	}
	if leaf.kind, err = kindOf(leaf); err != nil {
		return fmt.Errorf("column %q: %w", leaf.path, err)
	}
	return nil
}

// markWrappers recognises lists and maps, in today's form and in those of older writers.
func markWrappers(group *node) {
	if len(group.children) != 1 || !group.children[0].repeated() {
		return
	}
	inner := group.children[0]
	_, isList := group.LogicalType.Value.(*format.ListType)
	_, isMap := group.LogicalType.Value.(*format.MapType)
	switch {
	case isMap || group.converted(deprecated.Map) || group.converted(deprecated.MapKeyValue):
		inner.wrapper, inner.entries = true, len(inner.children) == 2
	case isList || group.converted(deprecated.List):
		inner.wrapper = true
		if len(inner.children) == 1 && inner.Name != "array" && inner.Name != group.Name+"_tuple" {
			inner.children[0].wrapper = true
		}
	}
}

func dotted(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}
