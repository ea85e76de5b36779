package joinsql_test

import (
	"fmt"
	"strings"
	"testing"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/query/joinsql"
)

// pairOf joins two tables, named as site/source/table, on their columns "key".
func pairOf(from, to string, places ...joinsql.Place) joinsql.Join {
	join := joinsql.Join{Tables: map[catalog.TableID]joinsql.Table{}}
	var ends []catalog.ColumnID
	for i, name := range []string{from, to} {
		parts := strings.SplitN(name, "/", 3)
		id := catalog.TableID{Site: parts[0], Source: parts[1], Table: parts[2]}
		columns := []catalog.Column{{Name: "key", Type: catalog.Integer}, {Name: "salary", Type: catalog.Integer, Withheld: true}}
		join.Tables[id] = joinsql.Table{Table: &catalog.Table{ID: id, Columns: columns}, Place: places[i%len(places)]}
		ends = append(ends, catalog.ColumnID{TableID: id, Column: "key"})
	}
	join.Steps = []joinsql.Step{{Pairs: []joinsql.Pair{{From: ends[0], To: ends[1]}}}}
	return join
}

func TestARefusalNamesWhatCanRunTheJoin(t *testing.T) {
	postgres, remote := joinsql.Place{Kind: joinsql.InPostgres}, joinsql.Place{}
	mapped := joinsql.Place{Trino: config.TrinoCatalog{Catalog: "lake"}}
	lists := pairOf("a/x/s.t", "a/x/s.u", postgres)
	lists.Tables[lists.Steps[0].Pairs[0].To.TableID].Columns[0].Values = 2
	twins := pairOf("a/x/s.t", "a/x/s.u", mapped)
	twins.Tables[twins.Steps[0].Pairs[0].To.TableID].Columns[1].Name = "KEY"
	for _, c := range []struct {
		join             joinsql.Join
		dialect          joinsql.Dialect
		problem, instead string
	}{
		{pairOf("a/x/s.t", "a/y/s.u", postgres), joinsql.Postgres, "joins a/x with a/y", "[extracts aurum]"},
		{pairOf("a/x/s.t", "a/x/s.u", postgres), joinsql.MySQL, "a/x is not a MySQL database", "[postgres extracts aurum]"},
		{pairOf("a/x/s.t", "a/x/s.u", postgres), joinsql.DuckDB, "a/x is a database", "[postgres extracts aurum]"},
		{pairOf("a/x/s.t", "b/y/s.u", mapped), joinsql.Aurum, "joins a with b", "[trino extracts]"},
		{pairOf("a/x/s.t", "b/y/s.u", mapped, remote), joinsql.Trino, "b/y has no Trino catalog", "[extracts]"},
		{pairOf("a/x/s.t", "b/y/u.csv", mapped), joinsql.Trino, "b/y/u.csv holds no schema", "[extracts]"},
		{pairOf("b/y/t.csv", "b/y/u.csv", remote), joinsql.Postgres, "not a PostgreSQL database", "[extracts aurum]"},
		{pairOf("b/y/t.csv", "b/y/u.csv", remote), joinsql.DuckDB, "at another site", "[extracts aurum]"},
		{pairOf("a/x/t.xml", "a/x/u.xml", joinsql.Place{Kind: joinsql.InFiles, File: "t.xml"}), joinsql.DuckDB, "none of these", "[extracts aurum]"},
		{lists, joinsql.Postgres, "a/x/s.u:key holds lists", "[]"},
		{twins, joinsql.Trino, "letter case", "[aurum]"},
		{joinsql.Join{}, joinsql.Aurum, "no join", "[]"},
	} {
		got := joinsql.Write(c.join, c.dialect, true)
		if got.Statement != "" || !strings.Contains(got.Problem, c.problem) || fmt.Sprint(got.Instead) != c.instead {
			t.Errorf("%s: got %+v, want %q and %s", c.dialect, got, c.problem, c.instead)
		}
	}
}

func TestADeclaredKeyNeedsNoCastAndAPathLeavesOutWhatIsWithheld(t *testing.T) {
	join := pairOf(`a/x/"a.b".c`, `a/x/a."b.c"`, joinsql.Place{Kind: joinsql.InPostgres})
	join.Steps[0].Declared = true
	want := `SELECT
  "c"."key" AS "c_key",
  "b_c"."key" AS "b_c_key"
FROM "a.b"."c" AS "c"
JOIN "a"."b.c" AS "b_c"
  ON "c"."key" = "b_c"."key"`
	if got := joinsql.Write(join, joinsql.Postgres, true).Statement; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAMappedSchemaStandsBeforeTablesThatHaveNone(t *testing.T) {
	lake := joinsql.Place{Trino: config.TrinoCatalog{Catalog: "lake", Schema: "raw"}}
	crm := joinsql.Place{Kind: joinsql.InMySQL, Schemaless: true, Trino: config.TrinoCatalog{Catalog: "crm", Schema: "main"}}
	got := joinsql.Write(pairOf("b/y/2024/events.csv.gz", "a/x/v1.people", lake, crm), joinsql.Trino, true).Statement
	if !strings.Contains(got, `FROM "lake"."raw"."events" AS`) || !strings.Contains(got, `JOIN "crm"."main"."v1.people" AS`) {
		t.Error(got)
	}
}
