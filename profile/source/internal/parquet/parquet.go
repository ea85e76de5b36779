// Package parquet reads Apache Parquet files, a page of each column at a time.
//
// It takes the format's definitions and bit unpacking from parquet-go, but walks the pages itself: that library's
// reader allocates whatever a file declares, and never returns from a damaged LZ4 page.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Limits on one file.
const (
	MaxFooterBytes = 256 << 20
	MaxPageBytes   = 256 << 20 // stored, expanded or as text; and so on one cell
	MaxPageValues  = 16 << 20
	MaxHeldBytes   = 1 << 30 // the open pages and dictionaries of one row group
	MaxRowBytes    = 256 << 20
	MaxRowItems    = 4 << 20
	MaxColumns     = 100_000
	MaxDepth       = 100
	MaxNameBytes   = 4 << 10
	MaxMapKeys     = 100 // a map with more is a key column and a value column
)

// maxReaders bounds the row groups that are open at once.
const maxReaders = 4

func damaged(cause string) error { return errors.New("the file is damaged: " + cause) }

// Format returns the format of Parquet files. They describe themselves, so no setting applies.
func Format(config.Reading) files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.Parquet),
		Recognise:  func(file *files.File) bool { return file.StartsWith(magic) },
		Select:     selectRows,
		Scan: func(ctx context.Context, file *files.File, _ string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, file.Size, options.ScanOptions, emit)
		},
	}
}

// table is an open file. It does not change once its columns are laid out.
type table struct {
	file    io.ReaderAt
	size    int64
	groups  []rowGroup
	leaves  []*node
	columns []source.Column
	binary  []bool
}

func scan(ctx context.Context, file io.ReaderAt, size int64, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	t, err := open(ctx, file, size, nil)
	if err != nil {
		return source.Schema{}, err
	}
	return t.read(ctx, options, false, func(_ int64, batch *source.Batch) error { return emit(batch) })
}

// read gives each batch with the number of the rows before it. With selecting, batches tell empty text from null.
func (t *table) read(ctx context.Context, options source.ScanOptions, selecting bool, emit func(before int64, batch *source.Batch) error) (source.Schema, error) {
	readers, starts := 1, make([]int64, len(t.groups)+1)
	if options.Concurrent {
		readers = min(runtime.GOMAXPROCS(0), maxReaders)
	}
	for i, group := range t.groups {
		starts[i+1] = starts[i] + group.Rows
	}
	work, ctx := errgroup.WithContext(ctx)
	for first := range min(readers, len(t.groups)) {
		work.Go(func() error {
			r := t.newReader(t.leaves)
			r.selecting = selecting
			for group := first; group < len(t.groups); group += readers {
				next := starts[group]
				err := r.emitGroup(ctx, group, func(batch *source.Batch) error {
					slices.Sort(batch.Empty)
					next += int64(batch.Rows)
					return emit(next-int64(batch.Rows), batch)
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := work.Wait(); err != nil {
		return source.Schema{}, err
	}
	schema := source.Schema{Columns: t.columns, OwnNulls: true, Layout: source.Layout{Type: filetype.Parquet, Ticks: t.ticks()}}
	for _, leaf := range t.leaves {
		if leaf.repaired.Load() {
			schema.Warnings = append(schema.Warnings, fmt.Sprintf("column %q holds text that is not UTF-8; such bytes were read as U+FFFD", leaf.path))
		}
	}
	return schema, nil
}

// open lays out all of a file's fields, or those that are given.
func open(ctx context.Context, file io.ReaderAt, size int64, fields []Field) (*table, error) {
	meta, err := readFooter(file, size)
	if err != nil {
		return nil, err
	}
	root, leaves, err := parseSchema(meta.Schema)
	if err != nil {
		return nil, err
	}
	for _, group := range meta.Groups {
		if len(group.Chunks) != len(leaves) || group.Rows < 0 {
			return nil, damaged("a row group does not match the schema")
		}
	}
	markDurations(leaves, meta.Properties)
	if fields != nil {
		if leaves, err = project(root, fields); err != nil {
			return nil, err
		}
	}
	t := &table{file: file, size: size, groups: meta.Groups, leaves: leaves}
	if err := t.survey(ctx, root, nil); err != nil {
		return nil, err
	}
	return t, t.layOut(root)
}
