package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// writeHarbours writes three sources. Each ferry left at a harbour and time that has a tide; each charter has a
// known harbour and a known time, but never together.
func writeHarbours(t *testing.T) (folders []string) {
	root := t.TempDir()
	write := func(table, header string, rows int, row func(n int) string) {
		lines := []string{header}
		for n := range rows {
			lines = append(lines, row(n))
		}
		folders = append(folders, filepath.Join(root, table))
		check(t, os.Mkdir(filepath.Join(root, table), 0o700))
		check(t, os.WriteFile(filepath.Join(root, table, table+".csv"), []byte(strings.Join(lines, "\n")), 0o600))
	}
	place := func(n, shift int) string {
		day := n / 3
		return fmt.Sprintf("harbour-%c,2024-03-%02d", 'a'+n%3+3*((day+shift)%2), 1+day)
	}
	write("tides", "harbour,day,height", 90, func(n int) string { return fmt.Sprintf("%s,%d.5", place(n, 0), n%7) })
	write("ferries", "harbour,day,fare", 200, func(n int) string { return fmt.Sprintf("%s,%d.25", place(n%70, 0), n) })
	write("charters", "harbour,day,fee", 200, func(n int) string { return fmt.Sprintf("%s,%d.75", place(n%70, 1), n) })
	return folders
}

func spell(edge wire.Edge) string {
	text := fmt.Sprintf("%s → %s: %s=%s", edge.From.Table, edge.To.Table, edge.From.Column, edge.To.Column)
	for _, pair := range edge.Also {
		text += fmt.Sprintf(" %s=%s", pair.From.Column, pair.To.Column)
	}
	return text + map[bool]string{true: " declared"}[edge.Declared]
}

func (s *site) composites() (joins []string) {
	must(s.Edges(s.t.Context(), client.EdgeFilter{Kinds: []string{"pkfk"}}, func(item client.EdgeItem) error {
		if len(item.Also) > 0 || item.Declared {
			joins = append(joins, spell(item.Edge))
		}
		return nil
	}))
	return joins
}

func (s *site) disclosedTuples() (tuples []string) {
	for _, table := range must(s.Disclosure(s.t.Context())).Tables {
		for _, tuple := range table.Tuples {
			tuples = append(tuples, fmt.Sprint(tuple.Columns, tuple.Hashes))
		}
	}
	return tuples
}

func TestACompositeKeyIsOneJoinAcrossSites(t *testing.T) {
	t.Parallel()
	folders, network := writeHarbours(t), memnet.New(1)
	tides := newSite(t, "z", network.Host(1), nil, folders[0]).start()
	boats := newSite(t, "a", network.Host(2), []string{network.Host(1).Address(port)}, folders[1:]...).start()
	converge(t, []*site{tides, boats}, loneGraph(t, folders))
	if got, want := boats.composites(), "ferries.csv → tides.csv: day=day harbour=harbour"; !slices.Equal(got, []string{want}) {
		t.Fatalf("got %q, want %q", got, want)
	}
	paths := must(boats.Query(t.Context(), wire.Query{SRQL: `path(table("tides"), table("ferries"), pkfkCandidate())`})).Paths
	if len(paths) != 1 {
		t.Fatalf("paths: %+v", paths)
	}
	hop := paths[0].Hops[0]
	if len(hop.Also) != 1 || hop.Also[0].From.Table != "tides.csv" || hop.Cardinality != "1:N" || hop.MatchRate == nil || *hop.MatchRate != 1 {
		t.Errorf("against the edge, the hop is %+v", hop)
	}
	if got := tides.disclosedTuples(); !slices.Equal(got, []string{"[harbour day] 90"}) {
		t.Errorf("disclosed: %q", got)
	}

	tides.stop()
	tides.config.Sources[0].Columns = []config.ColumnRule{{Match: "*:harbour", Share: config.ShareSchema}}
	tides.start().ready(2)
	eventually(t, func() error {
		if joins, tuples := boats.composites(), tides.disclosedTuples(); len(joins)+len(tuples) > 0 {
			return fmt.Errorf("a withheld column is still in %q and %q", joins, tuples)
		}
		return nil
	})
}

func TestADeclaredCompositeKeyIsOneJoin(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "hotel.sqlite")
	db := must(sqlite3.Open(file))
	check(t, db.Exec(`
		CREATE TABLE rooms (floor INTEGER, door INTEGER, PRIMARY KEY (floor, door));
		CREATE TABLE stays (level INTEGER, room INTEGER, FOREIGN KEY (level, room) REFERENCES rooms);
		INSERT INTO rooms VALUES (1, 1), (1, 2), (2, 1), (2, 3);
		INSERT INTO stays VALUES (1, 2), (1, 2), (2, 3)`))
	check(t, db.Close())
	lone := newSite(t, "lone", memnet.New(0).Host(1), nil, file).start()
	lone.ready(1)
	if got := lone.composites(); len(got) != 1 || !strings.HasSuffix(got[0], "rooms: room=door level=floor declared") {
		t.Errorf("got %q", got)
	}
}

func TestAHistoryIsNotTheParentOfItsSubject(t *testing.T) {
	t.Parallel()
	depots, history := "depot_code,since,stock,manager\n", "depot_code,since,stock,auditor,remark\n"
	for n := range 120 {
		row := fmt.Sprintf("depot-%d,2024-05-%02d,%d", n/3, 1+n%9, 1000+(n%115)*7919)
		if history += row + ",someone,fine\n"; n%3 == 0 {
			depots += row + ",someone\n"
		}
	}
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "depots.csv"), []byte(depots), 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "history.csv"), []byte(history), 0o600))
	lone := newSite(t, "lone", memnet.New(0).Host(1), nil, folder).start()
	lone.ready(1)
	if joins, tried := lone.composites(), lone.disclosedTuples(); len(joins) > 0 || len(tried) == 0 {
		t.Errorf("tried %q and found %q", tried, joins)
	}
}
