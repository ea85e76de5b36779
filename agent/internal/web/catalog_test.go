package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"aurum/agent/wire"
	"aurum/config"
)

func TestHomeLeadsToAJoinByKeyboard(t *testing.T) {
	b := visit(t, shared(t).sales, "#/")
	b.sees(".totals", "3", "sites", "12", "tables")
	b.sees(".site-card", "finance", "sales", "forms")
	b.sees(".topic", "tables")
	b.screenshots("home")
	b.fill("[name=from]", "blink")
	b.sees("[role=option]", markupTable)
	b.press(kb.ArrowDown + kb.Enter)
	b.fill("[name=to]", "cust")
	b.sees("[role=option]", "customers_copy.csv")
	b.press(kb.ArrowUp + kb.ArrowDown + kb.Enter + kb.Enter)
	b.until(`location.hash.startsWith(%s)`, pageURL("join", "from", "support/forms/"+markupTable, "to", "sales/exports/customers.csv"))
}

func TestSearchShowsWhatMatchedAndWhere(t *testing.T) {
	b := visit(t, shared(t).finance, "#/")
	b.fill("#search input", "customer"+kb.Enter)
	b.sees(".hits > li:first-child", "customers.csv", "sales", "Table name")
	b.sees(".hits mark", "customer")
	b.screenshots("search")
	b.click(".facets a", "support")
	b.click(".facets a", "Column name")
	if sites, kinds := b.count(".hits .site[href$=support]"), b.text(".matches .badge"); sites == 0 || sites != b.count(".hits > li") {
		t.Errorf("the filters leave %s\n%s", kinds, b.text(".hits"))
	}

	b.open(pageURL("search", "q", "Kestrelby Roasters")).sees(".hits > li", "customers.csv", "a cell of name")
	b.open(pageURL("search", "q", "invoice totals by country of origin")).sees(".unmatched", "origin")
	b.sees(".together", "invoices.csv for invoice, totals", "customers.csv for country", "orders.csv:customer_id")
	b.screenshots("search-together")
	b.click(".together a", "See the join")
	b.sees("pre", "SELECT")
	b.open(pageURL("search", "q", "blink")).sees(".matches", markupTable, markupColumn, markupNote)
	b.screenshots("search-markup")
	b.open(pageURL("search", "q", "<qqq>(zzz")).sees("h1", "No table matches “<qqq>(zzz”")
	b.screenshots("search-empty")
}

func TestBrowseBySiteSourceAndTopic(t *testing.T) {
	b := visit(t, shared(t).sales, "#/browse")
	b.sees(".name-filter", "12 tables")
	b.click(".facets a", "support")
	b.screenshots("browse")
	b.click(".facets a", "forms")
	b.sees("tbody", markupTable, markupNote)
	b.sees(".name-filter", "1 table")
	b.click("nav[aria-label=Topics] a", "")
	b.until(`document.querySelector(".facets [aria-current] .tally").textContent === String(document.querySelectorAll("tbody tr").length)`)
	b.open(pageURL("browse", "topic", "gone")).click("main a", "present topics")
	b.sees(".topic", "tables")
}

func TestLongListsArePagedAndAMissingSiteShows(t *testing.T) {
	folder := t.TempDir()
	for n := range 60 {
		check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("depot_%c%c.csv", 'a'+n/8, 'a'+n%8)), []byte("shelf\nupper\nlower\n"), 0o600))
	}
	sites := ownSites(t, config.Config{Site: "depots", Sources: []config.Source{{Name: "stock", Path: folder}}}, example("finance"), example("sales"))
	must(sites[0].ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "orders"}, Owner: new("Ines"), Tags: []string{"audited"}}))
	b := visit(t, sites[0], pageURL("browse", "site", "depots"))
	b.click(".pager a", "Next")
	if rows := b.count("tbody tr"); rows != 10 {
		t.Errorf("the second page has %d tables", rows)
	}
	b.fill(".name-filter input", "_hd"+kb.Enter)
	b.sees(".name-filter", "1 table")
	b.open(pageURL("search", "q", "shelf")).click(".pager a", "Next")
	b.sees(".pager", "Page 2 of 3")
	if said := b.text(".notice"); said != "finance: its columns at share: schema were not searched" {
		t.Errorf("a paged answer lacks only the withheld columns, but says %s", said)
	}
	b.open(pageURL("search", "q", "ines")).sees(".matches .badge", "Owner")
	b.open(pageURL("search", "q", "audited")).sees(".matches .badge", "Tag")
	b.click(".labels a", "audited")
	b.sees("h1", "Tagged audited")
	b.click("tbody a", "orders.csv")
	b.click(".note a", "Ines")
	b.sees("h1", "Owned by Ines")
	b.sees(".name-filter", "1 table")

	sites[2].stop()
	eventually(t, func() error {
		if overview := must(sites[0].Overview(t.Context())); overview.StaleTables == 0 {
			return fmt.Errorf("no table is stale: %+v", overview)
		}
		return nil
	})
	b.open(pageURL("search", "q", "orders")).sees(".notice", "Incomplete: this answer lacks sales")
	b.sees(".hits h2", "stale")
	b.screenshots("search-incomplete")
	b.open("#/").sees(".site-card", "4 stale")
}

func TestAFamilyIsOneRowThatOpensAndBackReturnsToThePlace(t *testing.T) {
	folder := t.TempDir()
	for day := range 40 {
		check(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("fares-2024-%03d.csv", day)), fmt.Appendf(nil, "land,fare\nBrazil,%d\nPeru,1\n", day), 0o600))
	}
	b := visit(t, ownSites(t, config.Config{Site: "travel", Sources: []config.Source{{Name: "fares", Path: folder}}})[0], "#/browse")
	b.sees(".name-filter", "1 table")
	b.open(pageURL("search", "q", "Brazil")).sees("h1", "1 table matches")
	b.screenshots("search-family")
	b.click(".hits a", "family of 40")
	b.sees(".name-filter", "40 tables")
	b.until(`(scrollTo(0, 900), scrollY === 900)`)
	b.until(`(document.querySelector("tbody tr:nth-child(20) a").click(), true)`)
	b.sees("h1", "fares-2024-019.csv")
	b.until(`(history.back(), true)`)
	b.sees(".name-filter", "40 tables")
	b.until(`scrollY === 900`)
}
