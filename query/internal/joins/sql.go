package joins

import (
	"fmt"

	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

// Sites tells what the agent knows of a table beyond its signature.
type Sites interface {
	// Place says how another engine reaches a table, and Contact whom to ask for it.
	Place(catalog.TableID) joinsql.Place
	Contact(catalog.TableID) string
}

// SQLWriter returns a function that writes the paths of one answer as statements.
func SQLWriter(c *catalog.Catalog, sites Sites, dialect joinsql.Dialect) func(Path) joinsql.SQL {
	tables := map[catalog.TableID]joinsql.Table{}
	return func(path Path) joinsql.SQL {
		join := joinsql.Join{Tables: tables}
		for i, hop := range path.Hops {
			if !hop.equates() {
				return joinsql.SQL{Problem: fmt.Sprintf("hop %d is a %s edge, which does not say that values are equal: search with pkfkCandidate()", i+1, hop.Kind)}
			}
			step := joinsql.Step{Declared: hop.Declared}
			for _, pair := range hop.Pairs() {
				step.Pairs = append(step.Pairs, joinsql.Pair(pair))
			}
			join.Steps = append(join.Steps, step)
		}
		for _, given := range path.Gives {
			join.Wanted = append(join.Wanted, given.Column)
		}
		for _, id := range path.Visited() {
			if number, found := c.FindTable(id); found && tables[id].Table == nil {
				tables[id] = joinsql.Table{Table: c.Tables[number], Place: sites.Place(id), Contact: sites.Contact(id)}
			}
		}
		return joinsql.Write(join, dialect)
	}
}
