package web_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	_ "github.com/ncruces/go-sqlite3/driver"

	"aurum/agent/wire"
	"aurum/config"
)

func TestATablePageShowsProfilesAndRelations(t *testing.T) {
	b := visit(t, shared(t).finance, pageURL("table", "name", "customers", "column", "EMAIL"))
	b.sees(".table-page > header", "sales", "exports", "customers.csv", "120 rows", "6 columns", "sales@wholesale.example")
	b.sees("tr.chosen:focus", "email", "100%")
	b.sees(".columns", "rounded")
	b.sees(".joins tr", "orders.csv:customer_id", "tickets.csv:customer_id", "key for (1:N)", "inferred")
	b.sees(".halves", "customers_copy.csv", "First seen", "not known to be made from")
	if resembles := b.text(".halves section:first-child"); strings.Contains(resembles, "payroll") {
		t.Errorf("a table with a negligible score is listed: %s", resembles)
	}
	b.screenshots("table")

	b.click(".joins a", "orders.csv:customer_id")
	b.sees("tr.chosen", "customer_id")
	b.sees(".joins tr", "refers to (N:1)")
	for _, link := range []string{pageURL("around", "name", "sales/exports/orders.csv"), pageURL("join", "from", "sales/exports/orders.csv")} {
		b.until(`[...document.querySelectorAll("a.button")].some((a) => a.hash === %s)`, link)
	}

	b.open(pageURL("table", "name", "payments")).sees(".distribution", "median")
	b.open(pageURL("table", "name", "ordres")).sees("main [role=alert]", "did you mean")
	b.open(pageURL("table", "name", "orders", "column", "gone")).sees(".notice", "no column named “gone”")
}

func TestMarkupInNamesAndNotesStaysText(t *testing.T) {
	b := visit(t, shared(t).sales, pageURL("table", "name", "support/forms/"+markupTable, "column", markupColumn))
	b.sees("h1", markupTable)
	b.sees(".about", markupNote)
	b.sees("tr.chosen", markupColumn, markupNote)
	b.sees(".joins", "customers.csv:id")
	b.click(".about button", "Edit note")
	b.until(`document.activeElement.value === %s && !document.querySelector("main img, main script")`, markupNote)
	b.screenshots("table-markup")
}

func TestACuratorEditsNotesThatViewsInherit(t *testing.T) {
	s := ownSites(t, example("sales"))[0]
	must(s.CreateView(t.Context(), wire.ViewRequest{Name: "states", SQL: "SELECT status FROM orders"}))
	b := visit(t, s, pageURL("table", "name", "orders", "column", "status"))
	b.press(kb.Tab + kb.Tab + kb.Enter + "Set by the shop" + kb.Tab + "ana" + kb.Tab + "core, daily" + kb.Enter)
	b.sees("tr.chosen .note", "Set by the shop", "Owner ana", "core", "daily")
	b.press(kb.Enter)
	b.fill("[name=tags]", "daily, pii"+kb.Enter)
	note := must(s.Notes(t.Context(), wire.NoteTarget{Target: "orders:status"})).Results[0]
	if got := fmt.Sprint(note.Text, "; ", note.Owner, "; ", note.Tags); got != "Set by the shop; ana; [daily pii]" {
		t.Errorf("the note is %s", got)
	}

	b.sees(".impact tr", "aurum view")
	b.click(".impact td a", "states")
	b.sees(".inherited", "Set by the shop", "From orders.csv:status")
	b.sees(".halves tr", "directly")
	b.screenshots("table-view")

	b.open(pageURL("table", "name", "orders")).click("a.button", "Query in SQL")
	b.until(`document.querySelector("textarea")?.value.includes(%s)`, `FROM "sales/exports/orders.csv"`)
}

func TestASecondSaveShowsTheConflictAndKeepsTheDraft(t *testing.T) {
	s := ownSites(t, example("sales"))[0]
	target := wire.NoteTarget{Target: "orders"}
	b := visit(t, s, pageURL("table", "name", "orders"))
	b.click(".about button", "Add note")
	b.fill("[name=text]", "My draft")
	must(s.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: target, Text: new("Written first")}))
	b.click(".note-form button", "Save")
	b.sees(".note-form", "the note has changed since you read it", "Written first", "Save again")
	b.until(`document.querySelector("[name=text]").value === %s`, "My draft")
	if text := must(s.Notes(t.Context(), target)).Results[0].Text; text != "Written first" {
		t.Errorf("the note is %q", text)
	}
	b.screenshots("note-conflict")
	b.click(".note-form button", "Save")
	b.click(".about button", "History")
	b.sees(".note-history", "My draft", "Written first")
	b.screenshots("note-history")
}

func TestACuratorDecidesOnJoins(t *testing.T) {
	s := ownSites(t, example("sales"))[0]
	b := visit(t, s, pageURL("table", "name", "customers"))
	b.click(".joins button", "Confirm")
	b.sees(".joins tr", "confirmed")
	if made := must(s.Decisions(t.Context())).Results[0]; made.From.Column != "customer_id" || made.To.Column != "id" {
		t.Errorf("confirming from the key's page turned the join round: %+v", made)
	}
	b.click(".joins button", "Remove")
	b.sees(".joins", "Removed the join", "No join is known.")
	b.click(".joins button", "Undo")
	b.sees(".joins tr", "orders.csv:customer_id")

	b.click("summary", "Add a join")
	b.fill("[name=key]", "products:skew"+kb.Enter)
	b.sees(".joins [role=alert]", "skew")
	b.fill("[name=key]", "products:sku"+kb.Enter)
	b.sees(".joins tr", "products.csv:sku", "0%")
}

func TestDeclaredKeysAndWithheldColumns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "people.sqlite")
	db := must(sql.Open("sqlite3", path))
	must(db.Exec(`CREATE TABLE staff (id INTEGER PRIMARY KEY, boss INTEGER REFERENCES staff (id), mentor INTEGER REFERENCES staff (id), salary REAL);
		INSERT INTO staff VALUES (1, NULL, 2, 90.5), (2, 1, 3, 70.5), (3, 1, 2, 60.5), (4, 2, 3, 50.5)`))
	check(t, db.Close())
	source := config.Source{Name: "people", Path: path, Columns: []config.ColumnRule{{Match: "salary", Share: config.ShareSchema}}}
	sites := ownSites(t, config.Config{Site: "hr", Sources: []config.Source{source}}, example("sales"))
	b := visit(t, sites[1], pageURL("table", "name", "staff", "column", "salary"))
	b.sees("tr.chosen", "withheld")
	b.sees(".columns tr", "primary key", "25%")
	b.sees(".joins tbody", "boss", "mentor", "refers to (N:1)", "declared")
	if rows := b.count(".joins tbody tr"); rows != 2 {
		t.Errorf("two joins within the table take %d rows", rows)
	}
	b.screenshots("table-withheld")
	b.open(pageURL("around", "name", "staff")).sees(".around tbody", "boss = ", "mentor = ", "declared key")
	b.draws(".join-line", "staff:boss = staff:id", "staff:mentor = staff:id")
	b.screenshots("around-self")
}

func TestTwoThousandColumnsComeAPageAtATime(t *testing.T) {
	var names, cells []string
	for n := range 2000 {
		names, cells = append(names, fmt.Sprintf("m%04d", n+1)), append(cells, fmt.Sprint(n, ".5"))
	}
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "wide.csv"), []byte(strings.Join(names, ",")+"\n"+strings.Join(cells, ",")+"\n"), 0o600))
	s := ownSites(t, config.Config{Site: "lab", Sources: []config.Source{{Name: "runs", Path: folder}}})[0]

	b := visit(t, s, pageURL("table", "name", "wide", "column", "m1940"))
	b.sees(".column-tools", "1,901–1,950 of 2,000 columns")
	b.until(`((box) => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector(".chosen").getBoundingClientRect())`)
	b.click(".column-tools button", "Next")
	b.sees(".columns", "m2000")
	b.fill(".column-tools input", "M012")
	b.open(evaluate[string](b, "location.hash"))
	if rows := b.count(".columns tbody tr"); rows != 10 {
		t.Errorf("after a reload the filter leaves %d columns, not 10", rows)
	}
	b.screenshots("table-wide")
}
