package web_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"aurum/agent/auth"
)

// allowDownloads lets the tab use the clipboard, and gives the folder in which it saves files.
func (b *tab) allowDownloads() string {
	b.t.Helper()
	folder := b.t.TempDir()
	own := chromedp.FromContext(b.ctx).BrowserContextID
	must(chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: own, DownloadPath: folder}))
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		must(chromedp.CallBrowser(b.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: cdpbrowser.PermissionSettingGranted, Origin: b.site.url, BrowserContextID: own,
		}))
	}
	return folder
}

func (b *tab) saved(folder, name string) (content string) {
	b.t.Helper()
	eventually(b.t, func() error {
		file, err := os.ReadFile(filepath.Join(folder, name))
		if content = string(file); err == nil && content == "" {
			return io.EOF // the browser has only reserved the name
		}
		return err
	})
	return content
}

func (b *tab) clipboard(kind string) string {
	b.t.Helper()
	return evaluate[string](b, `navigator.clipboard.read({unsanitized: ["text/html"]}).then(([item]) => item.getType(%s)).then((blob) => blob.text())`, kind)
}

func (b *tab) editorHas(text string) {
	b.t.Helper()
	b.until(`document.querySelector("textarea")?.value === %s`, text)
}

func TestResultsDownloadAndCopyWhole(t *testing.T) {
	cfg := example("sales")
	cfg.SQL.MaxRows = 2000
	b := visit(t, ownSites(t, cfg)[0], "#/sql")
	folder := b.allowDownloads()
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	b.submit(endless + `SELECT -i AS "=i", '007' AS code, '=1+1' AS sum, '<blink>' || char(9) AS tab FROM n LIMIT 1500`)
	b.click(".downloads button", "CSV")
	if got := b.saved(folder, "result.csv"); !strings.HasPrefix(got, "\ufeff'=i,code,sum,tab\n-1,\"007\",'=1+1,") || strings.Count(got, "\n") != 1501 {
		t.Errorf("the CSV is %.100q", got)
	}
	b.click(".downloads button", "Excel")
	if rows := must(must(excelize.OpenReader(strings.NewReader(b.saved(folder, "result.xlsx")))).GetRows("Sheet1")); len(rows) != 1501 || rows[1500][1] != "007" {
		t.Errorf("the workbook has %d rows", len(rows))
	}
	b.click(".downloads button", "Copy")
	b.sees(".downloads", "Copied 1,500 rows")
	if got := b.clipboard("text/plain"); !strings.HasPrefix(got, "'=i\tcode\tsum\ttab\n-1\t007\t'=1+1\t\"<blink>\t\"\n") || strings.Count(got, "\n") != 1501 {
		t.Errorf("the text is %.100q", got)
	}
	if got := b.clipboard("text/html"); strings.Contains(got, "<blink>") || strings.Count(got, "<tr>") != 1501 {
		t.Errorf("the HTML is %.500q", got)
	}
	if got := b.clipboard("text/html"); !strings.Contains(got, `mso-number-format:"\@"'>007<`) {
		t.Errorf("a code is not marked as text: %.500q", got)
	}
	b.screenshots("download")

	b.submit(endless + "SELECT i FROM n")
	b.click(".downloads button", "Parquet")
	b.sees(".downloads [role=alert]", "no file was made", "sql.max_rows")
	b.click(".downloads button", "Copy")
	b.sees(".downloads [role=alert]", "Nothing was copied", "sql.max_rows")

	b.open(pageURL("srql", "q", `path("orders", "customers", pkfkCandidate())`))
	b.click(".downloads button", "CSV")
	if got := b.saved(folder, "results.csv"); !strings.Contains(got, ",1,sales,exports,orders.csv,customer_id,sales,exports,customers.csv,") {
		t.Errorf("the paths are %q", got)
	}
	if files := must(os.ReadDir(folder)); len(files) != 3 {
		t.Errorf("saved %v", files)
	}
}

func TestTheConsolesCompleteNames(t *testing.T) {
	b := visit(t, shared(t).support, "#/sql")
	take := func(typed, offered string) {
		t.Helper()
		b.press(typed)
		b.sees(".suggestions:not([hidden]) li:first-child", offered)
		b.press(kb.ArrowDown)
		b.until(`document.getElementById(document.activeElement.getAttribute("aria-activedescendant")).ariaSelected === "true"`)
		b.press(kb.Tab)
	}
	take("SELECT * FROM surv", "<blink>survey")
	take(" s WHERE s.moo", markupColumn)
	b.editorHas(`SELECT * FROM "<blink>survey" s WHERE s."` + markupColumn + `"`)
	b.press(" OR cust" + kb.Enter)
	b.until(`document.querySelector("textarea").value.endsWith("cust\n")`)

	b.open("#/srql")
	take("pkfkC", "pkfkCandidate")
	take(`"orders:stat`, "status")
	take(`) OR table("paym`, "payments")
	b.editorHas(`pkfkCandidate("orders:status") OR table("payments"`)
}

func TestTheConsolesKeepWhatWasTypedUntilSigningOut(t *testing.T) {
	cfg := example("sales")
	cfg.DataDir, cfg.API.RequireTokens = t.TempDir(), true
	s := ownSites(t, cfg)[0]
	secrets := map[string]string{}
	for _, name := range []string{"ana", "bo"} {
		_, secret, err := auth.NewStore(cfg.DataDir).Create(name, auth.Reader)
		check(t, err)
		secrets[name] = secret
	}
	b := visit(t, s, "#/srql")
	signIn := func(name string) { b.fill("input[type=password]", secrets[name]+kb.Enter) }
	expire := func() {
		evaluate[bool](b, `sessionStorage.setItem("aurum.token", "gone"), true`)
		b.open("#/srql")
	}
	signIn("ana")
	b.editorHas("")
	b.submit("all()")
	b.press(" AND 1")
	b.click("header nav a", "Browse")
	evaluate[bool](b, `history.back(), true`)
	b.editorHas("all() AND 1")
	b.open(pageURL("srql", "q", "all()"))
	b.editorHas("all() AND 1")
	b.open(pageURL("srql", "q", "duplicates()"))
	b.editorHas("duplicates()")
	expire()
	signIn("bo")
	b.editorHas("")
	expire()
	signIn("ana")
	b.editorHas("all() AND 1")
	b.click("#sign-out", "")
	signIn("ana")
	b.editorHas("")
}

func TestADraftNoteSurvivesPagingAndFiltering(t *testing.T) {
	names := make([]string, 60)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	cfg := example("sales")
	cfg.Sources[0].Path = t.TempDir()
	check(t, os.WriteFile(filepath.Join(cfg.Sources[0].Path, "wide.csv"), []byte(strings.Join(names, ",")+"\n"+strings.Repeat("1,", 59)+"1\n"), 0o600))
	b := visit(t, ownSites(t, cfg)[0], pageURL("table", "name", "wide"))
	b.click(".columns button", "Add note")
	b.press("Half a thought")
	b.click(".column-tools button", "Next")
	b.sees(".column-tools", "51–60")
	b.fill(".column-tools input", "c0")
	b.editorHas("Half a thought")
}
