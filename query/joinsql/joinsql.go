// Package joinsql writes a path, or a result of viewSearch, as a SELECT for one engine. It reads nothing and runs nothing.
package joinsql

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aurum/config"
	"aurum/lshshard/composite"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/unique"
)

// Join is tables and the equalities between them.
type Join struct {
	// Steps are in order of travel. Each starts at the latest use of its first table, and adds a use of its second.
	Steps []Step
	// Wanted are the columns to select. Without any, they are those of the first and last table that are not withheld.
	Wanted []catalog.ColumnID
	// Shown, if set, replaces those two by some tables.
	Shown []catalog.TableID
	// Tables describes every table that Steps and Wanted name.
	Tables map[catalog.TableID]Table
}

// Step joins one more table.
type Step struct {
	// Pairs has one entry for each part of the key, and at least one.
	Pairs []Pair
	// Declared marks a foreign key of the source, whose two sides therefore compare as they are.
	Declared bool
	// Reversed says that it leads from the key to the child.
	Reversed bool
	// Condition picks the child's rows, for a polymorphic key.
	Condition *composite.Condition
}

// Pair is two columns that are set equal.
type Pair struct {
	From, To catalog.ColumnID
	// Folded disregards letter case and outer spaces.
	Folded bool
	// Forms reduce the two sides.
	Forms form.Pair
}

// Table is a table's signature, and where it lies.
type Table struct {
	*catalog.Table
	Place
	Contact string
	// Private gives the source's own name for each column of the catalog. Only a statement that is never shown has it.
	Private map[string]string
}

func (t Table) storedName(column string) string { return cmp.Or(t.Private[column], column) }

func (t Table) holdsLists(c *catalog.Column) bool { return c.Values+c.Nulls > t.Rows }

// Kind is a kind of source.
type Kind int

// The kinds. The kind of another site's source is not known.
const (
	OfAnotherSite Kind = iota
	InFiles
	InPostgres
	InMySQL
	Elsewhere
)

// Place is what the asked site knows of the way to a table.
type Place struct {
	Kind Kind
	// Schemaless says that a MySQL table's name does not start with its database.
	Schemaless bool
	// Only says that other PostgreSQL tables inherit from this one, and that their rows are not its own.
	Only bool
	// Partitioned marks a PostgreSQL table whose rows lie in partitions.
	Partitioned bool
	// Root is the source's own folder, on disk or in a bucket.
	Root string
	// File is a path or an object's address. Inside is the sheet or table in it, if it holds several.
	File, Inside string
	// Storage is empty for a table of another site.
	Storage profile.Storage
	// SQL says that the built-in engine may read the table here.
	SQL bool
	// Brought marks a table of a file that the caller has, and no agent.
	Brought bool
	// Trino is empty unless the configuration maps the table's source.
	Trino config.TrinoCatalog
}

// SQL is a join in one dialect. It has either a Statement or a Problem.
type SQL struct {
	Dialect   Dialect
	Statement string
	// Counting gives the number of its rows.
	Counting string
	// Notes say where and how to run the statement.
	Notes    []string
	Extracts []Extract
	// Problem says why the dialect cannot run the join, and Instead which ones can.
	Problem string
	Instead []Dialect
}

// Write returns the join in a dialect, which must be Auto or one of Dialects. The built-in engine is offered first only
// if it may read the tables, and the caller mayRun it.
func Write(join Join, dialect Dialect, mayRun bool) SQL {
	p, err := newPlan(join)
	if err != nil {
		return SQL{Dialect: dialect, Problem: err.Error()}
	}
	offered := Dialects()
	if !mayRun || slices.ContainsFunc(p.uses, func(u use) bool { return !u.SQL }) {
		offered = append(offered[1:], Aurum)
	}
	able := func() []Dialect {
		return slices.DeleteFunc(offered, func(other Dialect) bool {
			_, err := p.write(other)
			return err != nil || p.guesses(other)
		})
	}
	if dialect == Auto {
		offered = able()
		dialect = cmp.Or(append(offered, Aurum)...)
	}
	written, err := p.write(dialect)
	if written.Dialect = dialect; err != nil {
		written.Problem, written.Instead = err.Error(), able()
	}
	return written
}

// guesses reports whether the dialect would only assume the kind of another site's source.
func (p *plan) guesses(dialect Dialect) bool {
	return (dialect == Postgres || dialect == MySQL) && p.uses[0].Kind == OfAnotherSite
}

func (p *plan) write(dialect Dialect) (SQL, error) {
	var written SQL
	relations, err := p.relations(dialect, &written)
	if err != nil {
		return SQL{}, err
	}
	if err := p.checkLetterCase(dialect); err != nil {
		return SQL{}, err
	}
	column := func(f field) string { return dialect.Quote(p.uses[f.use].alias, f.Name) }
	selected := make([]string, len(p.selected))
	for i, name := range p.outputNames() {
		if selected[i] = column(p.selected[i]); name != p.selected[i].Name {
			selected[i] += " AS " + dialect.Quote(name)
		}
	}
	from, err := p.from(dialect, relations)
	if err != nil {
		return SQL{}, err
	}
	written.Statement, written.Counting = "SELECT\n  "+strings.Join(selected, ",\n  ")+"\nFROM "+from, "SELECT count(*)\nFROM "+from
	return written, nil
}

// from returns what follows the word FROM.
func (p *plan) from(dialect Dialect, relations []string) (string, error) {
	lines := []string{relations[0] + " AS " + dialect.Quote(p.uses[0].alias)}
	for i := 1; i < p.joined; i++ {
		clause, err := p.joinClause(dialect, p.uses[i], relations[i], relations)
		if err != nil {
			return "", err
		}
		lines = append(lines, clause)
	}
	return strings.Join(lines, "\n"), nil
}

func (p *plan) joinClause(dialect Dialect, u use, relation string, relations []string) (string, error) {
	var tests, keys []string
	taken := unique.Names{}
	for _, column := range u.Columns {
		claim(taken, column.Name)
	}
	for _, e := range u.on {
		child, key := p.operand(dialect, e.child), p.operand(dialect, e.key)
		child.form, key.form = e.forms.Child, e.forms.Key
		test, err := dialect.equality(child, key, e.folded, u.declared)
		if err != nil {
			return "", err
		}
		if u.reversed {
			slices.Reverse(test[:])
		}
		if dialect == Aurum && e.forms.Reduces() {
			name := claim(taken, "join_key")
			keys, test[1] = append(keys, test[1]+" AS "+dialect.Quote(name)), dialect.Quote(u.alias, name)
		}
		tests = append(tests, test[0]+" = "+test[1])
	}
	if u.condition != nil {
		tests = append(tests, p.condition(dialect, u.condition, relations))
	}
	if keys != nil {
		relation = p.withKeys(u, relation, keys)
	}
	return "JOIN " + relation + " AS " + dialect.Quote(u.alias) + "\n  ON " + strings.Join(tests, "\n  AND "), nil
}

func (p *plan) operand(dialect Dialect, f field) operand {
	u := p.uses[f.use]
	name := u.storedName(f.Name)
	return operand{dialect.Quote(u.alias, name), catalog.ColumnID{TableID: u.ID, Column: f.Name}, f.Column, u.Storage.Columns[name], ""}
}

func (p *plan) condition(dialect Dialect, c *condition, relations []string) string {
	tests := make([]string, len(c.tests))
	for i, t := range c.tests {
		tests[i] = dialect.test(p.operand(dialect, t.field), t.Test)
	}
	if c.lookup == nil {
		return strings.Join(tests, " AND ")
	}
	return fmt.Sprintf("%s IN (SELECT %s FROM %s AS %s\n    WHERE %s)", p.operand(dialect, c.kind).sql, p.operand(dialect, *c.lookup).sql,
		relations[c.lookup.use], dialect.Quote(p.uses[c.lookup.use].alias), strings.Join(tests, " AND "))
}

// checkLetterCase refuses a name that the engine would take for another column's.
func (p *plan) checkLetterCase(dialect Dialect) error {
	if dialect != DuckDB && dialect != Trino && dialect != Extracts {
		return nil
	}
	for _, f := range p.fields() {
		table := p.uses[f.use]
		if slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return c.Name != f.Name && strings.EqualFold(c.Name, f.Name) }) {
			return fmt.Errorf("%s has two columns named %q but for letter case, which this engine cannot tell apart", table.ID, f.Name)
		}
	}
	return nil
}
