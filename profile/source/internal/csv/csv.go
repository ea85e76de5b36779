// Package csv reads delimited text as people save it: in any common separator, quoting, encoding and line end.
package csv

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/charset"
	"aurum/profile/source/internal/grid"
)

// Limits on one file.
const (
	MaxRowBytes = 64 << 20 // and so on one cell
	MaxColumns  = 100_000
)

// Format returns the format of delimited files.
func Format(reading config.Reading) files.Format {
	maybe := filetype.Endings(filetype.Text)
	return files.Format{
		Extensions:      filetype.Endings(filetype.CSV),
		MaybeExtensions: maybe,
		Streams:         true,
		Claims: func(file *files.File) bool {
			return isTabular(io.NewSectionReader(file, 0, files.HeadBytes), file.Size, reading)
		},
		Recognise: func(file *files.File) bool {
			extension := strings.ToLower(path.Ext(file.Name))
			return extension == "" || slices.Contains(maybe, extension)
		},
		Scan: func(ctx context.Context, file *files.File, _ string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, file.Size, reading, options, path.Ext(file.Name) == "", emit)
		},
	}
}

// Scan streams the rows of delimited text. Its size, or zero if that is unknown, only keeps buffers small.
func Scan(ctx context.Context, text io.Reader, size int64, reading config.Reading, emit source.Emit) (source.Schema, error) {
	return scan(ctx, text, size, reading, files.ScanOptions{}, false, emit)
}

func scan(ctx context.Context, text io.Reader, size int64, reading config.Reading, options files.ScanOptions, bare bool, emit source.Emit) (source.Schema, error) {
	decoded, err := charset.Decode(text, reading.Encoding)
	if err != nil {
		return source.Schema{}, err
	}
	r := newReader(decoded, size)
	found, err := r.sniff(reading)
	if err != nil {
		return source.Schema{}, err
	}
	if options.Part && bare && found.delimiter == hiveDelimiter && reading.Header == nil && reading.HeaderRows == 0 {
		reading.Header = new(false) // Hive and Athena write none
	}
	table := grid.New(reading, options, emit)
	table.Skipped()
	for {
		batch, err := r.next(ctx, max(1, source.BatchCells/r.parser.width))
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = table.Add(ctx, batch, r.linesOf(batch))
		}
		if err != nil {
			return source.Schema{}, err
		}
	}
	schema, err := table.Finish(ctx)
	layout := &schema.Layout
	layout.Encoding = decoded.Encoding()
	layout.Separator, layout.Quote, layout.Backslash = string(cmp.Or(found.delimiter, unusedDelimiter)), string(found.quote), found.backslash
	if layout.Padded = r.padded; found.aligned {
		layout.Peculiar = "its cells are set apart by runs of spaces"
	}
	if r.commentsBelow && layout.Dropped != nil {
		layout.Peculiar = "it has comments and totals among its rows"
	}
	if options.Further == "" {
		r.leftOut.Merge("", schema.LeftOut)
		schema.LeftOut = r.leftOut
	}
	schema.Warnings = slices.Concat(decoded.Warnings(), r.warnings(), schema.Warnings)
	return schema, err
}

// isTabular tells a table from prose, a log or binary data, by the start of the text.
func isTabular(text io.Reader, size int64, reading config.Reading) bool {
	decoded, err := charset.Decode(text, reading.Encoding)
	if err != nil {
		return true // so that the scan reports the cause
	}
	r := newReader(decoded, size)
	found, err := r.sniff(reading)
	r.batch.Release()
	return err == nil && found.tabular()
}
