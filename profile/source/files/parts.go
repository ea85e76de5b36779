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

// scanParts reads the parts in turn. A format names its columns last, and no row can be placed before that.
func scanParts(ctx context.Context, store Store, t table, emit source.Emit) (source.Schema, error) {
	all := newUnion(ctx, emit)
	for _, p := range t.parts {
		if p.Size == 0 { // as a task without rows leaves it
			continue
		}
		if err := scanPart(ctx, store, p, all); err != nil {
			return source.Schema{}, fmt.Errorf("%s: %w", p.Name, err)
		}
		if folder, keys, _ := placeOfPart(p.Name); len(keys) > 0 {
			all.schema.Partitions = append(all.schema.Partitions, path.Join(t.Name, strings.TrimPrefix(path.Dir(p.Name), folder+"/"))+"/")
		}
	}
	if t.delta {
		all.schema.Warnings = append(all.schema.Warnings,
			"this is a Delta Lake table whose log is not read, so deleted rows may be counted; read it through Trino, and exclude it here")
	}
	all.schema.Partitions = slices.Compact(all.schema.Partitions)
	return all.finish(), nil
}

func scanPart(ctx context.Context, store Store, p part, all *union) error {
	read := func(emit source.Emit) (schema source.Schema, err error) {
		err = readStable(ctx, store, p.Name, p.format, func(file *File) (err error) {
			if file.Version != p.Version {
				return ErrChanged
			}
			schema, err = scanFile(ctx, file, p.format, p.Name, source.ScanOptions{}, emit)
			return err
		})
		return schema, err
	}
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
	place, err := all.add(p.Name, schema)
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
