package agent_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// Column i of left.csv and right.csv shares nearShared(i) of nearRows values, so Jaccard lies either side of a half.
const nearColumns, nearRows = 24, 900

func nearShared(column int) int { return 588 + column }

func writeVerifyTable(t *testing.T, folder, name, text string) {
	check(t, os.MkdirAll(folder, 0o700))
	check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
}

func writeNear(t *testing.T, folder, side string, rows int) {
	lines := make([]string, rows+1)
	for column := range nearColumns {
		lines[0] += fmt.Sprintf("c%d,", column)
		for row := range rows {
			owner := "both"
			if row >= nearShared(column) {
				owner = side
			}
			lines[row+1] += fmt.Sprintf("%s%dx%d,", owner, column, row)
		}
	}
	writeVerifyTable(t, folder, side+".csv", strings.Join(lines, "last\n")+"last\n")
}

func (s *site) weights(kind string) map[string]float64 {
	weights := map[string]float64{}
	must(s.Edges(s.t.Context(), client.EdgeFilter{}, func(item client.EdgeItem) error {
		if item.Kind == kind && item.From.Column != "last" {
			weights[item.From.Column] = item.Weight
		}
		return nil
	}))
	return weights
}

func outcomesOf(report *wire.Verification) map[string]int {
	outcomes := map[string]int{}
	for _, edge := range report.Results {
		outcomes[edge.Outcome]++
	}
	return outcomes
}

func nearTruth() (jaccard, overlap map[string]float64) {
	jaccard, overlap = map[string]float64{}, map[string]float64{}
	for column := range nearColumns {
		name, shared := fmt.Sprint("c", column), float64(nearShared(column))
		if exact := shared / (2*nearRows - shared); exact >= 0.5 {
			jaccard[name] = math.Round(exact*1e4) / 1e4
		}
		overlap[name] = math.Round(shared/nearRows*1e4) / 1e4
	}
	return jaccard, overlap
}

func TestVerifyMakesTheGraphExactUntilATableChanges(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "lake")
	writeNear(t, folder, "left", nearRows)
	writeNear(t, folder, "right", nearRows)
	s := newSite(t, "lone", memnet.New(0).Host(1), nil, folder).start()
	s.ready(1)
	jaccard, overlap := nearTruth()

	all := must(s.Verify(t.Context(), ""))
	if got := outcomesOf(all); got["dropped"] == 0 || got["corrected"] == 0 || got["found"]+got["unverified"] > 0 || all.Recorded != len(all.Results) {
		t.Errorf("all tables: %v, with %d recorded", got, all.Recorded)
	}
	named := must(s.Verify(t.Context(), "left"))
	if found := outcomesOf(named)["found"]; found == 0 || named.Recorded != found {
		t.Errorf("one table: %v, with %d recorded", outcomesOf(named), named.Recorded)
	}
	for _, table := range []string{"", "left", "right"} {
		if again := must(s.Verify(t.Context(), table)); again.Recorded != 0 {
			t.Errorf("verifying %q again recorded %d figures", table, again.Recorded)
		}
	}
	if _, err := s.Verify(t.Context(), "nowhere"); !client.HasCode(err, wire.CodeName) {
		t.Errorf("an unknown table: %v", err)
	}
	s.stop()
	s.start().ready(1)
	if got := s.weights("jaccard"); !maps.Equal(got, jaccard) {
		t.Errorf("jaccard is %v, not %v", got, jaccard)
	}
	if got := s.weights("overlap"); !maps.Equal(got, overlap) {
		t.Errorf("overlap is %v, not %v", got, overlap)
	}

	s.stop()
	writeNear(t, folder, "right", nearRows+1)
	converge(t, []*site{s.start()}, loneGraph(t, []string{folder}))
}

// writeShop writes 400 customers with one listed twice, and orders of which three name customers that do not exist.
func writeShop(t *testing.T, people, sales string) {
	customers, orders := "customer_code,town\n", "order_code,customer_code,memo\n"
	for n := range 400 {
		customers += fmt.Sprintf("marker-%d,town%d\n", n, n%7)
	}
	for n := range 800 {
		orders += fmt.Sprintf("order%d,marker-%d,private\n", n, n%397)
	}
	for n := range 3 {
		orders += fmt.Sprintf("late%d,marker-lost%d,private\n", n, n)
	}
	writeVerifyTable(t, people, "customers.csv", customers+"MARKER-7,elsewhere\n")
	writeVerifyTable(t, sales, "orders.csv", orders)
}

func TestVerifyAcrossSitesNeedsTheOwnersLeave(t *testing.T) {
	t.Parallel()
	network, root := memnet.New(0), t.TempDir()
	peopleFolder, salesFolder := filepath.Join(root, "people"), filepath.Join(root, "sales")
	writeShop(t, peopleFolder, salesFolder)
	people := newSite(t, "people", network.Host(1), nil, peopleFolder)
	sales := newSite(t, "sales", network.Host(2), []string{network.Host(1).Address(port)}, salesFolder)
	people.config.Sources[0].Columns = []config.ColumnRule{{Match: "customers*:customer_code", Share: config.ShareExact}}
	sales.config.Sources[0].Columns = []config.ColumnRule{{Match: "orders*:memo", Share: config.ShareNone}}
	people.config.AllowSQL()
	sales.config.AllowSQL()
	log := must(os.Create(filepath.Join(root, "log")))
	t.Cleanup(func() { check(t, log.Close()) })
	for _, s := range []*site{people, sales} {
		s.options.Logger = slog.New(slog.NewTextHandler(io.MultiWriter(t.Output(), log), &slog.HandlerOptions{Level: slog.LevelDebug}))
		s.start()
	}
	for _, s := range []*site{people, sales} {
		s.ready(2)
		eventually(t, func() error {
			if len(s.weights("pkfk")) == 0 {
				return fmt.Errorf("%s has no foreign key yet", s.config.Site)
			}
			return nil
		})
	}
	confidence := people.weights("pkfk")

	shown := must(people.Disclosure(t.Context())).Results
	if shown[0].Level != "exact" || shown[0].ExactHashes != 400 || shown[1].Level != "signatures" || shown[1].ExactHashes != 0 {
		t.Errorf("disclosure: %+v", shown)
	}

	refused := must(people.Verify(t.Context(), "customers"))
	if len(refused.Results) == 0 || refused.Recorded != 0 || len(refused.Orphans) != 0 {
		t.Errorf("without exact: %+v", refused)
	}
	for _, edge := range refused.Results {
		if edge.Outcome != "unverified" || edge.Exact != nil || !strings.Contains(edge.Reason, "orders.csv:customer_code needs `share: exact`") {
			t.Errorf("without exact: %+v", edge)
		}
	}
	if d := refused.Duplicates; len(d) != 1 || d[0].Count != 1 || fmt.Sprint(d[0].Examples) != "[{401 [MARKER-7 elsewhere]}]" {
		t.Errorf("duplicates: %+v", d)
	}

	own := must(sales.Verify(t.Context(), "orders"))
	const lost = "[{801 [late0 marker-lost0]} {802 [late1 marker-lost1]} {803 [late2 marker-lost2]}]"
	if o := own.Orphans; len(o) != 1 || o[0].Count != 3 || o[0].Of != 400 || fmt.Sprint(o[0].Examples) != lost || slices.Contains(o[0].Header, "memo") {
		t.Errorf("orphans: %+v", o)
	}
	if outcomesOf(own)["unverified"] > 0 || own.Recorded == 0 {
		t.Errorf("with exact: %+v", own)
	}
	eventually(t, func() error {
		if got := people.weights("overlap")["customer_code"]; got != 397.0/400 {
			return fmt.Errorf("the other site has an overlap of %v", got)
		}
		return nil
	})
	if got := people.weights("pkfk"); !maps.Equal(got, confidence) {
		t.Errorf("confidence went from %v to %v", confidence, got)
	}

	foreign := must(sales.Verify(t.Context(), "customers"))
	if len(foreign.Duplicates) != 1 || strings.Contains(strings.ToLower(string(must(json.Marshal(foreign)))), "marker") {
		t.Errorf("another site's table: %+v", foreign)
	}

	token := must(sales.CreateToken(t.Context(), wire.TokenRequest{Name: "ann", Role: string(auth.Reader)}))
	reader := must(client.New("", client.Options{Transport: handlerTransport{sales.agent.Handler()}, Token: token.Secret}))
	if _, err := reader.Verify(t.Context(), "orders"); !client.HasCode(err, wire.CodeForbidden) {
		t.Errorf("a reader: %v", err)
	}

	sales.stop()
	if away := must(people.Verify(t.Context(), "")); away.Complete || !slices.Contains(away.Missing, "sales") || outcomesOf(away)["unverified"] == 0 {
		t.Errorf("with a site away: %+v", away)
	}
	people.stop()
	for _, folder := range []string{people.config.DataDir, sales.config.DataDir} {
		check(t, filepath.WalkDir(filepath.Join(folder, "log"), func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.Contains(strings.ToLower(string(must(os.ReadFile(path)))), "marker-") {
				t.Errorf("%s holds a cell", path)
			}
			return err
		}))
	}
	if text := string(must(os.ReadFile(log.Name()))); strings.Contains(strings.ToLower(text), "marker-") || !strings.Contains(text, "full set of hashes") {
		t.Error("the logs hold a cell, or do not say who asked for hashes")
	}
}
