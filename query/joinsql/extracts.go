package joinsql

import (
	"cmp"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/source/quote"
	"aurum/query/internal/unique"
)

// Extract is the columns of one table that a join needs, as a CSV file to ask of its owner.
type Extract struct {
	Table   catalog.TableID
	Contact string
	Columns []string
	File    string
	// Statement gives the file's rows on the built-in engine of the table's site.
	Statement string
}

// extracts asks for each table once, however often the join uses it.
func (p *plan) extracts(written *SQL) (relations []string) {
	taken, files := unique.Names{}, map[catalog.TableID]string{}
	for _, u := range p.uses {
		if u.Brought {
			if relation, _, err := inDuckDB(u.Table, p.needed(u.Table)); err == nil {
				relations = append(relations, relation)
				continue
			}
		}
		var names, types []string
		for _, column := range p.needed(u.Table) {
			names, types = append(names, column.Name), append(types, quote.Text(column.Name)+": "+quote.Text(extractType(u.Table, column)))
		}
		if files[u.ID] == "" {
			files[u.ID] = claim(taken, plainWord(u.ID.Site+" "+u.ID.Source+" "+stem(u.ID.Table))) + ".csv"
			extract := Extract{Table: u.ID, Contact: u.Contact, Columns: names, File: files[u.ID]}
			name := u.ID.String()
			if u.Brought {
				extract.Contact, name = "aurumctl --local "+u.File+" sql", cmp.Or(u.Inside, u.File)
			}
			extract.Statement = "SELECT " + quote.List(extract.Columns, Aurum.Quote) + " FROM " + Aurum.Quote(name)
			written.Extracts = append(written.Extracts, extract)
		}
		relations = append(relations, "read_csv("+quote.Text(files[u.ID])+`, header = true, delim = ',', quote = '"', escape = '"', auto_detect = false,`+"\n  columns = {"+strings.Join(types, ", ")+"})")
	}
	written.Notes = []string{"Run this with DuckDB, in the folder that holds the extracts."}
	return relations
}

func extractType(table Table, c *catalog.Column) string {
	if table.holdsLists(c) {
		return "VARCHAR" // a list is written as JSON
	}
	return duckType(c)
}
