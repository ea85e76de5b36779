// Package joinsql writes a path, or a result of viewSearch, as a SELECT for one engine. It reads nothing and runs nothing.
package joinsql

import (
	"fmt"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
)

// Join is tables and the equalities between them.
type Join struct {
	// Steps are in order of travel. Each starts at the latest use of its first table, and adds a use of its second.
	Steps []Step
	// Wanted are the columns to select. Without any, they are those of the first and last table that are not withheld.
	Wanted []catalog.ColumnID
	// Tables describes every table that Steps and Wanted name.
	Tables map[catalog.TableID]Table
}

// Step joins one more table.
type Step struct {
	// Pairs has one entry for each part of the key, and at least one.
	Pairs []Pair
	// Declared marks a foreign key of the source, whose two sides therefore compare as they are.
	Declared bool
}

// Pair is two columns that are set equal.
type Pair struct{ From, To catalog.ColumnID }

// Table is a table's signature, and where it lies.
type Table struct {
	*catalog.Table
	Place
	Contact string
}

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
	// File is a path or an S3 address. Inside is the sheet or table in it, if it holds several.
	File, Inside string
	// PartEnding, such as .parquet, says that File is a folder of parts.
	PartEnding string
	Reading    config.Reading
	// Trino is empty unless the configuration maps the table's source.
	Trino config.TrinoCatalog
}

// SQL is a join in one dialect. It has either a Statement or a Problem.
type SQL struct {
	Statement string
	// Notes say where and how to run the statement.
	Notes    []string
	Extracts []Extract
	// Problem says why the dialect cannot run the join, and Instead which ones can.
	Problem string
	Instead []Dialect
}

// Write returns the join in a dialect, which must be one of Dialects.
func Write(join Join, dialect Dialect) SQL {
	p, err := newPlan(join)
	if err != nil {
		return SQL{Problem: err.Error()}
	}
	written, err := p.write(dialect)
	if err == nil {
		return written
	}
	written = SQL{Problem: err.Error()}
	for _, other := range Dialects() {
		if _, err := p.write(other); err == nil && !p.guesses(other) {
			written.Instead = append(written.Instead, other)
		}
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
	lines := []string{"SELECT\n  " + strings.Join(selected, ",\n  ")}
	for i, u := range p.uses {
		relation := relations[i] + " AS " + dialect.Quote(u.alias)
		if i == 0 {
			lines = append(lines, "FROM "+relation)
			continue
		}
		lines = append(lines, "JOIN "+relation)
		lead := "  ON "
		for _, pair := range u.on {
			left, right := dialect.casts(pair[0].Column, pair[1].Column, u.declared)
			lines = append(lines, lead+fmt.Sprintf(left, column(pair[0]))+" = "+fmt.Sprintf(right, column(pair[1])))
			lead = "  AND "
		}
	}
	written.Statement = strings.Join(lines, "\n")
	return written, nil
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
