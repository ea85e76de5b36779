package scenarios

import (
	"database/sql"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
)

const leagueSchema = `
CREATE TEMP TABLE n AS WITH RECURSIVE up (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 1199) SELECT i FROM up;
CREATE TABLE teams AS SELECT 'T-' || i AS team_id, 'Town ' || (i * 7) AS town, 1900 + i % 9 AS founded FROM n WHERE i < 40;
CREATE TABLE teams_backup AS SELECT * FROM teams;
CREATE TABLE players AS SELECT 'P-' || i AS player_id, 'P-' || (i / 10) AS mentor_player_id FROM n WHERE i < 400;
CREATE TABLE awards AS SELECT 'P-' || (i * 9) AS player_id, 'T-' || i AS team_id FROM n WHERE i < 12;
CREATE TABLE squads AS SELECT 'P-' || (i % 400) AS player_id, 'T-' || (i % 40) AS team_id, i / 400 AS season FROM n WHERE i < 800;
CREATE TABLE injuries AS SELECT 'P-' || (i % 400) AS player_id, 'd' || (i % 5) AS doctor FROM n;
CREATE TABLE weather AS SELECT 'x' || (i % 6) AS sky FROM n WHERE i < 50`

// serve starts an agent with SQL on one source, and waits for its graph.
func serve(t *testing.T, source string, adjust ...func(*config.Config)) (*client.Client, string) {
	settings, err := config.ForPaths([]string{source})
	must(t, err)
	settings.Sources[0].SQL = true
	settings.Trino = []config.TrinoCatalog{{Source: settings.Sources[0].Name, Catalog: "memory", Schema: "spelt"}}
	for _, change := range adjust {
		change(settings)
	}
	running, err := agent.Start(t.Context(), settings, agent.Options{Ephemeral: true})
	must(t, err)
	t.Cleanup(func() { running.Close() })
	server := httptest.NewServer(running.Handler())
	t.Cleanup(server.Close)
	c, err := client.New(server.URL, client.Options{})
	must(t, err)
	_, err = c.Wait(t.Context(), client.WaitOptions{})
	must(t, err)
	return c, server.URL
}

func TestTheFirstRouteIsTheOneThatAPersonWouldTake(t *testing.T) {
	path := filepath.Join(t.TempDir(), "league.db")
	database, err := sql.Open("sqlite3", path)
	must(t, err)
	_, err = database.ExecContext(t.Context(), leagueSchema)
	must(t, err)
	must(t, database.Close())
	c, _ := serve(t, path)

	expect := func(tables, want string) {
		t.Helper()
		routes, err := c.Join(t.Context(), wire.RouteRequest{Tables: strings.Fields(tables), SQL: "aurum"})
		must(t, err)
		got := "none"
		if len(routes.Results) > 0 {
			first := routes.Results[0]
			end, err := c.CopySQL(t.Context(), first.SQL.Statement, new(strings.Builder))
			must(t, err)
			got = fmt.Sprint(*first.Rows, "=", end.Rows)
			for _, hop := range first.Hops {
				got += " " + hop.From.Column + ">" + hop.To.Table
			}
			for _, warning := range first.Warnings {
				if warning.Kind == "crosses" {
					got += " crosses"
				}
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", tables, got, want)
		}
	}
	expect("players teams", "800=800 player_id>squads team_id>teams")
	expect("players players", "400=400 mentor_player_id>players")
	expect("players squads injuries", "2400=2400 player_id>squads player_id>injuries crosses")
	expect("players weather", "none")

	parentsOfSquads := func() (parents string) {
		joins, err := c.Joins(t.Context(), "squads", false, client.Page{})
		must(t, err)
		for _, join := range joins.Results {
			if join.From.Column == "team_id" {
				parents += join.To.Table
			}
		}
		return parents
	}
	before := parentsOfSquads()
	_, err = c.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "teams"}, Tags: []string{"deprecated"}})
	must(t, err)
	if after := parentsOfSquads(); before != "teams" || after != "teams_backup" {
		t.Errorf("squads refers to %q, and to %q once that is deprecated", before, after)
	}
}
