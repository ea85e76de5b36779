package joinsql

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"aurum/profile/source"
)

// relations returns what stands for each use in the FROM clause, and adds to what is said beside the statement.
func (p *plan) relations(dialect Dialect, written *SQL) ([]string, error) {
	if dialect == Extracts {
		return p.extracts(written), nil
	}
	relations := make([]string, len(p.uses))
	for i, u := range p.uses {
		var note string
		var err error
		switch dialect {
		case Aurum:
			relations[i], note, err = inAurum(u.Table, p.uses[0].Table)
		case Postgres:
			relations[i], note, err = inDatabase(u.Table, p.uses[0].Table, dialect, InPostgres, "PostgreSQL")
		case MySQL:
			relations[i], note, err = inDatabase(u.Table, p.uses[0].Table, dialect, InMySQL, "MySQL")
		case DuckDB:
			relations[i], note, err = inDuckDB(u.Table, p.needed(u.Table))
		case Trino:
			relations[i], err = inTrino(u.Table)
		default:
			err = fmt.Errorf("unknown dialect %q", dialect)
		}
		if err != nil {
			return nil, err
		}
		if note != "" && !slices.Contains(written.Notes, note) {
			written.Notes = append(written.Notes, note)
		}
	}
	return relations, nil
}

// Source names the table's source, with its site.
func (t Table) Source() string { return t.ID.Site + "/" + t.ID.Source }

// inFile has only the name to go by for a table of another site.
func (t Table) inFile() bool {
	file, _, _ := strings.Cut(t.ID.Table, "#")
	return t.Kind == InFiles || t.Kind == OfAnotherSite && isFile(file)
}

// Located returns a table's schema, if it has one, and its name there. A file counts as loaded under its stem.
func (t Table) Located() (schema, name string) {
	switch {
	case t.inFile():
		return "", path.Base(stem(t.ID.Table))
	case t.Schemaless:
		return "", t.ID.Table
	}
	return source.SplitName(t.ID.Table)
}

func inAurum(table, first Table) (relation, note string, err error) {
	if table.Brought {
		return "", "", fmt.Errorf("the agent does not keep %s, so its built-in engine cannot read it", table.File)
	}
	if table.ID.Site != first.ID.Site {
		return "", "", fmt.Errorf("the built-in engine reads one site, and this joins %s with %s", first.ID.Site, table.ID.Site)
	}
	if table.Kind == OfAnotherSite {
		note = "Only the agent of site " + table.ID.Site + " can run this."
	}
	return Aurum.Quote(table.ID.String()), note, nil
}

func inDatabase(table, first Table, dialect Dialect, kind Kind, product string) (relation, note string, err error) {
	if table.Source() != first.Source() {
		return "", "", fmt.Errorf("%s reads one source, and this joins %s with %s", product, first.Source(), table.Source())
	}
	schema, name := table.Located()
	switch {
	case table.Kind == kind:
		note = "Run this on " + table.Source() + "."
	case table.Kind == OfAnotherSite && !table.inFile() && (schema != "" || dialect == MySQL):
		note = fmt.Sprintf("Run this on %s, if that is a %s database: only its own site knows.", table.Source(), product)
	default:
		return "", "", fmt.Errorf("%s is not a %s database", table.Source(), product)
	}
	if schema == "" {
		return dialect.Quote(name), note, nil
	}
	if table.Only {
		relation = "ONLY "
	}
	return relation + dialect.Quote(schema, name), note, nil
}

func inTrino(table Table) (string, error) {
	mapped, name := table.Trino, table.ID.Table
	if mapped.Catalog == "" {
		return "", fmt.Errorf("%s has no Trino catalog: add {source: %q, catalog: NAME} under trino in the configuration", table.Source(), table.Source())
	}
	if mapped.Schema != "" {
		// Another site's table that lies in a folder is known by the slash.
		if table.inFile() || table.Kind == OfAnotherSite && strings.IndexByte(name, '/') > 0 {
			name = path.Base(stem(name))
		}
		return Trino.Quote(mapped.Catalog, mapped.Schema, name), nil
	}
	schema, name := table.Located()
	if schema == "" {
		return "", fmt.Errorf("the name of %s holds no schema: give its source a schema under trino in the configuration", table.ID)
	}
	return Trino.Quote(mapped.Catalog, schema, name), nil
}
