package mysql

import (
	"context"
	"slices"
	"strconv"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// List gives no versions: UPDATE_TIME counts whole seconds, is lost at a restart, and is cached for a day by MySQL.
func (s *session) List(ctx context.Context) (listing source.Listing, err error) {
	rows, err := s.ask(ctx, "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, DATA_LENGTH FROM information_schema.TABLES WHERE "+s.scope("TABLE_SCHEMA"))
	for _, row := range rows {
		if kind := row[2]; kind == "BASE TABLE" || kind == "SYSTEM VERSIONED" || kind == "VIEW" && s.views {
			bytes, _ := strconv.ParseInt(row[3], 10, 64) // null for a view
			listing.Tables = append(listing.Tables, source.Table{Name: s.nameOf(row[0], row[1]), Bytes: bytes})
		}
	}
	return listing, err
}

// scope is the condition that a column names one of the source's databases.
func (s *session) scope(column string) string {
	if s.database == "" {
		return column + " NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
	}
	return column + " = DATABASE()"
}

// nameOf names a table as the listing does. Within one database there are no schemas.
func (s *session) nameOf(database, table string) string {
	if s.database != "" {
		return table
	}
	return source.JoinName(database, table)
}

type tableID struct{ database, name string }

// catalogRows returns a table's rows in one view of the catalog. The server may compare names without regard to case.
func (s *session) catalogRows(ctx context.Context, table tableID, fields, view, order string) ([][]string, error) {
	rows, err := s.ask(ctx, "SELECT "+fields+", TABLE_NAME FROM information_schema."+view+
		" WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY "+order, table.database, table.name)
	return slices.DeleteFunc(rows, func(row []string) bool { return row[len(row)-1] != table.name }), err
}

// begin opens a read-only transaction and describes a table. The schema gets its columns later, as their hints depend on findBooleans.
func (s *session) begin(ctx context.Context, name string) (statement relational.Select, schema source.Schema, flags []int, err error) {
	table := tableID{s.database, name}
	if s.database == "" {
		table.database, table.name = source.SplitName(name)
	}
	statement.From = quote.MySQLName(table.database, table.name) + " AS " + source.OwnMark
	if err := s.exec(ctx, "START TRANSACTION READ ONLY"); err != nil {
		return statement, schema, flags, err
	}
	// This takes the lock that keeps the definition as it is, and fails with the cause if the table cannot be read.
	if _, err := s.ask(ctx, "SELECT 1 FROM "+statement.From+" LIMIT 0"); err != nil {
		return statement, schema, flags, err
	}
	if statement.Columns, flags, err = s.columns(ctx, table); err != nil {
		return statement, schema, flags, err
	}
	comments, err := s.catalogRows(ctx, table, "TABLE_COMMENT, TABLE_TYPE, ENGINE", "TABLES", "TABLE_NAME")
	if err != nil {
		return statement, schema, flags, err
	}
	if len(comments) > 0 && comments[0][1] != "VIEW" { // a view's comment is always "VIEW"
		schema.Comment = comments[0][0]
	}
	// Other engines keep writers out until the last row is sent. A view has no engine, and may rest on any.
	s.locking = len(comments) > 0 && !slices.Contains([]string{"InnoDB", "ROCKSDB", "ndbcluster"}, comments[0][2])
	// MySQL leaves the columns that may not be read out of a key, and what is left is no key.
	if _, err := s.ask(ctx, "SELECT * FROM "+statement.From+" LIMIT 0"); err != nil {
		return statement, schema, flags, ctx.Err()
	}
	if schema.PrimaryKey, schema.ForeignKeys, err = s.keys(ctx, table, statement); err != nil {
		return statement, schema, flags, err
	}
	unique, err := s.uniqueIndexes(ctx, table)
	schema.SetUniqueKeys(statement.Selected(unique))
	return statement, schema, flags, err
}

// uniqueIndexes lists the columns of each unique index. A part that is an expression has no name.
func (s *session) uniqueIndexes(ctx context.Context, table tableID) (keys [][]string, err error) {
	rows, err := s.catalogRows(ctx, table, "INDEX_NAME, COLUMN_NAME, NON_UNIQUE", "STATISTICS", "INDEX_NAME, SEQ_IN_INDEX")
	current := ""
	for _, row := range rows {
		index, column, unique := row[0], row[1], row[2] == "0"
		if !unique {
			continue
		}
		if index != current {
			current, keys = index, append(keys, nil)
		}
		keys[len(keys)-1] = append(keys[len(keys)-1], column)
	}
	return keys, err
}

func (s *session) keys(ctx context.Context, table tableID, statement relational.Select) (primary []string, foreign []source.ForeignKey, err error) {
	rows, err := s.catalogRows(ctx, table,
		"CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME, REFERENCED_TABLE_SCHEMA = TABLE_SCHEMA",
		"KEY_COLUMN_USAGE", "CONSTRAINT_NAME, ORDINAL_POSITION")
	current := ""
	for _, row := range rows {
		constraint, column, parentDatabase, parent, parentColumn, sameDatabase := row[0], row[1], row[2], row[3], row[4], row[5] == "1"
		if parent == "" && constraint == "PRIMARY" {
			primary = append(primary, column)
		}
		if parent == "" || s.database != "" && !sameDatabase {
			continue
		}
		if constraint != current {
			current, foreign = constraint, append(foreign, source.ForeignKey{Parent: s.nameOf(parentDatabase, parent)})
		}
		key := &foreign[len(foreign)-1]
		key.Columns, key.ParentColumns = append(key.Columns, column), append(key.ParentColumns, parentColumn)
	}
	if !statement.Has(primary) {
		primary = nil
	}
	return primary, slices.DeleteFunc(foreign, func(key source.ForeignKey) bool { return !statement.Has(key.Columns) }), err
}
