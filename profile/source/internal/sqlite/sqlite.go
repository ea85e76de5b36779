// Package sqlite reads the tables of SQLite database files, without writing to them or beside them.
package sqlite

import (
	"context"
	"fmt"

	"aurum/profile/filetype"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Format returns the format of SQLite databases.
func Format() files.Format {
	return files.Format{
		Extensions: filetype.Endings(filetype.SQLite),
		Recognise:  func(file *files.File) bool { return file.StartsWith(magic) },
		Tables:     tables,
		Views:      views,
		Scan:       scan,
		Sample:     sample,
		Select:     selectRows,
		Isolated:   true,
		NeedsPath:  true,
		Companion:  logEnding,
		Revision:   revision,
	}
}

func revision(file *files.File) string {
	header, _ := readHeader(file) // reading the tables reports the error
	return fmt.Sprintf("%x/%s", header, versionOf(file.Path+logEnding))
}

func tables(ctx context.Context, file *files.File) ([]source.Table, error) {
	var tables []source.Table
	err := read(ctx, file, func(db *database) error {
		names, err := db.tableNames()
		for _, name := range names {
			tables = append(tables, source.Table{Name: name, Version: db.version, Bytes: file.Size / int64(len(names))})
		}
		return err
	})
	return tables, err
}

func views(ctx context.Context, file *files.File) (views []source.View, _ error) {
	err := read(ctx, file, func(db *database) error {
		rows, err := db.query(`SELECT name, sql FROM sqlite_schema WHERE type = 'view'`)
		for _, row := range rows {
			// One that names a table or a function which is not there has no columns.
			columns, _ := db.column(`SELECT name FROM pragma_table_info(?) ORDER BY cid`, row[0])
			views = append(views, source.View{Name: row[0], Dialect: "sqlite", SQL: row[1], Columns: columns})
		}
		return err
	})
	return views, err
}

func scan(ctx context.Context, file *files.File, table string, _ files.ScanOptions, emit source.Emit) (source.Schema, error) {
	var schema source.Schema
	err := read(ctx, file, func(db *database) (err error) {
		schema, err = db.readTable(table, "", emit)
		return err
	})
	return schema, err
}

// readTable streams the rows that pass a WHERE clause, which may be empty.
func (db *database) readTable(table, filter string, emit source.Emit) (source.Schema, error) {
	schema, err := db.scanRows(table, filter, emit)
	if err != nil {
		return schema, err
	}
	if err := db.addKeys(table, &schema); err != nil {
		return schema, fmt.Errorf("read the declared keys: %w", err)
	}
	return schema, nil
}
