package lineage

import (
	"errors"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/query/internal/sqltoken"
)

// Dialect is the SQL of another system.
type Dialect string

// The dialects.
const (
	Postgres Dialect = "postgres"
	MySQL    Dialect = "mysql"
	SQLite   Dialect = "sqlite"
)

// MaxStatementBytes is the longest statement that Trace reads.
const MaxStatementBytes = 1 << 20

// The errors of Trace. None quotes the statement, which may hold values.
var (
	ErrNoQuery   = errors.New("it reads no table")
	ErrSyntax    = errors.New("it does not parse")
	ErrIntricate = errors.New("it is too intricate, or its parts do not fit together")
	ErrTooLong   = fmt.Errorf("it is longer than %d KiB", MaxStatementBytes>>10)
)

var parsers = map[Dialect]func(string) (*query, error){Postgres: parsePostgres, MySQL: parseMySQL, SQLite: parseSQLite}

// Trace reads one statement of another system, in the first of the dialects in which it parses. A table that columnsOf
// does not know should get an id and no columns. A name that fits no known column is taken for an unknown one of its table.
func Trace(statement string, columnsOf ColumnsOf, dialects ...Dialect) (*Analysis, error) {
	if len(statement) > MaxStatementBytes {
		return nil, ErrTooLong
	}
	for _, dialect := range dialects {
		parsed, err := parsers[dialect](statement)
		if errors.Is(err, ErrNoQuery) {
			return nil, err
		} else if err != nil {
			continue
		}
		t := &tracer{statement: statement, columnsOf: columnsOf, tables: map[catalog.TableID]bool{}, foreign: true, selected: origins{}}
		if analysis, err := t.analysis(parsed); err == nil {
			return analysis, nil
		}
		return nil, ErrIntricate
	}
	return nil, ErrSyntax
}

// parseSQLite also takes the CREATE VIEW around a query, which is how SQLite keeps it.
func parseSQLite(statement string) (*query, error) {
	if tokens := sqltoken.Split(statement); len(tokens) > 0 && tokens[0].Is("create") {
		if as := slices.IndexFunc(tokens, func(t sqltoken.Token) bool { return t.Is("as") }); as >= 0 {
			statement = statement[tokens[as].End:]
		}
	}
	return parse(statement)
}

// Names lists what may be the names of tables in a statement that cannot be traced, with any dots in them.
func Names(statement string) (names []string) {
	tokens := sqltoken.Split(statement)
	for i, t := range tokens {
		if t.Kind != sqltoken.Word && t.Kind != sqltoken.QuotedName {
			continue
		}
		if names = append(names, t.Text); i >= 2 && tokens[i-1].Is(".") {
			names = append(names, tokens[i-2].Text+"."+t.Text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func namesOf(texts ...string) (names []name) {
	for _, text := range texts {
		if text != "" {
			names = append(names, name{text: text})
		}
	}
	return names
}

// selectAll makes one SELECT of a whole query, for a side of a union.
func selectAll(q *query) *core {
	return &core{results: []result{{}}, from: []*fromItem{{query: q}}}
}

// addSide adds a side to a union. One that is a plain SELECT, or a union on the left, needs no brackets.
func (q *query) addSide(side *query, operator string) {
	cores := side.cores
	if len(side.with)+len(side.order) > 0 || len(cores) > 1 && len(q.cores) > 0 {
		cores = []*core{selectAll(side)}
	}
	cores[0].operator = operator
	q.cores = append(q.cores, cores...)
}

// joined returns the items of a join, whose last takes its condition.
func joined(left, right []*fromItem) (items []*fromItem, last *fromItem) {
	if last = right[0]; len(right) > 1 {
		last = &fromItem{nested: right}
	}
	return append(left, last), last
}

// nestsTooDeep spares a parser that has only a small stack.
func nestsTooDeep(statement string) bool {
	depth := 0
	for i := range len(statement) {
		switch statement[i] {
		case '(':
			if depth++; depth > MaxDepth/2 {
				return true
			}
		case ')':
			depth = max(depth-1, 0)
		}
	}
	return false
}
