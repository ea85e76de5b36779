package files

import (
	"context"
	"io"
	"strings"

	"aurum/profile/source"
)

func (t table) scan(ctx context.Context, store Store, options ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	if t.logged != nil {
		return t.logged.scan(ctx, store, nil, options.ScanOptions, emit)
	}
	if len(t.parts) > 0 {
		return scanParts(ctx, store, t, emit)
	}
	err = readStable(ctx, store, t.file.Name, t.file.format, func(file *File) (err error) {
		schema, err = scanFile(ctx, file, t.file.format, strings.TrimPrefix(t.Name, t.prefix), options, emit)
		return err
	})
	if err != nil {
		return source.Schema{}, err
	}
	for i, key := range schema.ForeignKeys {
		schema.ForeignKeys[i].Parent = t.prefix + key.Parent
	}
	return schema, nil
}

func scanFile(ctx context.Context, file *File, format *Format, table string, options ScanOptions, emit source.Emit) (source.Schema, error) {
	schema, err := format.Scan(ctx, file, table, options, emit)
	if _, packed := file.Reader.(stream); packed && err == nil {
		_, err = io.Copy(io.Discard, file) // the checksum comes last
	}
	return schema, err
}

// readStable opens a file for a format, and fails with ErrChanged if the file was written meanwhile.
func readStable(ctx context.Context, store Store, name string, format *Format, do func(*File) error) error {
	file, err := store.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	isolated := false
	err = adapt(ctx, store, file, format, func(adapted *File) error {
		isolated = format.Isolated && adapted == file // a copy was made without the format's guard
		return do(adapted)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if isolated {
		return err
	}
	// A change is reported in place of the format's own error, which it probably caused.
	now, statErr := store.Stat(ctx, name)
	if statErr == nil && now.Version != file.Version {
		return ErrChanged
	}
	if err == nil && statErr != nil {
		return statErr
	}
	return err
}
