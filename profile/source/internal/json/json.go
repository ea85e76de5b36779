// Package json reads JSON and JSON Lines files.
package json

import (
	"context"
	"errors"
	"io"
	"slices"

	"aurum/config"
	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
	"aurum/profile/source/internal/charset"
	"aurum/profile/source/internal/nested"
)

// Format returns the format. The content, not the extension, decides how the rows are laid out.
func Format(settings config.Reading) files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.JSON, filetype.JSONLines, filetype.GeoJSON),
		Recognise:  startsAsJSON,
		Scan: func(ctx context.Context, file *files.File, _ string, options files.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, filetype.Of(file.Name) == filetype.JSONLines || options.Part && filetype.Of(file.Name) == filetype.Unknown, settings, options.Further, emit)
		},
	}
}

// startsAsJSON looks for an object's first key, perhaps in an array.
func startsAsJSON(file *files.File) bool {
	const enough = 4 << 10
	text, err := charset.Decode(io.NewSectionReader(file, 0, enough), "")
	if err != nil {
		return false
	}
	p := newParser(text)
	t := p.next()
	if t == '[' {
		t = p.next()
	}
	return t == '{' && p.next() == tokenString && p.next() == ':'
}

func scan(ctx context.Context, file io.ReaderAt, lines bool, settings config.Reading, further string, emit source.Emit) (source.Schema, error) {
	text, err := charset.Decode(nested.FromStart(ctx, file), settings.Encoding)
	if err != nil {
		return source.Schema{}, err
	}
	p := newParser(text)
	found := detect(p, settings.Records, lines)
	if p.err != nil {
		return source.Schema{}, p.err
	}
	if further != "" {
		at := slices.IndexFunc(found.others, func(l layout) bool { return l.label() == further })
		if at < 0 {
			return source.Schema{}, errors.New("the file no longer has this table")
		}
		found = found.others[at]
	}
	var last reader
	schema, err := nested.Read(ctx, emit, func(b *nested.Builder) (err error) {
		if text, err = charset.Decode(nested.FromStart(ctx, file), settings.Encoding); err != nil {
			return err
		}
		last = reader{parser: newParser(text), layout: found, b: b, useHeader: settings.Header}
		return last.read()
	})
	if err != nil {
		return source.Schema{}, err
	}
	last.trace(schema.Columns)
	schema.DoubtfulNames, schema.Layout = last.guessed, source.Layout{Type: filetype.JSON, Encoding: text.Encoding(), Records: found.path, Extended: last.wrappers != 0}
	for _, other := range found.others {
		schema.Further = append(schema.Further, other.label())
	}
	if found.shape == shapeKeyed || found.shape == shapeColumns || found.header != nil || last.guessed || found.shape == shapeRecord && found.path != nil {
		schema.Layout.Peculiar = "its rows are not a list of objects"
	}
	schema.Warnings = append(found.warnings, text.Warnings()...)
	return schema, nil
}
