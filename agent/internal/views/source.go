package views

import (
	"context"
	"errors"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// Reader streams all the rows of a view, and returns the type of each column. Its error quotes no SQL and no cell.
type Reader func(ctx context.Context, view *View, emit source.Emit) ([]catalog.Type, error)

// Source offers a set of views to the profiler.
type Source struct {
	Set   *Set
	Store *Store
	Read  Reader
}

// List includes the broken views, so that each keeps its profile and shows as a problem.
func (s Source) List(context.Context) (listing source.Listing, err error) {
	for _, view := range s.Set.Views {
		listing.Tables = append(listing.Tables, source.Table{Name: view.Name, Version: view.Version})
	}
	return listing, nil
}

// Scan runs a view's statement.
func (s Source) Scan(ctx context.Context, table source.Table, _ source.ScanOptions, emit source.Emit) (schema source.Schema, err error) {
	view := s.Set.Find(table.Name)
	if view.Broken != "" {
		return schema, errors.New("the view is broken: " + view.Broken)
	}
	types, err := s.Read(ctx, view, emit)
	if err != nil {
		return schema, err
	}
	for i, column := range view.Columns {
		hint := source.HintNone
		if types[i].Numeric() {
			hint = source.HintNumber
		} else if types[i] == catalog.Binary {
			hint = source.HintBinary
		} else if types[i] == catalog.Text {
			hint = source.HintText
		}
		schema.Columns = append(schema.Columns, source.Column{Name: column.Name, Hint: hint})
	}
	return schema, s.Store.retype(&view.Definition, types)
}

// Close does nothing: each read closes what it opens.
func (Source) Close() error { return nil }
