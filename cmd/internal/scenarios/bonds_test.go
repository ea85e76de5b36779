package scenarios

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"aurum/agent/wire"
)

func askBonds(t *testing.T, program, flags string) (result wire.Result) {
	t.Helper()
	output, err := shell(t, "aurumctl --local examples/bonds --format json query -f - "+flags, program)
	if err != nil {
		t.Fatalf("%s\n%s%v", program, output, err)
	}
	if err := json.Unmarshal([]byte(output), &result); err != nil {
		t.Fatalf("%s%v", output, err)
	}
	return result
}

func TestRunningExampleFindsTheCopyAndAWayBack(t *testing.T) {
	program, err := os.ReadFile(inProject(t, "examples/copies.srql"))
	if err != nil {
		t.Fatal(err)
	}
	matches := askBonds(t, string(program)+"table = \"Profits3Term2017\"\nresults = match(columns(table))", "")
	if !slices.ContainsFunc(matches.Columns, func(c wire.ScoredColumn) bool { return c.Column.Column == "product" }) {
		t.Errorf("no column of products among %+v", matches.Columns)
	}

	copies := askBonds(t, string(program), "--rank coverage --why --how").Tables
	if len(copies) < 2 || copies[0].Table.Table != "desk/ProfitsSecondTerm17.csv" || copies[0].Score != 5 || copies[1].Score >= 5 {
		t.Fatalf("the copy is not first, by four columns and a value: %+v", copies)
	}
	if best := copies[0]; !slices.Contains(best.Why.Inputs, `"LIBORAdjustedBond"`) || len(best.Why.Evidence) < 8 || len(best.How) == 0 {
		t.Errorf("the copy is explained by %+v and %+v", best.Why, best.How)
	}

	paths := askBonds(t, `t1 = "Profits_3Term_17", t2 = "ProfitsThirdTerm17.csv"
res = path(table(t1), table(t2), pkfkCandidate(), hops=3)`, "").Paths
	if len(paths) == 0 || len(paths[0].Hops) != 2 || !strings.HasSuffix(paths[0].Hops[0].To.Table, "Trades.csv") {
		t.Fatalf("the best path does not lead through the trades: %+v", paths)
	}
	if warnings := paths[0].Warnings; len(warnings) != 1 || warnings[0].Kind != "loses" || warnings[0].Hop != 2 {
		t.Errorf("most trades have no adjustment, but the warnings are %+v", warnings)
	}
}
