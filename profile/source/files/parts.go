package files

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"aurum/profile/source"
)

// heldBytes is how much of a part's rows waits in memory for its schema. A larger part is read twice.
const heldBytes = 64 << 20

// scanParts reads the parts in turn.
func scanParts(ctx context.Context, store Store, t table, emit source.Emit) (source.Schema, error) {
	all, options, patterned := newUnion(ctx, emit), ScanOptions{Part: true}, true
	for _, p := range t.parts {
		if p.Size == 0 { // as a task without rows leaves it
			continue
		}
		_, keys, _ := placeOfPart(p.Name)
		var own source.Schema
		err := all.take(p.Name, keys, func(emit source.Emit) (source.Schema, error) {
			err := readStable(ctx, store, p.Name, p.format, func(file *File) (err error) {
				if file.Version != p.Version {
					return ErrChanged
				}
				own, err = scanFile(ctx, file, p.format, p.Name, options, emit)
				return err
			})
			return own, err
		})
		if err != nil {
			return source.Schema{}, fmt.Errorf("%s: %w", p.Name, err)
		}
		if options.Earlier == nil && own.Layout.Separator != "" {
			options.Earlier = own.Columns
		}
		if len(keys) > 0 {
			all.schema.Partitions = append(all.schema.Partitions, partitionOf(t.Name, p.Name))
		} else if isExported(p.Name) {
			all.schema.Partitions, patterned = append(all.schema.Partitions, p.Name), false
		}
	}
	all.schema.Partitions = slices.Compact(all.schema.Partitions)
	return all.finish(patterned), nil
}

// partitionOf names the key=value folders of a part as a share rule would.
func partitionOf(table, part string) string {
	folder, _, _ := placeOfPart(part)
	return path.Join(table, strings.TrimPrefix(path.Dir(part), folder+"/")) + "/"
}

// take reads one part. A format names its columns last, and no row can be placed before that.
func (u *union) take(name string, keys []partitionKey, read scanner) error {
	var held []*source.Batch
	size := 0
	schema, err := read(func(batch *source.Batch) error {
		if size += cap(batch.Data) + 8*cap(batch.Cells) + 24*cap(batch.Items); size <= heldBytes {
			held = append(held, batch)
		} else {
			held = nil
			batch.Release()
		}
		return nil
	})
	if err != nil {
		return err
	}
	place, err := u.add(name, keys, schema)
	if err != nil {
		return err
	}
	if size > heldBytes {
		_, err = read(place)
		return err
	}
	for _, batch := range held {
		if err := place(batch); err != nil {
			return err
		}
	}
	return nil
}
