package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/federation/memnet"
)

// writeStays puts the first rows of a table in the wrong town.
func writeStays(t *testing.T, folder string, wrong int) {
	text := "stay,district,town,ward\n"
	for i := range 400 {
		town := fmt.Sprint("Town", i%40/4)
		if i < wrong {
			town = "Elsewhere"
		}
		text += fmt.Sprintf("%d,D%d,%s,W%d\n", i, i%40, town, i%40%7)
	}
	check(t, os.MkdirAll(folder, 0o700))
	check(t, os.WriteFile(filepath.Join(folder, "stays.csv"), []byte(text), 0o600))
}

func rulesText(answer *wire.Rules) (text string) {
	for _, rule := range answer.Results {
		text += fmt.Sprintf("%s %d %v;", rule.Text, rule.Violations, rule.Kept != nil)
	}
	return text
}

var townRule = wire.RuleRequest{Table: "stays", Kind: "dependency", Columns: []string{"district", "town"}}

func TestRulesShowRowsOnlyToThoseWhoMayReadThem(t *testing.T) {
	t.Parallel()
	ctx, folder := t.Context(), filepath.Join(t.TempDir(), "inn")
	writeStays(t, folder, 2)
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder)
	restart := func(sql bool, columns ...config.ColumnRule) {
		s.stop()
		s.config.Sources[0].SQL, s.config.Sources[0].Columns = sql, columns
		s.start().ready(1)
	}
	restart(true)
	found := must(s.Rules(ctx, "stays"))
	wantText(t, rulesText(found), "district fixes town 2 false;district fixes ward 0 false;")
	wantText(t, fmt.Sprint(found.Results[0].Header, found.Results[0].Examples), "[stay district town] [{1 [0 D0 Elsewhere] Town0} {2 [1 D1 Elsewhere] Town0}]")

	showsNoCell := func(c *client.Client, why string) {
		t.Helper()
		if answer := must(c.Rules(ctx, "stays")); answer.Results[0].Violations != 2 || strings.Contains(asJSON(answer), "elsewhere") || !strings.Contains(answer.RowsHidden, why) {
			t.Errorf("got %+v", answer)
		}
	}
	showsNoCell(s.as("ana", "reader"), "permission sql")
	limited := must(s.CreateToken(ctx, wire.TokenRequest{Name: "limited", Role: "reader", SQLSources: []string{"inn"}}))
	if answer := must(must(client.New("", client.Options{Token: limited.Secret, Transport: handlerTransport{s.agent.Handler()}})).Rules(ctx, "stays")); len(answer.Results[0].Examples) != 2 {
		t.Errorf("with leave for the source: %+v", answer)
	}
	refusedFor(t, "curator", failureOf(s.as("bo", "reader").KeepRule(ctx, townRule)))
	refusedFor(t, `no column "twon"`, failureOf(s.KeepRule(ctx, wire.RuleRequest{Table: "stays", Kind: "dependency", Columns: []string{"district", "twon"}})))
	refusedFor(t, "two numbers or two dates", failureOf(s.KeepRule(ctx, wire.RuleRequest{Table: "stays", Kind: "order", Columns: townRule.Columns})))
	refusedFor(t, "no kept rule", failureOf(s.DropRule(ctx, townRule)))
	must(s.KeepRule(ctx, townRule))
	restart(false)
	showsNoCell(s.Client, "SQL is off")

	restart(true, config.ColumnRule{Match: "stays.csv:town", Share: config.ShareSchema})
	wantText(t, rulesText(must(s.as("cy", "reader").Rules(ctx, "stays"))), "district fixes ward 0 false;")
	wantText(t, rulesText(must(s.KeptRules(ctx, "stays"))), "district fixes town 2 true;")
	restart(true, config.ColumnRule{Match: "stays.csv:town", Share: config.ShareNone})
	wantText(t, rulesText(must(s.Rules(ctx, "stays"))), "district fixes ward 0 false;")
}

func TestAKeptRuleThatGetsWorseIsAChangeThatObeysShare(t *testing.T) {
	t.Parallel()
	var reported atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if strings.Contains(string(must(io.ReadAll(r.Body))), `"kind":"rule_worse"`) {
			reported.Store(true)
		}
	}))
	defer receiver.Close()
	ctx := t.Context()
	sites, folders := federate(t, memnet.New(0), 2)
	writeStays(t, folders[0], 2)
	sites[1].config.Changes.Webhook = receiver.URL
	owner, other := sites[0].start(), sites[1].start()
	other.ready(2)
	owner.ready(2)
	refusedFor(t, "ask its owner", failureOf(other.Rules(ctx, "stays")))
	wantText(t, rulesText(must(owner.KeepRule(ctx, townRule))), "district fixes town 2 true;")

	writeStays(t, folders[0], 5)
	owner.reread(false)
	other.comesToListChanges(`stays.csv: rows that break the rule "district fixes town" went from 2 of 400 to 5 of 400`)
	eventually(t, func() error {
		if !reported.Load() {
			return fmt.Errorf("%s has had no report", receiver.URL)
		}
		return nil
	})
	writeStays(t, folders[0], 1)
	owner.reread(false)
	owner.comesToKeep("district fixes town 1 true;")
	other.comesToListChanges("!to 1 of 400")

	owner.stop()
	owner.config.Sources[0].Columns = []config.ColumnRule{{Match: "stays.csv:district", Share: config.ShareSchema}}
	owner.config.Sources[0].SQL = true
	owner.start().ready(2)
	wantText(t, fmt.Sprint(other.historyOf("stays")), "[first_seen >]")
	if warnings := must(owner.KeepRule(ctx, townRule)).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "will not report") {
		t.Errorf("got the warnings %q", warnings)
	}
}

func (s *site) comesToKeep(want string) {
	s.t.Helper()
	eventually(s.t, func() error {
		if got := rulesText(must(s.KeptRules(s.t.Context(), "stays"))); got != want {
			return fmt.Errorf("it keeps %q, not %q", got, want)
		}
		return nil
	})
}

func TestAKeptRuleSurvivesARestartABackupAndARename(t *testing.T) {
	t.Parallel()
	ctx, folder := t.Context(), filepath.Join(t.TempDir(), "inn")
	writeStays(t, folder, 2)
	s := newSite(t, "hq", memnet.New(0).Host(1), nil, folder).start()
	s.ready(1)
	must(s.KeepRule(ctx, townRule))
	s.stop()
	s.start().ready(1)
	s.comesToKeep("district fixes town 2 true;")
	restoration := wire.Restoration{File: must(s.Backup(ctx)).File}
	must(s.DropRule(ctx, townRule))
	must(s.Restore(ctx, restoration))
	s.comesToKeep("")

	writeStays(t, folder, 3)
	fresh := newSite(t, "hq", memnet.New(0).Host(1), nil, folder).start()
	fresh.ready(1)
	must(fresh.Restore(ctx, restoration))
	fresh.comesToListChanges("from 2 of 400 to 3 of 400")
	file := filepath.Join(folder, "stays.csv")
	rewrite(t, file, "town", "city")
	fresh.reread(false)
	fresh.comesToKeep("district fixes city 3 true;")

	check(t, os.WriteFile(file, []byte("stay,district\n1,D1\n2,D2\n"), 0o600))
	fresh.reread(false)
	wantText(t, must(fresh.Rules(ctx, "stays")).Results[0].Kept.Problem, `the table has no column "city"`)
	wantText(t, rulesText(must(fresh.DropRule(ctx, wire.RuleRequest{Table: "stays", Kind: "dependency", Columns: []string{"district", "city"}}))), "")
}

func TestAnOrderIsFoundInADatabase(t *testing.T) {
	onEachServer(t, func(t *testing.T, w *warehouse) {
		rows := []string{"(100, '2024-06-01 08:00:00', '2024-05-01')", "(101, '2024-06-01 08:00:00', '2024-06-01')", "(102, '2024-06-01 08:00:00', NULL)"}
		for i := range 100 {
			rows = append(rows, fmt.Sprintf("(%d, '%d-01-05 10:30:00', '%[2]d-02-11')", i, 1980+i%50))
		}
		w.run("CREATE TABLE stays (id int, starts timestamp NULL, ends date)", "INSERT INTO stays VALUES "+strings.Join(rows, ", "))
		w.config.Sources[0].SQL = true
		w.start().ready(1)
		found := must(w.Rules(t.Context(), "stays")).Results
		at := slices.IndexFunc(found, func(rule wire.Rule) bool { return rule.Kind == "order" })
		if at < 0 {
			t.Fatalf("got %+v", found)
		}
		wantText(t, fmt.Sprint(found[at].Text, " ", found[at].Violations, found[at].Rows, found[at].Examples[0].Cells), "starts ≤ ends 1 102 [100 2024-06-01 08:00:00 2024-05-01]")
	})
}
