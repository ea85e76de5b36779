package bench

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

const (
	searchColumns, searchQuestions = 100_000, 200
	// searchWords is the size of the vocabulary of names, whose use falls off as that of real words does.
	searchWords = 5000
	// searchFolder is how many tables a folder has. Each refers to the one before it.
	searchFolder = 10
	// The targets: the index's bytes for a column, and the longest wait of a page.
	searchIndexBytes, pageWait = 1000, 500 * time.Millisecond
	// quietTime is how long the agent is left alone before a page is asked for.
	quietTime = 20 * time.Second
)

func searchWorkloads() []Workload {
	return []Workload{{Name: "search", Summary: "questions in plain words over 100,000 columns, against SQLite's FTS5", run: measureSearch}}
}

// searchLake names tables and columns, and asks for a table by its name and two words of its columns or its neighbour's.
func searchLake(count int) (tables []*catalog.Table, questions [][]string) {
	random := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(random, 1.1, 2, searchWords)
	word := func() string { return fleetWord(int(zipf.Uint64())) }
	for t := range count {
		name := fleetWord(searchWords+t) + "_" + word()
		table := &catalog.Table{
			ID:      catalog.TableID{Source: fmt.Sprintf("source%02d", t/searchFolder%fleetSources), Table: fmt.Sprintf("%s/%s.csv", fleetWord(searchWords+count+t/searchFolder), name)},
			Columns: []catalog.Column{{Name: fleetWord(searchWords+t) + "_code"}, {Name: fleetWord(searchWords+t-min(t%searchFolder, 1)) + "_ref"}},
		}
		for len(table.Columns) < fleetColumns {
			table.Columns = append(table.Columns, catalog.Column{Name: fmt.Sprintf("%s_%s_%c", word(), word(), 'a'+len(table.Columns))})
		}
		tables = append(tables, table)
	}
	for range searchQuestions {
		t := 1 + random.IntN(count-1)
		part := func(name string) string { return strings.Split(name, "_")[1] }
		questions = append(questions, []string{part(tables[t].Columns[2].Name), fleetWord(searchWords + t), part(tables[t].Columns[3].Name), part(tables[t-1].Columns[4].Name)})
	}
	return tables, questions
}

func writeSearchTable(lake fleetLake, number int, table *catalog.Table) error {
	var text []byte
	for _, column := range table.Columns {
		text = append(append(text, column.Name...), ',')
	}
	text[len(text)-1] = '\n'
	const rows = 24
	for row := range rows {
		text = fmt.Appendf(text, "%s,%s%s\n", fleetWord(number*rows+row), fleetWord((number-min(number%searchFolder, 1))*rows+row/2),
			strings.Repeat(fmt.Sprintf(",%d.5", number+row%3), fleetColumns-2))
	}
	path := filepath.Join(string(lake), table.ID.Source, table.ID.Table)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// fts5 returns a job that asks SQLite for the best ten tables for each question.
func fts5(ctx context.Context, dir string, tables []*catalog.Table, questions [][]string) (job func() error, _ error) {
	run := func(script string) error {
		command := exec.CommandContext(ctx, "sqlite3", "-bail", filepath.Join(dir, "fts.db"))
		command.Stdin = strings.NewReader(script)
		if printed, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("sqlite3: %w: %s", err, bytes.TrimSpace(printed))
		}
		return nil
	}
	var load, ask strings.Builder
	load.WriteString("CREATE VIRTUAL TABLE names USING fts5(name, columns, tokenize='porter'); BEGIN;\n")
	for _, table := range tables {
		fmt.Fprintf(&load, "INSERT INTO names VALUES ('%s/%s', '", table.ID.Source, table.ID.Table)
		for _, column := range table.Columns {
			load.WriteString(column.Name + " ")
		}
		load.WriteString("');\n")
	}
	for _, words := range questions {
		fmt.Fprintf(&ask, "SELECT name, highlight(names, 1, '[', ']') FROM names WHERE names MATCH '%s' ORDER BY rank LIMIT 10;\n", strings.Join(words, " OR "))
	}
	return func() error { return run(ask.String()) }, run(load.String() + "COMMIT; INSERT INTO names(names) VALUES ('optimize');")
}

func measureSearch(ctx context.Context, env Env) (figures []Figure, _ error) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		return nil, SkipError{"sqlite3 on PATH"}
	}
	tables, questions := searchLake(max(2*searchFolder, env.scaled(searchColumns/fleetColumns)))
	columns, size := len(tables)*fleetColumns, indexBytes(tables)
	figures = append(figures, Figure{
		Work: fmt.Sprintf("the search index of %d columns", columns), Result: fmt.Sprintf("%d bytes a column", size/columns),
		Target: fmt.Sprintf("at most %d", searchIndexBytes), Holds: size/columns <= searchIndexBytes,
	})
	peer, err := fts5(ctx, env.Dir, tables, questions)
	if err != nil {
		return nil, err
	}
	err = withFleet(ctx, env, 1, func(ctx context.Context, f *fleet) error {
		for number, table := range tables {
			if err := writeSearchTable(f.lake, number, table); err != nil {
				return err
			}
		}
		if _, err := f.build(ctx, len(tables)); err != nil {
			return err
		}
		api := f.members[0].Client
		pages, err := measurePages(ctx, env, api, tables[0].ID.Table)
		if err != nil {
			return err
		}
		times, err := env.race(func() error { return askAll(ctx, api, questions) }, peer)
		if err != nil {
			return err
		}
		ours, theirs := times[0].Seconds()*1000/searchQuestions, times[1].Seconds()*1000/searchQuestions
		figures = append(figures, pages, Figure{
			Work: "a question of four words, through HTTP", Result: fmt.Sprintf("%.2f× the time of FTS5 (%.1f ms against %.1f ms)", ours/theirs, ours, theirs),
			Target: "at most 1×", Holds: ours <= theirs, Values: map[string]float64{"ms": ours, "peer_ms": theirs},
		})
		return nil
	})
	return figures, err
}

func askAll(ctx context.Context, api *client.Client, questions [][]string) error {
	for _, words := range questions {
		found, err := api.Search(ctx, wire.SearchRequest{Text: strings.Join(words, " "), Limit: 10, Fold: true})
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(found.Results, func(t wire.FoundTable) bool { return strings.Contains(t.Table.Table, "/"+words[1]+"_") }) {
			return fmt.Errorf("%q does not find its table", words)
		}
	}
	return nil
}

// measurePages times the first request for each thing that is computed for a whole snapshot.
func measurePages(ctx context.Context, env Env, api *client.Client, table string) (Figure, error) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Duration(float64(quietTime) * env.Scale)):
	}
	env.Runs = 1
	times, err := env.race(
		func() error { _, err := api.BrowseTopics(ctx, "", client.Page{}); return err },
		func() error {
			_, err := api.Query(ctx, wire.Query{SRQL: fmt.Sprintf("unionable(%q)", table)})
			return err
		},
		func() error { _, err := api.Search(ctx, wire.SearchRequest{Text: "code"}); return err },
	)
	if err != nil {
		return Figure{}, err
	}
	return Figure{
		Work:   "the first topics, likenesses and search of a snapshot",
		Result: fmt.Sprintf("%d ms, %d ms and %d ms", times[0].Milliseconds(), times[1].Milliseconds(), times[2].Milliseconds()),
		Target: fmt.Sprintf("at most %d ms", pageWait.Milliseconds()), Holds: slices.Max(times) <= pageWait,
	}, nil
}

func indexBytes(tables []*catalog.Table) int {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	engine := query.New(query.Snapshot{Catalog: catalog.New(slices.Clone(tables))})
	before := heap()
	engine.Texts() // which builds the index
	defer runtime.KeepAlive(engine)
	return heap() - before
}
