package joins

import (
	"context"
	"fmt"
	"strings"
	"time"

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
		join, err := JoinOf(c, sites, path, tables)
		if err != nil {
			return joinsql.SQL{Dialect: dialect, Problem: err.Error()}
		}
		return joinsql.Write(join, dialect, mayRun)
	}
}

// JoinOf describes a path for joinsql. It adds the path's tables to those that are described already.
func JoinOf(c *catalog.Catalog, sites Sites, path Path, tables map[catalog.TableID]joinsql.Table) (joinsql.Join, error) {
	named := path.Visited()
	join := joinsql.Join{Tables: tables, Shown: path.Tables}
	for i, hop := range path.Hops {
		if !hop.equates() {
			return joinsql.Join{}, fmt.Errorf("hop %d is a %s edge, which does not say that values are equal: search with pkfkCandidate()", i+1, hop.Kind)
		}
		step := joinsql.Step{Declared: hop.Declared, Reversed: hop.Reversed, Condition: hop.Condition}
		for p, pair := range hop.Pairs() {
			step.Pairs = append(step.Pairs, joinsql.Pair{From: pair.From, To: pair.To, Folded: p < len(hop.Folded) && hop.Folded[p], Forms: hop.rest.FormsAt(p)})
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
	return join, nil
}

// A join is counted in full only within these bounds. It would be no service to load a database for it.
const (
	maxCountedCells = 5_000_000
	maxCountedRows  = 2_000_000
	countTimeLimit  = 2 * time.Second
)

// CountRows runs a path's statement for its rows. An estimate takes each table's keys to be independent, which they
// seldom are where some may be null. If the count fails, the estimate stands.
func CountRows(ctx context.Context, c *catalog.Catalog, sites Sites, path *Path, count func(context.Context, string) (int64, error)) {
	if path.Rows == nil || path.RowsExact || *path.Rows > maxCountedRows {
		return
	}
	cells, seen := int64(0), map[catalog.TableID]bool{}
	for _, id := range path.Visited() {
		number, _ := c.FindTable(id)
		if place := sites.Place(id); !place.SQL || place.Kind != joinsql.InFiles || strings.HasPrefix(place.File, "s3://") {
			return
		}
		if table := c.Tables[number]; !seen[id] {
			cells, seen[id] = cells+table.Rows*int64(len(table.Columns)), true
		}
	}
	written := SQLWriter(c, sites, joinsql.Aurum, true)(*path)
	if cells > maxCountedCells || written.Counting == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, countTimeLimit)
	defer cancel()
	if rows, err := count(ctx, written.Counting); err == nil {
		path.setRows(rows)
	}
}

func (p *Path) setRows(rows int64) {
	p.Rows, p.RowsExact = &rows, true
	for i := range p.Warnings {
		if p.Warnings[i].Kind == Multiplies {
			p.Warnings[i].Rows = rows
		}
	}
}
