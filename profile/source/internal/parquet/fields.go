package parquet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Field is a field as a table format knows it now, whatever a file calls it.
type Field struct {
	Name string
	// ID finds it in a file that has ids, and otherwise one of the Stored names does. Zero is no id.
	ID     int
	Stored []string
	// Fields are those of a struct, also through lists and maps. Without any, all that lies in the field is read.
	Fields []Field
}

// File is an open file of which only some fields are read, under their own names.
type File struct{ table *table }

// Open finds some fields in a file. Those that it lacks give no column.
func Open(ctx context.Context, file *files.File, fields []Field) (File, error) {
	t, err := open(ctx, file, file.Size, append([]Field{}, fields...))
	return File{t}, err
}

// Columns may hold one that no field asked for, if nothing else would count the rows.
func (f File) Columns() []source.Column { return f.table.columns }

// Read gives each batch with the number of the rows before it. With selecting, batches tell empty text from null.
func (f File) Read(ctx context.Context, options source.ScanOptions, selecting bool, emit func(before int64, batch *source.Batch) error) (source.Schema, error) {
	return f.table.read(ctx, options, selecting, emit)
}

// Counter names the column that is read only to count the rows.
const Counter = "\x00"

// project cuts a schema down to some fields, and returns its leaves.
func project(root *node, fields []Field) ([]*node, error) {
	unnamed := !slices.ContainsFunc(fields, func(f Field) bool { return len(f.Stored) > 0 })
	if len(fields) > 0 && unnamed && !slices.ContainsFunc(root.children, func(n *node) bool { return n.id() != 0 }) {
		return nil, errors.New("its columns have no ids, and the table does not map their names")
	}
	first := root
	for len(first.children) > 0 {
		first = first.children[0]
	}
	if !prune(root, fields) && first != root && first.isLeaf() {
		first.Name, first.wrapper, root.children = Counter, false, []*node{first}
	}
	return root.appendLeaves(nil), nil
}

func (n *node) id() int { return int(n.FieldID) }

// prune reports whether anything is left of a group.
func prune(group *node, fields []Field) bool {
	byID, byName := map[int]*Field{}, map[string]*Field{}
	for i, field := range slices.Backward(fields) {
		byID[field.ID] = &fields[i]
		for _, name := range field.Stored {
			byName[strings.ToLower(name)] = &fields[i]
		}
	}
	for i, field := range fields {
		for _, name := range field.Stored {
			byName[name] = &fields[i]
		}
	}
	group.children = slices.DeleteFunc(group.children, func(child *node) bool {
		if child.wrapper || group.entries {
			return !child.isLeaf() && !prune(child, fields)
		}
		field := byName[child.Name]
		if field == nil {
			field = byName[strings.ToLower(child.Name)]
		}
		if child.id() != 0 && len(fields) > 0 && fields[0].ID+fields[len(fields)-1].ID != 0 {
			field = byID[child.id()]
		}
		if field == nil {
			return true
		}
		child.Name = field.Name
		return len(field.Fields) > 0 && (child.isLeaf() || !prune(child, field.Fields))
	})
	return len(group.children) > 0 && (!group.entries || len(group.children) == 2)
}

func (n *node) appendLeaves(leaves []*node) []*node {
	if n.isLeaf() {
		return append(leaves, n)
	}
	for _, child := range n.children {
		leaves = child.appendLeaves(leaves)
	}
	return leaves
}
