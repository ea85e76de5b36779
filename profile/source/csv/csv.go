// Package csv reads delimited text: comma, semicolon, tab or pipe, in UTF-8, with a header row.
package csv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Limits on one file.
const (
	MaxRowBytes  = 64 << 20 // and so on one cell
	MaxColumns   = 100_000
	MaxNameBytes = 4 << 10 // a longer header cell is data
)

// Format returns the format of delimited files.
func Format() files.Format {
	return files.Format{
		Extensions: []string{".csv", ".tsv", ".tab", ".psv"},
		Recognise: func(file *files.File) bool {
			return slices.Contains([]string{"", ".txt", ".dat"}, strings.ToLower(path.Ext(file.Name)))
		},
		Scan: func(ctx context.Context, file *files.File, _ string, _ source.ScanOptions, emit source.Emit) (source.Schema, error) {
			return Scan(ctx, file, file.Size, emit)
		},
	}
}

// Scan streams the rows of delimited text. Its size, or zero if that is unknown, only keeps buffers small.
func Scan(ctx context.Context, text io.Reader, size int64, emit source.Emit) (source.Schema, error) {
	r := newReader(text, size)
	if err := r.sniff(); err != nil {
		return source.Schema{}, err
	}
	return r.scan(ctx, emit)
}

func (r *reader) scan(ctx context.Context, emit source.Emit) (source.Schema, error) {
	header, err := r.header(ctx)
	if err != nil {
		return source.Schema{}, err
	}
	for {
		batch, err := r.next(ctx, max(1, source.BatchCells/r.parser.width))
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = emit(batch)
		}
		if err != nil {
			return source.Schema{}, err
		}
	}
	header = append(header, make([]string, r.parser.width-len(header))...)
	schema := source.Schema{Columns: source.NameColumns(header)}
	if r.strayLine > 0 {
		schema.Warnings = append(schema.Warnings,
			fmt.Sprintf("line %d: text follows a closing quote; the quotes of such cells were read as plain text", r.strayLine))
	}
	return schema, nil
}

func (r *reader) header(ctx context.Context) ([]string, error) {
	batch, err := r.next(ctx, 1)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty: it has no header row")
	}
	if err != nil {
		return nil, err
	}
	defer batch.Release()
	header := make([]string, batch.Width)
	for i := range header {
		if header[i] = string(batch.Cell(0, i)); len(header[i]) > MaxNameBytes {
			return nil, fmt.Errorf("the first row is no header: cell %d is longer than %d bytes", i+1, MaxNameBytes)
		}
	}
	return header, nil
}
