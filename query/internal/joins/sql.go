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

// SQLWriter returns a function that writes the paths of one answer as statements. mayRun says that the caller may use the built-in engine.
func SQLWriter(c *catalog.Catalog, sites Sites, dialect joinsql.Dialect, mayRun bool) func(Path) joinsql.SQL {
	tables := map[catalog.TableID]joinsql.Table{}
	return func(path Path) joinsql.SQL {
		named := path.Visited()
		join := joinsql.Join{Tables: tables, Shown: path.Tables}
		for i, hop := range path.Hops {
			if !hop.equates() {
				return joinsql.SQL{Dialect: dialect, Problem: fmt.Sprintf("hop %d is a %s edge, which does not say that values are equal: search with pkfkCandidate()", i+1, hop.Kind)}
			}
			step := joinsql.Step{Declared: hop.Declared, Reversed: hop.Reversed, Condition: hop.Condition}
			for p, pair := range hop.Pairs() {
				step.Pairs = append(step.Pairs, joinsql.Pair{From: pair.From, To: pair.To, Folded: p < len(hop.Folded) && hop.Folded[p]})
			}
			if lookup := hop.Child(); hop.Condition != nil && hop.Condition.Lookup != "" {
				lookup.Table = hop.Condition.Lookup
				named = append(named, lookup)
			}
			join.Steps = append(join.Steps, step)
		}
		for _, given := range path.Gives {
			join.Wanted = append(join.Wanted, given.Column)
		}
		for _, id := range named {
			if number, found := c.FindTable(id); found && tables[id].Table == nil {
				tables[id] = joinsql.Table{Table: c.Tables[number], Place: sites.Place(id), Contact: sites.Contact(id)}
			}
		}
		return joinsql.Write(join, dialect, mayRun)
	}
}
