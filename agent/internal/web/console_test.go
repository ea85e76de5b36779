package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
)

// submit puts a text in a console's editor, and presses Ctrl+Enter.
func (b *tab) submit(text string) {
	b.t.Helper()
	evaluate[bool](b, `((field) => (field.focus(), field.value = %s, true))(document.querySelector("textarea"))`, text)
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
}

// becomeReader gives the tab a reader's token from a site's data folder, and opens a page.
func (b *tab) becomeReader(cfg config.Config, page string) {
	b.t.Helper()
	_, secret, err := auth.NewStore(cfg.DataDir).Create("rita", auth.Reader)
	check(b.t, err)
	evaluate[bool](b, `sessionStorage.setItem("aurum.token", %s), true`, secret)
	b.open(page)
}

func TestTheSRQLConsole(t *testing.T) {
	b := visit(t, shared(t).sales, "#/srql")
	for _, example := range []string{"Columns by name", "email addresses", "Keys that", "Copies"} {
		b.click(".examples button", example)
		b.sees(".output", "best first")
	}
	b.submit(`schemaSearch("mood")`)
	b.sees(".output", markupColumn)
	b.until(`location.hash.includes("mood") && document.activeElement.matches("textarea")`)

	b.submit("x = all()\n[\"😀\", shemaSearch(\"a\")]")
	b.sees(".output [role=alert]", "Line 2, column 7", "schemaSearch", "^")
	b.screenshots("srql-fault")
	b.click(".output button", "Line 2")
	b.until(`((e) => e.value.slice(e.selectionStart, e.selectionEnd))(document.activeElement) === "shemaSearch"`)

	b.open(pageURL("srql", "q", `path("payments", "customers", pkfkCandidate())`, "why", "true"))
	b.sees(".output", "N:1", "of its values are in")
	b.screenshots("srql")
}

func TestTheSQLConsole(t *testing.T) {
	b := visit(t, shared(t).sales, pageURL("sql", "q", "SELECT 1"))
	if b.count(".output table") > 0 {
		t.Error("a link ran its statement")
	}
	b.submit(`SELECT 9007199254740993 AS n, 2.0 AS n, NULL AS absent, 'NULL' AS word, x'00ff' AS bytes, '<blink>"7",' AS markup, * FROM orders LIMIT 8`)
	b.sees(".output", "8 rows")
	if got, want := b.text("tbody tr:first-child td:nth-child(-n+6)"), "9007199254740993\n2.0\nNULL\nNULL\n2 bytes 00ff\n<blink>\"7\","; got != want || b.count("td:nth-child(4) .null") > 0 || b.count("td:nth-child(3) .null") != 8 {
		t.Errorf("got %q, want %q with only the first NULL marked", got, want)
	}
	b.screenshots("sql")

	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	b.submit(endless + "SELECT i FROM n")
	b.sees(".output", "the first 1,000 rows")
	if rows := b.count("tbody tr"); rows != 1000 {
		t.Errorf("%d rows are shown", rows)
	}
	b.submit(endless + "SELECT '" + strings.Repeat("x", 1500) + "', abs(-9223372036854775708 - i) FROM n")
	b.sees(".output [role=alert]", "Failed midway", "overflow")
	b.submit(endless + "SELECT count(*) FROM n")
	b.click("button", "Cancel")
	b.sees(".output", "Cancelled")
	b.submit("SELECT * FROM tickets")
	b.sees(".output [role=alert]", "rows never leave their site")
}

func TestTheSQLConsoleNamesTheCacheAndWhatIsNotAllowed(t *testing.T) {
	cfg, closed := example("sales"), example("finance").Sources[0]
	closed.Name, closed.SQL = "books", false
	cfg.DataDir, cfg.Sources[0].Cache = t.TempDir(), true
	cfg.Sources = append(cfg.Sources, closed)
	s := ownSites(t, cfg)[0]
	must(s.AddToCache(t.Context(), wire.CacheRequest{Table: "orders"}))
	b := visit(t, s, "#/sql")
	b.submit("SELECT * FROM orders LIMIT 1")
	b.sees(".output", "From the cache: exports/orders.csv")
	b.click("label", "Skip the cache")
	b.submit("SELECT * FROM orders LIMIT 2")
	b.sees(".output", "2 rows")
	if strings.Contains(b.text(".output"), "From the cache") {
		t.Error("the cache was not skipped")
	}
	b.submit("SELECT * FROM invoices")
	b.sees(".output [role=alert]", "SQL is off for the source books")
	b.becomeReader(cfg, "#/sql")
	b.sees("main", "rita, may not read rows")
}
