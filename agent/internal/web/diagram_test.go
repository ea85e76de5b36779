package web_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	_ "github.com/ncruces/go-sqlite3/driver"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
)

// draws waits until the shapes that match a selector have just these labels: a table its name, and a join its tip.
func (b *tab) draws(selector string, labels ...string) {
	b.t.Helper()
	slices.Sort(labels)
	eventually(b.t, func() error {
		drawn := evaluate[[]string](b, `[...document.querySelectorAll(%s)].map((e) => (e.querySelector(".label") ?? e.querySelector("title")).textContent).sort()`,
			".diagram .canvas "+selector)
		if !slices.Equal(drawn, labels) {
			return fmt.Errorf("%s draws %q, not %q", selector, drawn, labels)
		}
		return nil
	})
}

// tap clicks a table in the diagram.
func (b *tab) tap(label string) {
	b.t.Helper()
	at := evaluate[[]float64](b, `((name) => {
		name.scrollIntoView({ block: "center", inline: "center" });
		const box = name.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})([...document.querySelectorAll(".diagram .label")].find((e) => e.textContent === %s))`, label)
	b.settle()
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.settle()
}

// enter presses Enter on the first element that matches a selector.
func (b *tab) enter(selector string) {
	b.t.Helper()
	evaluate[bool](b, `document.querySelector(%s).focus(), true`, selector)
	b.press(kb.Enter)
}

func TestJoinShowsPathEvidenceAndSQL(t *testing.T) {
	b := visit(t, shared(t).finance, "#/join")
	b.press("payments")
	b.fill("input[name=to]", "products"+kb.Enter)
	b.sees(".hops", "many to one", "100% match", "weight 0.99", "the names agree", "Multiplies rows: a row of orders")
	b.sees("main", "finance@wholesale.example, sales@wholesale.example")
	b.sees(".sql", `ON "invoices"."order_ref" = "orders"."order_id"`, "Extracts to ask for")
	b.draws(".table.chosen", "payments.csv", "invoices.csv", "orders.csv", "order_lines.csv", "products.csv")
	b.draws(".join-line.inferred", "payments.csv:invoice_no = invoices.csv:invoice_no", "invoices.csv:order_ref = orders.csv:order_id",
		"orders.csv:order_id = order_lines.csv:order_id", "order_lines.csv:sku = products.csv:sku")
	b.sees(".diagram .caption", "finance / exports")
	b.until(`new Set([...document.querySelectorAll(".diagram .table rect")].map((e) => getComputedStyle(e).stroke)).size >= 2`)
	b.screenshots("join")

	ink := `getComputedStyle(document.querySelector(".diagram .label")).fill`
	before := evaluate[string](b, ink)
	b.click("#theme", "")
	b.until(ink+` !== %s`, before)

	b.tap("orders.csv")
	b.until(`location.hash === %s`, pageURL("table", "name", "sales/exports/orders.csv"))
}

func TestJoinKeepsItsPathAndDialectInTheURL(t *testing.T) {
	b := visit(t, shared(t).sales, pageURL("join", "from", "tickets", "to", "orders", "hops", "2", "dialect", "aurum"))
	b.draws(".table.chosen", "tickets.csv", "customers.csv", "orders.csv")
	b.sees(".hops", "inferred key")
	b.sees(".sql", "No SQL for Aurum")
	b.click(".sql button", "Use DuckDB over extracts")
	b.open(evaluate[string](b, "location.hash")).sees(".sql pre", "read_csv(")
	b.open(pageURL("join", "from", "orders", "to", "customers"))
	b.sees(".sql pre", `FROM "sales/exports/orders.csv"`)
}

func TestJoinOffersEachRouteAndJoinsThreeTables(t *testing.T) {
	path := filepath.Join(t.TempDir(), "air.db")
	db := must(sql.Open("sqlite3", path))
	must(db.Exec(`CREATE TABLE ports (code TEXT PRIMARY KEY); CREATE TABLE planes (tail TEXT PRIMARY KEY);
		CREATE TABLE legs (origin TEXT REFERENCES ports, dest TEXT REFERENCES ports, tail TEXT REFERENCES planes);
		INSERT INTO ports VALUES ('LYS'), ('GRZ'); INSERT INTO planes VALUES ('N1');
		INSERT INTO legs VALUES ('LYS', 'GRZ', 'N1'), ('GRZ', 'LYS', 'N1'), ('GRZ', NULL, 'N1')`))
	check(t, db.Close())
	air := ownSites(t, config.Config{Site: "air", Sources: []config.Source{{Name: "ops", Path: path}}})[0]
	b := visit(t, air, pageURL("join", "from", "legs", "to", "ports"))
	b.draws(".join-line.chosen", "legs:origin = ports:code")
	b.enter(".paths li:nth-child(2) button")
	for range 2 {
		b.draws(".join-line.chosen", "legs:dest = ports:code")
		b.sees(".sql pre", `"legs"."dest" =`)
		b.open(evaluate[string](b, "location.hash"))
	}
	b.open(pageURL("join", "from", "planes", "to", "ports", "also", "legs")).draws(".table.chosen", "legs", "planes", "ports")
}

func TestJoinWithoutAPath(t *testing.T) {
	b := visit(t, shared(t).finance, pageURL("join", "from", "payments", "to", "products", "hops", "2"))
	b.sees("main", "No route between payments.csv and products.csv within 2 hops", "There is one of 4 hops")
	b.screenshots("join-none")
	b.click("a", "Show it")
	b.sees("main", "4 hops")
	b.open(pageURL("join", "from", "orders", "to", "orders.csv")).sees("main", "No route")
	b.open(pageURL("join", "from", "ordrs", "to", "products")).sees("main:has(form) [role=alert]", "ordrs")
}

func TestDiagramsKeepNamesAsText(t *testing.T) {
	b := visit(t, shared(t).support, pageURL("join", "from", markupTable, "to", "customers"))
	b.draws(".table.chosen", markupTable, "customers.csv")
	b.sees(".hops", markupTable)
	b.open(pageURL("around", "name", markupTable)).sees("h2", "Joins of "+markupTable)
}

func TestAroundExpandsAndCollapses(t *testing.T) {
	b := visit(t, shared(t).sales, pageURL("around", "name", "invoices"))
	b.draws(".table", "invoices.csv", "payments.csv", "orders.csv")
	b.tap("orders.csv")
	b.sees("h2", "Joins of orders.csv")
	b.enter(`[aria-label="Expand order_lines.csv"]`)
	b.until(`document.activeElement.textContent === "Joins of order_lines.csv"`)
	b.open(evaluate[string](b, "location.hash"))
	b.draws(".table", "invoices.csv", "payments.csv", "orders.csv", "customers.csv", "order_lines.csv", "products.csv")
	b.screenshots("around")

	const width = `document.querySelector(".diagram .canvas svg").clientWidth`
	zoom := evaluate[float64](b, width)
	b.enter(`[aria-label="Zoom out"]`)
	b.until(width+` < %s`, zoom)

	b.click(".expanded button", "orders.csv")
	b.click("button", "Collapse")
	b.draws(".table", "invoices.csv", "payments.csv", "orders.csv")
	b.until(`location.hash === %s`, pageURL("around", "name", "finance/exports/invoices.csv"))
}

func TestAroundBoundsAHubAndTellsJoinsApart(t *testing.T) {
	var schema strings.Builder
	schema.WriteString(`BEGIN; CREATE TABLE zones(id INTEGER PRIMARY KEY); CREATE TABLE managers(badge INTEGER PRIMARY KEY);
		CREATE TABLE island(word TEXT);
		CREATE TABLE accounts(id INTEGER PRIMARY KEY, zone INTEGER REFERENCES zones(id), keeper INTEGER);
		INSERT INTO zones VALUES (1); INSERT INTO managers VALUES (7); INSERT INTO accounts VALUES (1, 1, 7), (2, 1, 7), (3, 1, 7);`)
	for n := range 210 {
		fmt.Fprintf(&schema, "CREATE TABLE ledger_%03d(account INTEGER REFERENCES accounts(id));", n)
	}
	folder := t.TempDir()
	database := must(sql.Open("sqlite3", filepath.Join(folder, "bank.db")))
	must(database.ExecContext(t.Context(), schema.String()+"COMMIT"))
	check(t, database.Close())
	bank := ownSites(t, config.Config{Site: "bank", Sources: []config.Source{{Name: "books", Path: folder}}})[0]
	must(bank.Link(t.Context(), wire.JoinRequest{Pairs: []wire.JoinNames{{From: "accounts:keeper", To: "managers:badge"}}}))

	b := visit(t, bank, pageURL("around", "name", "accounts"))
	b.sees("main", "Cut short", "The diagram leaves out 188")
	b.until(`document.querySelectorAll(".diagram .table").length === 13`)
	b.draws(".join-line.confirmed", "bank.db#accounts:keeper = bank.db#managers:badge")
	b.until(`((line) => line("declared").strokeDasharray === "none" && parseFloat(line("confirmed").strokeWidth) > parseFloat(line("declared").strokeWidth))(
		(basis) => getComputedStyle(document.querySelector(".canvas ." + basis + " .line")))`)
	b.screenshots("around-hub")
	b.enter(`[aria-label$="ledger_050"]`)
	b.until(`document.querySelectorAll(".diagram .table").length === 14`)

	b.open(pageURL("around", "name", "island")).sees("main", "No key joins this table")
	b.open(pageURL("join", "from", "island", "to", "zones")).sees("main", "No route between")
}

func TestDiagramsMarkStaleTables(t *testing.T) {
	sites := ownSites(t, example("finance"), example("sales"), example("support"))
	sites[2].stop()
	sites[0].awaitStale(t, "tickets")
	b := visit(t, sites[0], pageURL("join", "from", "tickets", "to", "orders"))
	b.sees(".notice.warn", "A table on this path is stale")
	b.open(pageURL("around", "name", "customers")).sees("tr:has(.badge.warn)", "tickets.csv")
	b.screenshots("around-stale")
	b.open(pageURL("around", "name", "tickets")).sees(".heading .badge", "stale")
}

// Two members hold each part of the graph, so it takes the loss of two to leave a gap.
func TestDiagramsMarkIncompleteAnswers(t *testing.T) {
	sites := ownSites(t, example("finance"), example("sales"), example("support"))
	sites[2].stop()
	sites[1].stop()
	b := visit(t, sites[0], pageURL("join", "from", "tickets", "to", "orders"))
	b.sees(".notice.warn", "Incomplete: this answer lacks sales, support.")
	tables := must(sites[0].Tables(t.Context())).Results
	lost := tables[slices.IndexFunc(tables, func(table wire.TableSummary) bool {
		return !must(sites[0].Joins(t.Context(), table.FullName(), false, client.Page{})).Complete
	})]
	b.open(pageURL("around", "name", lost.FullName())).sees(".notice.warn", "Incomplete: this answer lacks sales, support.")
	b.sees(".empty", "in the part of the graph that could be read")
}
