package agent_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
)

// benchLake is an agent on 500 tables of 20 columns, whose source has a folder of queries.
func benchLake(b *testing.B) (c *client.Client, queries string) {
	folder, queries := b.TempDir(), b.TempDir()
	for table := range 500 {
		var rows [3][]string
		for column := range 20 {
			for i, cell := range []string{"c%[2]d", "a%d-%d", "b%d-%d"} {
				rows[i] = append(rows[i], fmt.Sprintf(cell, table, column))
			}
		}
		text := strings.Join(rows[0], ",") + "\n" + strings.Join(rows[1], ",") + "\n" + strings.Join(rows[2], ",")
		must(0, os.WriteFile(filepath.Join(folder, fmt.Sprintf("t%d.csv", table)), []byte(text), 0o600))
	}
	settings := &config.Config{
		Site: "hq", DataDir: b.TempDir(), API: config.API{Listen: "127.0.0.1:7420"},
		Sources: []config.Source{{Name: "lake", Path: folder, Queries: queries, Reading: config.Reading{Header: new(true)}}},
	}
	running := must(agent.Start(b.Context(), settings, agent.Options{Logger: slog.New(slog.DiscardHandler)}))
	b.Cleanup(func() { running.Close() })
	c = must(client.New("", client.Options{Transport: handlerTransport{running.Handler()}}))
	must(c.Wait(b.Context(), client.WaitOptions{}))
	return c, queries
}

func BenchmarkImportDescriptions(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c, _ := benchLake(b)
			for run := 0; b.Loop(); run++ {
				rows := make([]wire.DictionaryRow, count)
				for i := range rows {
					rows[i] = wire.DictionaryRow{Table: fmt.Sprint("T", i/20), Column: fmt.Sprint("C", i%20), Description: fmt.Sprint("Figure ", i, " in edition ", run)}
				}
				if imported := must(c.Import(b.Context(), wire.Import{Kind: wire.ImportDictionary, Rows: rows})); len(imported.Results) != count {
					b.Fatal(imported.Unfit[0])
				}
			}
		})
	}
}

// Every statement differs from the others by more than its literals, which is the worst case.
func BenchmarkImportStatements(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c, queries := benchLake(b)
			refresh := func(run, count int) {
				var log strings.Builder
				for i := range count {
					fmt.Fprintf(&log, "2026-01-05 10:00:00 UTC [7] LOG:  statement: SELECT a.c%d AS n%d_%d FROM t%d a JOIN t%d b ON a.c1 = b.c0 WHERE b.c2 = 'v%[3]d'\n", i%20, run, i, i%500, (i+1)%500)
				}
				must(0, os.WriteFile(filepath.Join(queries, "server.log"), []byte(log.String()), 0o600))
				must(c.Refresh(b.Context(), wire.RefreshRequest{}))
				if got := must(c.Impact(b.Context(), "t0")).LookedAt.Queries; got != count {
					b.Fatal(got)
				}
			}
			refresh(0, 1) // starts the parser
			for run := 1; b.Loop(); run++ {
				refresh(run, count)
			}
		})
	}
}
