package agent_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

func (s *site) reread(full bool) (rowsRead int64) {
	must(s.Refresh(s.t.Context(), wire.RefreshRequest{Full: full}))
	return s.agent.RowsProfiled()
}

func TestOnlyAChangedTableIsReadAndSent(t *testing.T) {
	sites, folders := federate(t, memnet.New(2), 3)
	writeLink(t, folders[1], 5, 0) // beside the table that will change
	var mu sync.Mutex
	var sent bytes.Buffer
	for _, s := range sites {
		s.options.Tap = func(message []byte) {
			mu.Lock()
			defer mu.Unlock()
			sent.Write(message)
		}
		s.start()
	}
	// Only a signature holds the names of columns, and each table's first two are its own pair.
	signaturesSent := func() (columns []string) {
		mu.Lock()
		defer mu.Unlock()
		defer sent.Reset()
		for letter := 'a'; letter <= 'g'; letter++ {
			if name := fmt.Sprintf("item%c_code", letter); bytes.Contains(sent.Bytes(), []byte(name)) {
				columns = append(columns, name)
			}
		}
		return columns
	}
	rereadAll := func(full bool) (rows []int64) {
		for _, s := range sites {
			rows = append(rows, s.reread(full))
		}
		converge(t, sites, loneGraph(t, folders))
		return rows
	}
	converge(t, sites, loneGraph(t, folders))
	if got := signaturesSent(); len(got) != 6 {
		t.Fatalf("the first build sent %v", got)
	}
	before := sites[0].ready(3).Snapshot

	if rows := rereadAll(false); !slices.Equal(rows, []int64{0, 0, 0}) {
		t.Errorf("with no change, the sites read %v rows", rows)
	}
	if rows := rereadAll(true); !slices.Equal(rows, []int64{40, 80, 40}) {
		t.Errorf("a full refresh read %v rows", rows)
	}
	if got, now := signaturesSent(), sites[0].ready(3).Snapshot; len(got) > 0 || now != before {
		t.Errorf("with no change, %v were sent, and snapshot %d became %d", got, before, now)
	}

	writeLink(t, folders[1], 1, 3)
	if rows := rereadAll(false); !slices.Equal(rows, []int64{0, 40, 0}) {
		t.Errorf("with one change, the sites read %v rows", rows)
	}
	if got, now := signaturesSent(), sites[0].ready(3).Snapshot; !slices.Equal(got, []string{"itemb_code", "itemc_code"}) || now == before {
		t.Errorf("with one change, %v were sent, and snapshot %d became %d", got, before, now)
	}
}

// lake is a few folders of tables that change at random. The columns draw on a few domains, so that they join.
type lake struct {
	t       *testing.T
	rng     *rand.Rand
	folders []string
	tables  []*lakeTable
	names   int
}

type lakeTable struct {
	path string
	rows [][]string // the header first
}

var lakeDomains = []string{"client", "product", "depot", "courier"}

func (l *lake) newName(stem string) string {
	l.names++
	return fmt.Sprint(stem, "_", l.names)
}

func (l *lake) newPath() string {
	return filepath.Join(l.folders[l.rng.IntN(len(l.folders))], l.newName(lakeDomains[l.rng.IntN(len(lakeDomains))])+".csv")
}

func (l *lake) addColumn(table *lakeTable, key bool) {
	domain := lakeDomains[l.rng.IntN(len(lakeDomains))]
	table.rows[0] = append(table.rows[0], l.newName(domain))
	for row := 1; row < len(table.rows); row++ {
		value := row
		if !key {
			value = 1 + l.rng.IntN(30)
		}
		table.rows[row] = append(table.rows[row], fmt.Sprint(domain, "-", value))
	}
}

func (l *lake) addTable() {
	table := &lakeTable{path: l.newPath(), rows: make([][]string, 30+l.rng.IntN(30))}
	for column := range 2 + l.rng.IntN(3) {
		l.addColumn(table, column == 0)
	}
	l.tables = append(l.tables, table)
	l.write(table)
}

// write leaves the file's time as it was now and then, which hides an update from all but a full refresh.
func (l *lake) write(table *lakeTable) {
	var text bytes.Buffer
	check(l.t, csv.NewWriter(&text).WriteAll(table.rows))
	check(l.t, os.WriteFile(table.path, text.Bytes(), 0o600))
	stamp := time.Unix(1e9+l.rng.Int64N(2), 0)
	check(l.t, os.Chtimes(table.path, stamp, stamp))
}

func (l *lake) change() {
	at := l.rng.IntN(len(l.tables))
	table := l.tables[at]
	column, body := l.rng.IntN(len(table.rows[0])), table.rows[1:]
	switch kind := l.rng.IntN(10); {
	case kind == 0:
		l.addTable()
	case kind == 1 && len(l.tables) > 4:
		l.tables = slices.Delete(l.tables, at, at+1)
		check(l.t, os.Remove(table.path))
		return
	case kind == 2:
		check(l.t, os.Remove(table.path))
		table.path = l.newPath()
	case kind == 3:
		l.addColumn(table, false)
	case kind == 4 && len(table.rows[0]) > 2:
		for i, row := range table.rows {
			table.rows[i] = slices.Delete(row, column, column+1)
		}
	case kind == 5:
		table.rows[0][column] = l.newName("renamed")
	case kind == 6:
		table.rows = table.rows[:2+l.rng.IntN(len(body))]
	case kind == 7:
		for _, row := range body[:1+l.rng.IntN(len(body))] {
			table.rows = append(table.rows, append([]string{l.newName("late")}, row[1:]...))
		}
	case kind == 8:
		for _, row := range body {
			row[column] = fmt.Sprint(l.rng.IntN(1000))
		}
	default: // other values, in a file of the same size
		for _, row := range body {
			row[column] = "z" + row[column][1:]
		}
	}
	l.write(table)
}

func TestAnyChangesAndAFullRefreshEndInTheGraphOfAFreshBuild(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			sites, folders := federate(t, memnet.New(0), 1+int(seed%2))
			l := &lake{t: t, rng: rand.New(rand.NewPCG(seed, 6)), folders: folders}
			for range 5 {
				l.addTable()
			}
			for _, s := range sites {
				s.start()
			}
			for range 2 {
				for range 15 {
					l.change()
					if s := sites[l.rng.IntN(len(sites))]; l.rng.IntN(2) == 0 {
						s.reread(false)
					} else if len(sites) == 1 && l.rng.IntN(4) == 0 {
						s.stop()
						s.start()
					}
				}
				for _, s := range sites {
					s.reread(true)
				}
				converge(t, sites, loneGraph(t, folders))
			}
		})
	}
}

// decideAtRandom rejects one of the site's keys, and returns that for another agent to do.
func (s *site) decideAtRandom(rng *rand.Rand) wire.JoinRequest {
	var keys []wire.JoinNames
	must(s.Edges(s.t.Context(), client.EdgeFilter{}, func(item client.EdgeItem) error {
		if item.Kind == "pkfk" {
			keys = append(keys, wire.JoinNames{From: item.From.Table + ":" + item.From.Column, To: item.To.Table + ":" + item.To.Column})
		}
		return nil
	}))
	request := wire.JoinRequest{Pairs: keys[rng.IntN(len(keys)):][:1]}
	must(s.Unlink(s.t.Context(), request))
	return request
}

func TestEpochsThatFollowChangeEqualABuildFromNothing(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			sites, folders := federate(t, memnet.New(0), 4)
			l := &lake{t: t, rng: rand.New(rand.NewPCG(seed, 7)), folders: folders[:2]}
			updates := 0
			change := func(times int, step func(), members []*site) {
				for range times {
					step()
					sites[0].reread(true)
					sites[1].reread(true)
					if must(sites[0].Members(t.Context())).Results[0].BuiltOn > 0 {
						updates++
					}
				}
				sites[0].ready(len(members))
			}
			builtOnTheLast := func() {
				if updates == 0 {
					t.Error("every epoch was built from nothing")
				}
				updates = 0
			}
			for _, s := range sites[:3] {
				s.start()
			}
			sites[0].ready(3)
			change(12, l.addTable, sites[:3])
			change(8, l.change, sites[:3])
			converge(t, sites[:3], loneGraph(t, folders[:3]))
			builtOnTheLast()

			sites[3].start().ready(4)
			change(2, l.change, sites)
			sites[2].stop()
			sites[2].start().ready(4)
			change(6, l.change, sites)
			decision := sites[0].decideAtRandom(l.rng)
			change(2, l.addTable, sites)
			lone := newSite(t, "lone", memnet.New(0).Host(1), nil, folders...).start()
			lone.ready(1)
			must(lone.Unlink(t.Context(), decision))
			want, _, err := lone.graph()
			check(t, err)
			converge(t, sites, want)
			builtOnTheLast()
		})
	}
}
