package sql

import (
	"errors"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"aurum/profile/source/quote"
	"aurum/query/internal/sqltoken"
)

const (
	// MaxStatementBytes bounds the text of a statement.
	MaxStatementBytes = 1 << 20
	// MaxTables bounds the names of tables in a statement.
	MaxTables = 500
	// MaxColumns is SQLite's bound on the columns of a table.
	MaxColumns = 2000
)

// checkForm refuses all but one query, and returns its tokens.
func checkForm(statement string) ([]sqltoken.Token, error) {
	if len(statement) > MaxStatementBytes {
		return nil, statementErrorf("the statement is longer than %d bytes", MaxStatementBytes)
	}
	if strings.ContainsRune(statement, 0) {
		return nil, statementErrorf("the statement holds a NUL character")
	}
	tokens := splitDots(sqltoken.Split(statement))
	for len(tokens) > 0 && tokens[len(tokens)-1].Is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	switch {
	case len(tokens) == 0:
		return nil, statementErrorf("the statement is empty")
	case !tokens[0].Is("select", "with", "values"):
		return nil, statementErrorf("%w, and this begins with %.40q", ErrReadOnly, statement[tokens[0].Start:tokens[0].End])
	}
	for i, t := range tokens {
		if t.Is(";") {
			return nil, statementErrorf("%w, and this is more than one", ErrReadOnly)
		}
		// A write may follow WITH. The authorizer would refuse it too, but only after looking for its table.
		if t.Is("into", "delete", "update") && tokens[0].Is("with") && tokens[i-1].Is(")", "insert", "replace") {
			return nil, &StatementError{ErrReadOnly}
		}
	}
	return tokens, checkCasts(tokens)
}

// authorize lets a statement do nothing but select from its tables.
func (e *engine) authorize(action sqlite3.AuthorizerActionCode, table, detail, _, _ string) sqlite3.AuthorizerReturnCode {
	refused := ""
	switch {
	case e.trusted, action == sqlite3.AUTH_SELECT, action == sqlite3.AUTH_RECURSIVE:
	case action == sqlite3.AUTH_READ:
		if name := sqltoken.Fold(table); e.named[name] == nil && (strings.HasPrefix(name, "pragma_") || strings.HasPrefix(name, "sqlite_")) {
			refused = "read " + table
		}
	case action == sqlite3.AUTH_FUNCTION:
		if name := sqltoken.Fold(detail); name == "load_extension" || name != "sqlite_version" && strings.HasPrefix(name, "sqlite_") {
			refused = "call " + detail
		}
	default:
		refused = "change anything"
	}
	if refused == "" {
		return sqlite3.AUTH_OK
	}
	_ = e.fail(statementErrorf("%w, which may not %s", ErrReadOnly, refused))
	return sqlite3.AUTH_DENY
}

// prepare finds the statement's tables and what it needs of them, and returns the result's columns. It reads no rows.
// SQLite says which tables it lacks, so the name of a CTE is never looked up.
func (e *engine) prepare(tables Tables, statement string) ([]Column, error) {
	tokens, err := checkForm(statement)
	if err != nil {
		return nil, err
	}
	var spellings []string
	e.statement, spellings = quoteDotted(statement, tokens)
	e.statement, e.planning = quoteWide(e.statement), true
	defer func() { e.planning = false }()
	for {
		for _, t := range e.tables {
			t.needs = needs{}
		}
		stmt, _, err := e.db.Prepare(e.statement)
		if err == nil {
			return resultColumns(stmt)
		}
		if e.failure != nil {
			return nil, e.failure
		}
		name, missing := strings.CutPrefix(messageOf(err), "no such table: ")
		// The same message comes for the x of x.*, and for a name that only SQLite takes for dotted.
		if !missing || e.named[sqltoken.Fold(name)] != nil || !slices.Contains(spellings, name) && !mentionsAsTable(tokens, name) {
			return nil, e.syntaxError(err)
		}
		if err := e.addTable(tables, name, spellings); err != nil {
			return nil, err
		}
	}
}

// mentionsAsTable finds the two rarer ways to name a table: FROM 'name', and IN name.
func mentionsAsTable(tokens []sqltoken.Token, name string) bool {
	for i, t := range tokens[1:] {
		if t.Text == name && (t.Kind == sqltoken.String || tokens[i].Is("in")) {
			return true
		}
	}
	return false
}

func (e *engine) syntaxError(err error) error {
	message := messageOf(err)
	var located *sqlite3.Error
	if errors.As(err, &located) && located.SQL() != "" && strings.HasSuffix(e.statement, located.SQL()) {
		line := 1 + strings.Count(strings.TrimSuffix(e.statement, located.SQL()), "\n")
		return statementErrorf("%s (line %d)%s", message, line, adviceOn(e.statement))
	}
	return statementErrorf("%s%s", message, adviceOn(e.statement))
}

func (e *engine) addTable(tables Tables, name string, spellings []string) error {
	if len(e.named) == MaxTables {
		return statementErrorf("the statement names more than %d tables", MaxTables)
	}
	table, err := tables(e.ctx, name)
	if err != nil {
		return err
	}
	if len(table.Columns) == 0 || len(table.Columns) > MaxColumns {
		return statementErrorf("%s has %d columns, and SQL reads tables of 1 to %d", table.ID, len(table.Columns), MaxColumns)
	}
	for _, other := range spellings {
		if other == name || sqltoken.Fold(other) != sqltoken.Fold(name) {
			continue
		}
		if twin, err := tables(e.ctx, other); err == nil && twin.ID != table.ID {
			return statementErrorf("the tables %q and %q differ only in case: give one of them by its full name, such as %s", name, other, quote.Name(twin.ID.String()))
		}
	}
	number := slices.IndexFunc(e.tables, func(t *virtualTable) bool { return t.ID == table.ID })
	if number < 0 {
		number = len(e.tables)
		names := make([]string, len(table.Columns))
		for i, column := range table.Columns {
			names[i] = column.Name
		}
		e.tables = append(e.tables, &virtualTable{Table: table, engine: e, number: number, columnNames: ColumnNames(names)})
	}
	t := e.tables[number]
	t.names, e.named[sqltoken.Fold(name)] = append(t.names, name), t
	return e.register(name, t)
}

// resultColumns closes the statement.
func resultColumns(stmt *sqlite3.Stmt) ([]Column, error) {
	defer stmt.Close()
	if !stmt.ReadOnly() {
		return nil, &StatementError{ErrReadOnly}
	}
	if stmt.BindCount() > 0 {
		return nil, statementErrorf("the statement has a parameter, such as ? or :name: write its value instead")
	}
	columns := make([]Column, stmt.ColumnCount())
	for i := range columns {
		columns[i] = Column{Name: stmt.ColumnName(i), Type: typeDeclaredAs(stmt.ColumnDeclType(i))}
	}
	return columns, nil
}
