package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/federation/memnet"
)

// twoSources starts a site with the sources shop and hr. It returns a curator who may read only the rows of one.
func twoSources(t *testing.T, only string) (*site, *client.Client) {
	shop, hr := filepath.Join(t.TempDir(), "shop"), filepath.Join(t.TempDir(), "hr")
	writeShop(t, shop, shop)
	check(t, os.Mkdir(hr, 0o700))
	check(t, os.WriteFile(filepath.Join(hr, "reviews.csv"), []byte("grade,salary\n"+strings.Repeat("splendid,73219\npoor,41007\n", 20)), 0o600))
	s := newSite(t, "lone", memnet.New(0).Host(1), nil, shop, hr)
	for i, name := range []string{"shop", "hr"} {
		s.config.Sources[i].Name, s.config.Sources[i].SQL, s.config.Sources[i].Cache, s.config.Sources[i].Assistants = name, true, true, true
	}
	s.start().ready(1)
	token := must(s.CreateToken(t.Context(), wire.TokenRequest{Name: "limited", Role: "curator", SQLSources: []string{only}, ExpiresIn: "30d"}))
	return s, must(client.New("", client.Options{Transport: handlerTransport{s.agent.Handler()}, Token: token.Secret}))
}

func asJSON(answer any) string { return strings.ToLower(string(must(json.Marshal(answer)))) }

func TestLeaveForOneSourceReachesNoOtherThroughViewsOrTheCache(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s, limited := twoSources(t, "shop")
	for _, view := range [][2]string{
		{"grades", "SELECT grade FROM reviews WHERE grade <> 'unsaid'"}, {"nested", "SELECT grade FROM grades WHERE grade <> 'unsaid'"},
		{"mixed", "SELECT count(*) AS n FROM orders, nested"}, {"sold", "SELECT count(*) AS shown FROM orders"},
	} {
		must(s.CreateView(ctx, wire.ViewRequest{Name: view[0], SQL: view[1]}))
	}
	for _, table := range []string{"reviews", "orders"} {
		must(s.AddToCache(ctx, wire.CacheRequest{Table: table}))
	}
	refused := func(what string, err error) {
		t.Helper()
		if !client.HasCode(err, wire.CodeForbidden) || !strings.Contains(err.Error(), "only the rows of shop") {
			t.Errorf("%s gave %v", what, err)
		}
	}
	for _, table := range []string{"reviews", "grades", "nested", "mixed"} {
		for _, statement := range []string{"SELECT * FROM %s", "SELECT * FROM %s LIMIT 0", "SELECT count(*) FROM orders WHERE EXISTS (SELECT 1 FROM %s)"} {
			_, err := limited.SQL(ctx, fmt.Sprintf(statement, table), new(printedRows))
			refused(fmt.Sprintf(statement, table), err)
		}
		_, err := limited.CreateView(ctx, wire.ViewRequest{Name: "mine", SQL: "SELECT count(*) AS n FROM " + table})
		refused("a view of "+table, err)
	}
	_, err := limited.DropView(ctx, "mixed")
	refused("dropping a view", err)
	_, err = limited.AddToCache(ctx, wire.CacheRequest{Table: "reviews"})
	refused("caching", err)
	_, err = limited.DropFromCache(ctx, "reviews")
	refused("dropping a copy", err)
	if copies := must(limited.Cache(ctx)).Results; len(copies) != 1 || copies[0].Source != "shop" {
		t.Errorf("it sees the copies %+v", copies)
	}
	if views := asJSON(must(limited.Views(ctx, ""))); strings.Contains(views, "unsaid") || !strings.Contains(views, "as shown") {
		t.Errorf("it sees the views %s", views)
	}

	// Its own view has every view read again, which must not happen under its limits.
	must(limited.CreateView(ctx, wire.ViewRequest{Name: "mine", SQL: "SELECT shown FROM sold"}))
	must(limited.SQL(ctx, "SELECT * FROM mine, orders", new(printedRows)))
	if problems := must(s.Tables(ctx)).Problems; len(problems) > 0 {
		t.Errorf("the site has the problems %+v", problems)
	}
}

func TestLeaveForOneSourceShowsNoCellsOfAnother(t *testing.T) {
	t.Parallel()
	for _, only := range []string{"shop", "hr"} {
		_, limited := twoSources(t, only)
		described := asJSON(must(limited.Describe(t.Context(), "reviews")))
		for _, cell := range []string{"splendid", `"max":73219`} {
			if strings.Contains(described, cell) != (only == "hr") {
				t.Errorf("with leave for %s, and looking for %s: %s", only, cell, described)
			}
		}
		routes := must(limited.Join(t.Context(), wire.RouteRequest{Tables: []string{"orders", "customers"}, SQL: wire.AutoDialect}))
		if dialect := routes.Results[0].SQL.Dialect; (dialect == "aurum") != (only == "shop") {
			t.Errorf("with leave for %s, the join is written for %s", only, dialect)
		}
		if report := asJSON(must(limited.Verify(t.Context(), "orders"))); strings.Contains(report, "marker") != (only == "shop") {
			t.Errorf("with leave for %s, verify gives %s", only, report)
		}
	}
}

func TestARestoredTokenKeepsItsLimits(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s, limited := twoSources(t, "shop")
	before, file := must(limited.Caller(ctx)), must(s.Backup(ctx)).File
	check(t, os.Remove(filepath.Join(s.config.DataDir, "tokens")))
	must(s.Restore(ctx, wire.Restoration{File: file}))
	if after := must(limited.Caller(ctx)); asJSON(after) != asJSON(before) || after.Expires.IsZero() || len(after.SQLSources) != 1 {
		t.Errorf("it was %+v, and is %+v", before, after)
	}
}
