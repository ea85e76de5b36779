package sqlite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source"
)

// innerTables are the endings of the tables in which each kind of virtual table keeps its index.
var innerTables = map[string][]string{
	"fts3": {"content", "segdir", "segments", "stat"}, "fts4": {"content", "docsize", "segdir", "segments", "stat"},
	"fts5":  {"config", "content", "data", "docsize", "idx"},
	"rtree": {"node", "parent", "rowid"}, "rtree_i32": {"node", "parent", "rowid"}, "geopoly": {"node", "parent", "rowid"},
}

var (
	moduleClause  = regexp.MustCompile(`(?is)\busing\s+["'\[]?(\w+)(.*)`)
	contentOption = regexp.MustCompile(`(?i)\bcontent\s*=`)
)

// tableNames leaves out views, SQLite's own tables, and those in which full-text and R-tree tables keep their indexes.
func (db *database) tableNames() ([]string, error) {
	virtual, err := db.query(`SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND rootpage = 0`)
	if err != nil {
		return nil, err
	}
	inner := map[string]bool{}
	for _, row := range virtual {
		if clause := moduleClause.FindStringSubmatch(row[1]); clause != nil {
			for _, ending := range innerTables[strings.ToLower(clause[1])] {
				// With the content option the text lies in a table of the user's, or nowhere.
				inner[row[0]+"_"+ending] = ending != "content" || !contentOption.MatchString(clause[2])
			}
		}
	}
	names, err := db.column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name`)
	return slices.DeleteFunc(names, func(name string) bool { return inner[name] }), err
}

func (db *database) addKeys(table string, schema *source.Schema) (err error) {
	if schema.PrimaryKey, err = db.primaryKey(table); err != nil {
		return err
	}
	if schema.ForeignKeys, err = db.foreignKeys(table); err != nil {
		return err
	}
	unique, err := db.uniqueIndexes(table)
	schema.SetUniqueKeys(unique)
	return err
}

// uniqueIndexes lists the columns of each unique index that covers all rows and has no expression.
func (db *database) uniqueIndexes(table string) (keys [][]string, err error) {
	rows, err := db.query(`
		SELECT c.seqno, c.name FROM pragma_index_list(?) AS i, pragma_index_info(i.name) AS c
		WHERE i."unique" AND NOT i.partial ORDER BY i.seq, c.seqno`, table)
	for _, row := range rows {
		if row[0] == "0" {
			keys = append(keys, nil)
		}
		keys[len(keys)-1] = append(keys[len(keys)-1], row[1])
	}
	return slices.DeleteFunc(keys, func(key []string) bool { return slices.Contains(key, "") }), err
}

func (db *database) primaryKey(table string) ([]string, error) {
	return db.column(`SELECT name FROM pragma_table_xinfo(?) WHERE pk > 0 ORDER BY pk`, table)
}

// foreignKeys returns the keys in the order of their declaration, without those whose parent is not there.
func (db *database) foreignKeys(table string) ([]source.ForeignKey, error) {
	// A key may spell its parent in any letter case, and need not name the parent's columns.
	rows, err := db.query(`SELECT seq, "from", "table", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq`, table)
	if err == nil && len(rows) > 0 {
		err = db.learnNames()
	}
	if err != nil {
		return nil, err
	}
	var keys []source.ForeignKey
	for _, row := range rows {
		position, from, parent, to := row[0], row[1], db.names[foldName(row[2])], row[3]
		if parent == "" {
			continue
		}
		if position == "0" {
			keys = append(keys, source.ForeignKey{Parent: parent})
		}
		key := &keys[len(keys)-1]
		key.Columns = append(key.Columns, from)
		if to == "" {
			key.ParentColumns, err = db.primaryKey(parent)
		} else {
			var found []string
			found, err = db.column(`SELECT name FROM pragma_table_xinfo(?) WHERE name = ? COLLATE NOCASE`, parent, to)
			key.ParentColumns = append(key.ParentColumns, found...)
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(keys, func(key source.ForeignKey) bool { return len(key.Columns) != len(key.ParentColumns) }), nil
}

func (db *database) learnNames() error {
	if len(db.names) > 0 {
		return nil
	}
	names, err := db.column(`SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0`)
	for _, name := range names {
		db.names[foldName(name)] = name
	}
	return err
}

// foldName disregards the case of ASCII letters alone, as SQLite does.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

// column returns the first column of a query about the schema.
func (db *database) column(sql string, args ...any) ([]string, error) {
	rows, err := db.query(sql, args...)
	var values []string
	for _, row := range rows {
		values = append(values, row[0])
	}
	return values, err
}

// prepare binds arguments that are floats or strings.
func (db *database) prepare(sql string, args ...any) (*sqlite3.Stmt, error) {
	stmt, _, err := db.conn.Prepare(sql)
	for i := 0; i < len(args) && err == nil; i++ {
		if text, isText := args[i].(string); isText {
			err = stmt.BindText(i+1, text)
		} else {
			err = stmt.BindFloat(i+1, args[i].(float64))
		}
	}
	if err != nil {
		_ = stmt.Close() // the first error matters
	}
	return stmt, err
}

func (db *database) query(sql string, args ...any) ([][]string, error) {
	stmt, err := db.prepare(sql, args...)
	if err != nil {
		return nil, err
	}
	defer stmt.Close()
	var rows [][]string
	for stmt.Step() {
		row := make([]string, stmt.ColumnCount())
		for i := range row {
			row[i] = stmt.ColumnText(i)
		}
		rows = append(rows, row)
	}
	return rows, stmt.Err()
}
