package joinsql

import (
	"fmt"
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

func (t Table) source() string { return t.ID.Site + "/" + t.ID.Source }

func inAurum(table, first Table) (relation, note string, err error) {
	if table.ID.Site != first.ID.Site {
		return "", "", fmt.Errorf("the built-in engine reads one site, and this joins %s with %s", first.ID.Site, table.ID.Site)
	}
	if table.Kind == OfAnotherSite {
		note = "Only the agent of site " + table.ID.Site + " can run this."
	}
	return Aurum.Quote(table.ID.String()), note, nil
}

func inDatabase(table, first Table, dialect Dialect, kind Kind, product string) (relation, note string, err error) {
	if table.source() != first.source() {
		return "", "", fmt.Errorf("%s reads one source, and this joins %s with %s", product, first.source(), table.source())
	}
	schema, name := source.SplitName(table.ID.Table)
	file, _, _ := strings.Cut(table.ID.Table, "#")
	switch {
	case table.Kind == kind:
		note = "Run this on " + table.source() + "."
	case table.Kind == OfAnotherSite && !isFile(file) && (schema != "" || dialect == MySQL):
		note = fmt.Sprintf("Run this on %s, if that is a %s database: only its own site knows.", table.source(), product)
	default:
		return "", "", fmt.Errorf("%s is not a %s database", table.source(), product)
	}
	if schema == "" || table.Schemaless {
		return dialect.Quote(table.ID.Table), note, nil
	}
	if table.Only {
		relation = "ONLY "
	}
	return relation + dialect.Quote(schema, name), note, nil
}

func inTrino(table Table) (string, error) {
	mapped, name := table.Trino, table.ID.Table
	if mapped.Catalog == "" {
		return "", fmt.Errorf("%s has no Trino catalog: add {source: %q, catalog: NAME} under trino in the configuration", table.source(), table.source())
	}
	file, _, _ := strings.Cut(name, "#")
	inFile := table.Kind == InFiles || table.Kind == OfAnotherSite && isFile(file)
	if mapped.Schema != "" {
		if inFile {
			name = stem(name)
		}
		return Trino.Quote(mapped.Catalog, mapped.Schema, name), nil
	}
	schema, name := source.SplitName(name)
	if schema == "" || inFile || table.Schemaless {
		return "", fmt.Errorf("the name of %s holds no schema: give its source a schema under trino in the configuration", table.ID)
	}
	return Trino.Quote(mapped.Catalog, schema, name), nil
}
