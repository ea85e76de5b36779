// Package avro reads Avro object container files.
//
// hamba/avro reads the header, the schema and each plain value. Blocks and records are walked here,
// because its own walk is slower and fails on damaged files; docs/performance.md has the figures.
package avro

import (
	"context"
	"errors"
	"io"

	"github.com/hamba/avro/v2"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/nested"
)

// Limits on one file, beside those of package nested.
const (
	MaxHeaderBytes = 16 << 20
	MaxBlockBytes  = 256 << 20 // stored or expanded
	// MaxValuesPerByte bounds nulls and empty records, which take no room and so could go on for ever.
	MaxValuesPerByte = 256
	// freeValues are allowed to a file of any size.
	freeValues = 1 << 20
)

func damaged(cause string) error { return errors.New("the file is damaged: " + cause) }

// Format returns the format of Avro files. They describe themselves, so no setting applies.
func Format(config.Reading) files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.Avro),
		Recognise:  func(file *files.File) bool { return file.StartsWith(magic) },
		Scan: func(ctx context.Context, file *files.File, _ string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, emit)
		},
	}
}

func scan(ctx context.Context, file io.ReaderAt, emit source.Emit) (schema source.Schema, err error) {
	blocks, err := openContainer(nested.FromStart(ctx, file))
	if err != nil {
		return schema, err
	}
	root, hasMaps, err := parseSchema(blocks.header.Meta["avro.schema"])
	if err != nil {
		return schema, err
	}
	var d decoder
	walk := func(rows *nested.Builder) (err error) {
		if d.rows != nil { // a second pass
			if blocks, err = openContainer(nested.FromStart(ctx, file)); err != nil {
				return err
			}
		}
		d = decoder{in: avro.NewReader(nil, 0), rows: rows, allowance: freeValues}
		return d.readAll(blocks, root)
	}
	if hasMaps {
		schema, err = nested.Read(ctx, emit, walk)
	} else {
		rows := nested.New(ctx, emit)
		if err = walk(rows); err == nil {
			schema, err = rows.Finish()
		}
	}
	if err == nil && d.repaired {
		schema.Warnings = append(schema.Warnings, "some strings are not UTF-8; such bytes were read as U+FFFD")
	}
	return schema, err
}
