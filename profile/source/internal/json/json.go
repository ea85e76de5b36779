// Package json reads JSON and JSON Lines files.
package json

import (
	"context"
	"io"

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
		Scan: func(ctx context.Context, file *files.File, _ string, _ source.ScanOptions, emit source.Emit) (source.Schema, error) {
			return scan(ctx, file, filetype.Of(file.Name) == filetype.JSONLines, settings, emit)
		},
	}
}

func scan(ctx context.Context, file io.ReaderAt, lines bool, settings config.Reading, emit source.Emit) (source.Schema, error) {
	text, err := charset.Decode(nested.FromStart(ctx, file), settings.Encoding)
	if err != nil {
		return source.Schema{}, err
	}
	p := newParser(text)
	found := detect(p, settings.Records, lines)
	if p.err != nil {
		return source.Schema{}, p.err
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
	schema.DoubtfulNames, schema.Layout = last.guessed, source.Layout{Encoding: text.Encoding(), Records: found.path}
	if found.shape == shapeKeyed || found.shape == shapeColumns || found.header != nil || last.guessed || found.shape == shapeRecord && found.path != nil {
		schema.Layout.Peculiar = "its rows are not a list of objects"
	}
	schema.Warnings = append(found.warnings, text.Warnings()...)
	return schema, nil
}
