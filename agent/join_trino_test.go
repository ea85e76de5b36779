package agent_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"aurum/config"
	"aurum/federation/memnet"
	"aurum/profile/source/sourcetest"
)

func TestARouteRunsOnTrinoWithinASiteAndBetweenTwo(t *testing.T) {
	server, name := must(url.Parse(sourcetest.Server(t, "AURUM_TEST_TRINO"))), "aurum_"+strings.ToLower(rand.Text()[:12])
	execute(t, "trino", "http://test@"+server.Host+"?catalog=memory",
		"CREATE SCHEMA "+name+"_one", "CREATE SCHEMA "+name+"_two",
		`CREATE TABLE `+name+`_one.ports AS SELECT format('P%03dX', i) AS port_code, i % 2 = 0 AS deep, DATE '2024-01-31' AS since,
			'Qxzzy' AS secret, ARRAY[i, 2] AS berths FROM UNNEST(sequence(1, 40)) AS t(i)`,
		`CREATE TABLE `+name+`_one.cranes AS SELECT i + 900 AS crane, format('P%03dX', i % 40 + 1) AS port_code, i / 4e0 AS reach FROM UNNEST(sequence(1, 90)) AS t(i)`,
		`CREATE TABLE `+name+`_two.trips AS SELECT i + 5000 AS trip, format('P%03dX', i % 40 + 1) AS port_code,
			TIMESTAMP '2024-03-01 10:00:00.250' AS sailed FROM UNNEST(sequence(1, 120)) AS t(i)`)
	sites, _ := federate(t, memnet.New(1), 2)
	for i, s := range sites {
		s.config.Sources = []config.Source{{
			Name: "lake", URL: "trino://test@" + server.Host + "/memory/" + name + []string{"_one", "_two"}[i], SQL: true,
			Columns: []config.ColumnRule{{Match: "*:secret", Share: config.ShareNone}},
		}}
		s.config.Trino = []config.TrinoCatalog{{Source: "site1/lake", Catalog: "memory"}, {Source: "site2/lake", Catalog: "memory"}}
		s.config.TrinoCluster.URL = "trino://joiner@" + server.Host
		s.start()
	}
	for _, s := range sites {
		s.ready(2)
	}
	sites[0].runsAsBuiltIn("trino", 90, "cranes", "ports")

	var results []string
	for _, s := range sites {
		eventually(t, func() error {
			routes, err := s.RunJoin(t.Context(), routeOf("trips", "ports"))
			if err != nil || len(routes.Results) == 0 {
				return fmt.Errorf("no route: %w", err)
			}
			if run := routes.Results[0].Run; run.Rows != 120 || run.RanOnText != "Trino, as joiner" {
				t.Errorf("got %+v", run)
			}
			return nil
		})
		var rows exactRows
		must(s.JoinRows(routeOf("trips", "ports")).Each(t.Context(), &rows))
		results = append(results, rows.String())
	}
	wantText(t, results[0], results[1])
	if !strings.Contains(results[0], `[5001,"P002X","2024-03-01 10:00:00.25","P002X",true,"2024-01-31","[2,2]"]`) || strings.Contains(results[0], "Qxzzy") {
		t.Error(results[0])
	}
}
