package mongodb

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"aurum/profile/source"
	"aurum/profile/source/internal/nested"
)

// Select implements source.Selector. A column's name is its path, and a field that no document has is null.
func (d *database) Select(ctx context.Context, table source.Table, selection source.Selection, emit source.Emit) error {
	// Whole top-level fields are fetched, since the server's paths do not reach into lists of lists as columns do.
	projection := bson.M{"_id": 1}
	root := &path{}
	for i, name := range selection.Columns {
		keys := strings.Split(name, ".")
		if !plainKey(keys[0]) {
			return source.ErrNoSelect
		}
		projection[keys[0]] = 1
		root.add(keys, i)
	}
	db, err := d.connect()
	if err != nil {
		return err
	}
	// A collection that is gone would read as an empty one.
	if _, err := d.kindOf(ctx, db, table.Name); err != nil {
		return err
	}
	command := bson.D{{Key: "find", Value: table.Name}, {Key: "projection", Value: projection}}
	if all := conditions(selection.Filters); len(all) > 0 {
		command = append(command, bson.E{Key: "filter", Value: bson.M{"$and": all}})
	}
	p := picker{uuids: d.uuids, batch: source.NewBatch(len(selection.Columns)), empty: make([]bool, len(selection.Columns))}
	err = d.walk(ctx, db, command, d.cfg.RowsPerSecond, nil, func(document []byte) error {
		if err := p.row(root, document); err != nil || !p.batch.Full() && len(p.batch.Items) < source.BatchCells {
			return err
		}
		full := p.batch
		p.batch = source.NewBatch(full.Width)
		return emit(full)
	})
	if err != nil || p.batch.Rows == 0 {
		return err
	}
	return emit(p.batch)
}

// plainKey reports whether the server takes a name for one field, and not for a path or an operator.
func plainKey(key string) bool {
	return key != "" && key[0] != '$' && !strings.ContainsAny(key, ".\x00")
}

// path is a field that is selected, or has one under it.
type path struct {
	columns  []int
	children map[string]*path
}

func (p *path) add(keys []string, column int) {
	for _, key := range keys {
		if p.children == nil {
			p.children = map[string]*path{}
		}
		if p.children[key] == nil {
			p.children[key] = &path{}
		}
		p = p.children[key]
	}
	p.columns = append(p.columns, column)
}

// picker copies the selected fields of documents into a batch.
type picker struct {
	batch   *source.Batch
	empty   []bool // the columns in which the row has empty text
	scratch []byte
	uuids   uuidOrder
}

func (p *picker) row(root *path, document []byte) error {
	first := len(p.batch.Cells)
	p.batch.EndRow()
	if err := p.value(root, bson.RawValue{Type: bson.TypeEmbeddedDocument, Value: document}, 0); err != nil {
		return err
	}
	for column, empty := range p.empty {
		if empty && len(p.batch.Cell(p.batch.Rows-1, column)) == 0 {
			p.batch.Empty = append(p.batch.Empty, first+column)
		}
	}
	clear(p.empty)
	return nil
}

func (p *picker) value(at *path, v bson.RawValue, depth int) (err error) {
	if v.Type != bson.TypeEmbeddedDocument && v.Type != bson.TypeArray {
		p.put(at.columns, v)
		return nil
	}
	if depth == nested.MaxDepth {
		return nested.ErrDepth
	}
	sound := eachElement(v.Value, func(key []byte, inner bson.RawValue) bool {
		if v.Type == bson.TypeArray {
			err = p.value(at, inner, depth+1)
		} else if child := at.children[string(key)]; child != nil {
			err = p.value(child, inner, depth+1)
		}
		return err == nil
	})
	if !sound {
		return errDamaged
	}
	return err
}

func (p *picker) put(columns []int, v bson.RawValue) {
	if len(columns) == 0 || v.Type == bson.TypeNull || v.Type == bson.TypeUndefined {
		return
	}
	var hint source.Hint
	p.scratch, hint = appendValue(p.scratch[:0], v, p.uuids)
	b := p.batch
	for _, column := range columns {
		if hint == source.HintBinary {
			if b.Binary == nil {
				b.Binary = make([]bool, b.Width)
			}
			b.Binary[column] = true
		}
		p.empty[column] = p.empty[column] || len(p.scratch) == 0
		b.Put(b.Rows-1, column, b.Keep(p.scratch))
	}
}

// conditions filters on top-level fields. Values of other types always pass, since they may match once they are converted.
func conditions(filters []source.Filter) (all bson.A) {
	for _, filter := range filters {
		if !plainKey(filter.Column) {
			continue
		}
		tests, judged := testsOf(filter)
		if len(tests) == 0 {
			continue
		}
		others := slices.DeleteFunc(valueTypes(), func(name string) bool { return slices.Contains(judged, name) })
		var either bson.A
		for _, test := range append(tests, bson.M{"$type": others}) {
			either = append(either, bson.M{filter.Column: test})
		}
		all = append(all, bson.M{"$or": either})
	}
	return all
}

// testsOf returns tests of which a value of the judged types must pass one.
func testsOf(filter source.Filter) (tests []bson.M, judged []string) {
	if bounds := filter.Numbers(); len(bounds) > 0 {
		return []bson.M{within(bounds)}, []string{"number"}
	}
	if bounds := filter.Days(); len(bounds) > 0 {
		// Other years do not sort as their text does.
		first, end := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
		return []bson.M{within(bounds), {"$lt": first}, {"$gte": end}}, []string{"date"}
	}
	// Only equality holds under any collation.
	text, isText := filter.Text()
	if !isText || filter.Op != source.Equal {
		return nil, nil
	}
	tests = []bson.M{{"$eq": text}}
	if id, err := bson.ObjectIDFromHex(text); err == nil {
		tests = append(tests, bson.M{"$eq": id})
	}
	return tests, []string{"string", "objectId"}
}

func within[T any](bounds []source.Bound[T]) bson.M {
	operators := map[source.Op]string{source.Less: "$lt", source.AtMost: "$lte", source.Greater: "$gt", source.AtLeast: "$gte"}
	test := bson.M{}
	for _, bound := range bounds {
		test[operators[bound.Op]] = bound.Value
	}
	return test
}

// valueTypes names the types that can give a field's own column a cell.
func valueTypes() []string {
	return []string{
		"number", "string", "array", "binData", "objectId", "bool", "date", "regex", "dbPointer",
		"javascript", "symbol", "javascriptWithScope", "timestamp", "minKey", "maxKey",
	}
}
