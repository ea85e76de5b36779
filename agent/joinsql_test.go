package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// plainCSV collects a result whose cells need no quotes.
type plainCSV struct{ strings.Builder }

func (c *plainCSV) Columns(columns []wire.SQLColumn) error {
	var header []any
	for _, column := range columns {
		header = append(header, column.Name)
	}
	return c.Row(header)
}

func (c *plainCSV) Row(cells []any) error {
	c.WriteString(strings.ReplaceAll(fmt.Sprintln(cells...), " ", ","))
	return nil
}

func TestAJoinAcrossSitesRunsOnTheOwnersExtracts(t *testing.T) {
	sites, folders := federate(t, memnet.New(1), 2)
	owners := map[string]*site{}
	for _, s := range sites {
		s.config.AllowSQL()
		s.config.Sources[0].Contact = s.config.Site + "@example.org"
		s.config.Trino = []config.TrinoCatalog{{Source: "site2/source0", Catalog: "two", Schema: "raw"}, {Source: "site1/source1", Catalog: "one", Schema: "raw"}}
		owners[s.config.Site] = s.start()
	}
	converge(t, sites, loneGraph(t, folders))
	ask := func(dialect string) *wire.JoinSQL {
		result := must(sites[0].Query(t.Context(), wire.Query{SRQL: `viewSearch("itema_code", "itemc_code")`, SQL: dialect}))
		at := slices.IndexFunc(result.Paths, func(path wire.Path) bool { return len(path.Hops) == 1 })
		if at < 0 {
			t.Fatalf("no join in %+v", result)
		}
		return result.Paths[at].SQL
	}
	if got := ask("aurum"); got.Statement != "" || !slices.Equal(got.Instead, []string{"trino", "extracts"}) {
		t.Errorf("the built-in engine got %+v", got)
	}
	if got := ask("trino").Statement; !strings.Contains(got, `"two"."raw"."itemb"`) || !strings.Contains(got, `"one"."raw"."itemc"`) {
		t.Errorf("Trino got %s", got)
	}

	join, folder := ask("extracts"), t.TempDir()
	for _, extract := range join.Extracts {
		if len(extract.Columns) != 2 || extract.Contact != extract.Site+"@example.org" {
			t.Errorf("want a key, one more column and the contact, got %+v", extract)
		}
		var file plainCSV
		must(owners[extract.Site].SQL(t.Context(), extract.Statement, &file))
		check(t, os.WriteFile(filepath.Join(folder, extract.File), []byte(file.String()), 0o600))
	}
	if _, err := exec.LookPath("duckdb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("duckdb is not on PATH")
	}
	duckdb := exec.CommandContext(t.Context(), "duckdb", "-csv", "-c", join.Statement)
	duckdb.Dir = folder
	output, err := duckdb.CombinedOutput()
	if rows := strings.Fields(string(output)); err != nil || len(rows) != 41 || !slices.Contains(rows, "marker-0-5,marker-2-5") {
		t.Errorf("%v: %s\nfrom %s", err, output, join.Statement)
	}
}
