package scenarios

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	_ "github.com/ncruces/go-sqlite3/driver"

	"aurum/agent"
	"aurum/config"
)

// Of the 250 customers that orders name, one is unknown: a match of 99.6%.
const shopSchema = `
CREATE TABLE customers (customer_id TEXT PRIMARY KEY, city TEXT);
CREATE TABLE staff (badge TEXT PRIMARY KEY, boss TEXT REFERENCES staff (badge));
CREATE TABLE products (sku TEXT PRIMARY KEY);
CREATE TABLE orders (order_no TEXT PRIMARY KEY, customer_id TEXT, clerk TEXT);
CREATE TABLE lines (order_no TEXT REFERENCES orders (order_no), line INTEGER, sku TEXT REFERENCES products (sku), PRIMARY KEY (order_no, line));
CREATE TABLE parcels (of_order TEXT, of_line INTEGER, FOREIGN KEY (of_order, of_line) REFERENCES lines (order_no, line));
PRAGMA foreign_keys = OFF;
CREATE TEMP TABLE n AS WITH RECURSIVE up (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 999) SELECT i FROM up;
INSERT INTO customers SELECT 'C-' || i, 'Town ' || (i % 7) FROM n WHERE i < 249;
INSERT INTO staff SELECT 'S-' || i, 'S-' || (i / 5) FROM n WHERE i < 30;
INSERT INTO products SELECT 'P-' || i FROM n WHERE i < 40;
INSERT INTO orders SELECT 'O-' || i, 'C-' || (i % 250), 'S-' || (i % 30) FROM n WHERE i < 500;
INSERT INTO lines SELECT 'O-' || (i / 2), 1 + i % 2, 'P-' || (i % 40) FROM n;
INSERT INTO parcels SELECT order_no, line FROM lines, (SELECT 1 UNION SELECT 2)`

// Each reader of a surface gives its hops in this form.
const (
	toCustomer = "customer_id > customers customer_id: inferred 99%"
	toClerk    = "clerk > staff badge: confirmed 100%"
	toOrder    = "order_no > orders order_no: declared 100%"
	toProduct  = "sku > products sku: confirmed 100%"                // it is declared too
	toLine     = "of_order+of_line > lines order_no+line: declared " // its match is not measured
	toBoss     = "boss > staff badge: declared 100%"
)

func TestTheTerminalMCPAndThePageSayTheSameOfAJoin(t *testing.T) {
	s := openShop(t)
	s.terminal("link", "orders:clerk", "staff:badge")
	s.terminal("unlink", "parcels:of_order", "orders:order_no") // so that paths take the composite key
	s.terminal("link", "lines:sku", "products:sku")

	for table, want := range map[string][]string{
		"orders": {toClerk, toCustomer, "order_no > lines order_no: declared 100%"},
		"lines":  {toOrder, toProduct, "order_no+line > parcels of_order+of_line: declared "},
		"staff":  {toBoss, "badge > orders clerk: confirmed 100%"},
	} {
		agree(t, "the joins of "+table, want, map[string][]string{
			"aurumctl joins":  hopsInText(s.terminal("joins", table)),
			"MCP describe":    s.assistant("describe", map[string]any{"table": table}),
			"the table page":  s.page("table?name="+table, ".joins tbody tr:not(details tr)", tableRow),
			"the Around page": s.page("around?name="+table, ".around tbody tr", aroundRow),
		})
	}
	for ends, want := range map[[2]string][]string{
		{"parcels", "customers"}: {toLine, toOrder, toCustomer},
		{"parcels", "products"}:  {toLine, toProduct},
		{"lines", "staff"}:       {toOrder, toClerk},
	} {
		program := fmt.Sprintf("route(%q, %q, limit=1)", ends[0], ends[1])
		agree(t, program, want, map[string][]string{
			"aurumctl query": hopsInText(s.terminal("query", program)),
			"aurumctl join":  hopsInText(s.terminal("join", ends[0], ends[1], "--limit", "1")),
			"MCP join_paths": s.assistant("join_paths", map[string]any{"from": ends[0], "to": ends[1], "limit": 1}),
			"MCP srql":       s.assistant("srql", map[string]any{"query": program}),
			"the Join page":  s.page("join?from="+ends[0]+"&to="+ends[1], ".hops li", pathStep),
		})
	}
	for _, listing := range [][]string{{"edges", "--kind", "pkfk"}, {"export", "dbml"}} {
		if text := s.terminal(listing...); strings.Count(text, "confirmed") != 2 || strings.Count(text, "declared") != 3 {
			t.Errorf("%s gives other bases:\n%s", listing, text)
		}
	}
}

func agree(t *testing.T, question string, want []string, answers map[string][]string) {
	t.Helper()
	for surface, got := range answers {
		if !slices.Equal(got, want) {
			t.Errorf("%s, from %s:\n got %q\nwant %q", question, surface, got, want)
		}
	}
}

func hopText(from []string, table string, to []string, basis, match string) string {
	table = table[strings.LastIndexAny(table, "/#")+1:]
	return fmt.Sprintf("%s > %s %s: %s %s", strings.Join(from, "+"), table, strings.Join(to, "+"), basis, match)
}

// shop is an agent with its three kinds of reader.
type shop struct {
	t       *testing.T
	url     string
	session *sdk.ClientSession
	browser context.Context
}

func openShop(t *testing.T) *shop {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	path := filepath.Join(t.TempDir(), "shop.db")
	database, err := sql.Open("sqlite3", path)
	check(err)
	_, err = database.ExecContext(t.Context(), shopSchema)
	check(err)
	check(database.Close())
	settings, err := config.ForPaths([]string{path})
	check(err)
	running, err := agent.Start(t.Context(), settings, agent.Options{Ephemeral: true})
	check(err)
	t.Cleanup(func() { running.Close() })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/tables" {
			t.Error("every table was downloaded to show one answer")
		}
		running.Handler().ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	s := &shop{t: t, url: server.URL}
	s.terminal("status", "--wait")
	s.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: s.command("mcp")}, nil)
	check(err)
	t.Cleanup(func() { s.session.Close() })
	// The browser resolves nothing but 127.0.0.1 and uses no proxy, so it reaches only loopback.
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.WSURLReadTimeout(pagePatience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(release)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	check(chromedp.Do(browser))
	s.browser = browser
	return s
}

func (s *shop) command(args ...string) *exec.Cmd {
	command := exec.Command("aurumctl", append(args, "--addr", s.url)...)
	command.Env = append(os.Environ(), "GORACE="+noRaceDelay)
	return command
}

func (s *shop) terminal(args ...string) string {
	s.t.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", args, err, output)
	}
	return string(output)
}

var hopLine = regexp.MustCompile(`\w+\.(.+) → (\w+)\.(.+?) +pkfk(?: \((\w+)\))? .* (?:(\S+) match|match unknown)`)

func hopsInText(text string) (hops []string) {
	for _, found := range hopLine.FindAllStringSubmatch(text, -1) {
		hops = append(hops, hopText(strings.Split(found[1], " + "), found[2], strings.Split(found[3], " + "), cmp.Or(found[4], "inferred"), found[5]))
	}
	return hops
}

// assistant gives the joins of a description, or the hops of the first path.
func (s *shop) assistant(tool string, arguments map[string]any) (hops []string) {
	s.t.Helper()
	type hop struct {
		On           []struct{ From, To string }
		Basis, Match string
	}
	var answer struct {
		Joins []hop
		Paths []struct{ Hops []hop }
	}
	result, err := s.session.CallTool(s.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		s.t.Fatal(err)
	}
	if text := result.Content[0].(*sdk.TextContent).Text; json.Unmarshal([]byte(text), &answer) != nil {
		s.t.Fatal(text)
	}
	if len(answer.Paths) > 0 {
		answer.Joins = answer.Paths[0].Hops
	}
	for _, hop := range answer.Joins {
		var from, to []string
		table, _, _ := strings.Cut(hop.On[0].To, ":")
		for _, pair := range hop.On {
			from, to = append(from, pair.From[strings.Index(pair.From, ":")+1:]), append(to, strings.TrimPrefix(pair.To, table+":"))
		}
		hops = append(hops, hopText(from, table, to, hop.Basis, hop.Match))
	}
	return hops
}

const pagePatience = 90 * time.Second

// These read the columns of a hop from its element on a page: those that it leaves, and those that it reaches as table:column.
const (
	tableRow  = `(row) => [row.cells[0].innerText.split("\n"), row.cells[2].innerText.split("\n")]`
	aroundRow = `(row) => [0, 1].map((side) => row.cells[2].innerText.split("\n").map((pair) => pair.split(" = ")[side]))`
	pathStep  = `(step) => {
		const pairs = step.innerText.split("\n").filter((line) => line.includes(" = ")).map((pair) => pair.split(" = "));
		return [pairs.map(([from]) => from.split(":")[1]), pairs.map(([, to]) => to)];
	}`
)

var shownBasis, shownMatch = regexp.MustCompile(`confirmed|declared|inferred|guess`), regexp.MustCompile(`\S+%`)

// page gives the hops that a reader sees in the elements of a page that match a selector.
func (s *shop) page(page, selector, columnsOf string) (hops []string) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.browser, pagePatience)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate(s.url+"/#/"+page), chromedp.WaitVisible(chromedp.CSS(selector))); err != nil {
		s.t.Fatalf("%s: %v", page, err)
	}
	shown, err := chromedp.Run(ctx, chromedp.Evaluate[[]struct {
		Columns [2][]string
		Text    string
	}](fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => ({columns: (%s)(e), text: e.innerText}))`, selector, columnsOf)))
	if err != nil {
		s.t.Fatalf("%s: %v", page, err)
	}
	for _, hop := range shown {
		table, _, _ := strings.Cut(hop.Columns[1][0], ":")
		for i, column := range hop.Columns[1] {
			hop.Columns[1][i] = strings.TrimPrefix(column, table+":")
		}
		hops = append(hops, hopText(hop.Columns[0], table, hop.Columns[1], shownBasis.FindString(hop.Text), shownMatch.FindString(hop.Text)))
	}
	return hops
}
