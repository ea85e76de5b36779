package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
)

// plainStores holds no values, and has each table's signature in the catalog.
type plainStores struct{ *catalog.Catalog }

func (plainStores) Search(context.Context, []uint64) ([]query.ValueHit, []query.Gap, error) {
	return nil, nil, nil
}

// newLake has tables sales_N with long comments, each in a source of its own, and columns amount_N.
func newLake(tableCount, width int) *star {
	var tables []*catalog.Table
	for n := range tableCount {
		table := &catalog.Table{
			ID:      catalog.TableID{Site: "hq", Source: fmt.Sprint("db", n), Table: fmt.Sprint("sales_", n)},
			Comment: strings.Repeat("é ", 500) + "audited " + strings.Repeat("é ", 500),
		}
		for i := range width {
			table.Columns = append(table.Columns, catalog.Column{Name: fmt.Sprint("amount_", i), Type: catalog.Text})
		}
		tables = append(tables, table)
	}
	s, cat := &star{}, catalog.New(tables)
	s.engine = query.New(query.Snapshot{Catalog: cat, Classes: lshshard.NewClasses(cat), Graph: s, Values: plainStores{cat}})
	return s
}

func TestAnswersStayBoundedAt100000Columns(t *testing.T) {
	const mostBytes = 64 << 10
	lake := newLake(500, 200)
	for _, request := range [][3]string{
		{"GET", "/v1/overview"}, {"GET", "/v1/browse"}, {"GET", "/v1/browse?name=sales"}, {"GET", "/v1/browse/topics"},
		{"POST", "/v1/search", `{"text": "amount"}`}, {"POST", "/v1/search", `{"text": "sales amount"}`}, {"POST", "/v1/search", `{"text": "audited"}`},
	} {
		response := send(lake, request[0], request[1], request[2])
		if response.Code != http.StatusOK || response.Body.Len() > mostBytes {
			t.Errorf("%v: status %d, %d bytes", request, response.Code, response.Body.Len())
		}
	}
	c := lake.serve(t)
	overview, err := c.Overview(t.Context())
	if err != nil || overview.Columns != 100_000 || overview.Sources != 500 || !overview.Truncated || len(overview.Results[0].Largest) != MaxListedSources {
		t.Errorf("got %+v, %v", overview, err)
	}
	found, err := c.Search(t.Context(), wire.SearchRequest{Text: "amount"})
	if err != nil || found.Total != 500 || !found.Truncated || found.Results[0].MatchCount != 200 || len(found.Results[0].Matches) != MaxShownMatches {
		t.Errorf("got %+v, %v", found, err)
	}
	found, err = c.Search(t.Context(), wire.SearchRequest{Text: "audited", Limit: 1})
	if err != nil || found.Results[0].Matches[0].Kind != "comment" || !strings.Contains(found.Results[0].Matches[0].Text, "é audited é") {
		t.Errorf("the excerpt must keep the word: %+v, %v", found, err)
	}
}

func TestPagesListEveryTableOnce(t *testing.T) {
	c := newLake(23, 2).serve(t)
	topics, err := c.BrowseTopics(t.Context(), "", client.Page{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, topic := range topics.Results {
		for page, more := (client.Page{Limit: 5}), true; more; page.Offset += page.Limit {
			listing, err := c.Browse(t.Context(), client.TableFilter{Topic: topic.Topic}, page)
			if err != nil || listing.Total != topic.Tables {
				t.Fatalf("%+v: got %+v, %v", topic, listing, err)
			}
			for _, table := range listing.Results {
				names = append(names, table.FullName())
			}
			more = listing.Truncated
		}
	}
	if slices.Sort(names); len(names) != 23 || len(slices.Compact(names)) != 23 {
		t.Errorf("got %v", names)
	}
}

func TestTheClosestNamesComeFirst(t *testing.T) {
	c := newLake(23, 1).serve(t)
	for filter, want := range map[client.TableFilter]string{
		{Name: "SALES_2"}:           "sales_2 sales_20 sales_21 sales_22",
		{Name: "2"}:                 "sales_2 sales_12 sales_20 sales_21 sales_22",
		{Name: "db21 sales"}:        "sales_21",
		{Site: "hq", Source: "db1"}: "sales_1",
		{Site: "elsewhere"}:         "",
	} {
		listing, err := c.Browse(t.Context(), filter, client.Page{})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, table := range listing.Results {
			names = append(names, table.Table.Table)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
}

func TestBadSearchesAndPagesAreRefused(t *testing.T) {
	lake := newLake(2, 1)
	for want, request := range map[string][3]string{
		"give the text":            {"POST", "/v1/search", `{"text": " "}`},
		"over the limit":           {"POST", "/v1/search", `{"text": "` + strings.Repeat("a", MaxSearchBytes+1) + `"}`},
		"unknown kind":             {"POST", "/v1/search", `{"text": "a", "kind": "row"}`},
		"offset must be 0 or more": {"POST", "/v1/search", `{"text": "a", "offset": -1}`},
		"limit must be":            {"GET", "/v1/browse?limit=1001"},
		"must be a whole number":   {"GET", "/v1/browse/topics?offset=x"},
		"there is no topic":        {"GET", "/v1/browse?topic=none"},
	} {
		if response := send(lake, request[0], request[1], request[2]); response.Code/100 != 4 || !strings.Contains(response.Body.String(), want) {
			t.Errorf("want %q, got %d %s", want, response.Code, response.Body)
		}
	}
}
