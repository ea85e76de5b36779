package joinsql

import (
	"aurum/profile/catalog"
	"aurum/profile/source"
)

// ServerJoin is a join for a database or a cluster to run.
type ServerJoin struct {
	source.Join
	// Reads lists every column that it reads, by the catalog's names. Outputs goes with Selected.
	Reads   []catalog.ColumnID
	Outputs []Output
}

// Output is a column of the result, and the column of the catalog that it shows.
type Output struct {
	Name  string
	Of    catalog.ColumnID
	Type  catalog.Type
	Lists bool
}

// ForServer prepares a join for Postgres, MySQL or Trino. It fails where Write would give a problem.
func ForServer(join Join, dialect Dialect) (ServerJoin, error) {
	p, err := newPlan(join)
	if err == nil {
		_, err = p.write(dialect)
	}
	if err != nil {
		return ServerJoin{}, err
	}
	var prepared ServerJoin
	prepared.From = func(relations []string) (string, error) { return p.from(dialect, relations) }
	for _, u := range p.uses {
		table := source.JoinedTable{Name: u.ID.Table}
		if dialect == Trino {
			table.Name, _ = inTrino(u.Table) // write has checked it
		}
		for _, column := range p.needed(u.Table) {
			table.Columns = append(table.Columns, u.storedName(column.Name))
			prepared.Reads = append(prepared.Reads, catalog.ColumnID{TableID: u.ID, Column: column.Name})
		}
		prepared.Tables = append(prepared.Tables, table)
	}
	for i, name := range p.outputNames() {
		f := p.selected[i]
		u, o := p.uses[f.use], p.operand(dialect, f)
		prepared.Selected = append(prepared.Selected, source.JoinedColumn{Table: f.use, Name: u.storedName(f.Name), Reference: o.sql})
		prepared.Outputs = append(prepared.Outputs, Output{Name: name, Of: o.id, Type: f.Type, Lists: u.holdsLists(f.Column)})
	}
	return prepared, nil
}
