package mcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"aurum/agent"
	"aurum/agent/api"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/config"
)

const (
	oddTable  = `odd "one") OR all(`
	wideWidth = 450
)

// assistant is the SDK's client, connected to a server in front of an HTTP API.
type assistant struct {
	*sdk.ClientSession
	agent *client.Client
}

func connect(t *testing.T, handler http.Handler, options Options) assistant {
	t.Helper()
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	c, err := client.New(web.URL, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	options.Dialects = api.Dialects()
	near, far := sdk.NewInMemoryTransports()
	if _, err := New(c, options).Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return assistant{session, c}
}

// overSample connects to an agent that has only begun to read the sample data, a wide table and an oddly named one.
func overSample(t *testing.T) assistant {
	folder, header := t.TempDir(), make([]string, wideWidth)
	for i := range header {
		header[i] = fmt.Sprint("w", i)
	}
	for name, text := range map[string]string{"wide": strings.Join(header, ",") + "\n" + strings.Repeat("1,", wideWidth-1) + "1\n", oddTable: "<b>,z\n1,2\n"} {
		if err := os.WriteFile(filepath.Join(folder, name+".csv"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	settings, err := config.ForPaths([]string{"../../examples/data", folder})
	if err != nil {
		t.Fatal(err)
	}
	settings.AllowSQL()
	running, err := agent.Start(t.Context(), settings, agent.Options{Ephemeral: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { running.Close() })
	return connect(t, running.Handler(), Options{AwaitReady: true})
}

func (a assistant) call(t *testing.T, tool, arguments string) (text string, failed bool) {
	t.Helper()
	result, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Fatalf("%s %s: %v", tool, arguments, err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (a assistant) expect(t *testing.T, fails bool, tool, arguments string, parts ...string) {
	t.Helper()
	text, failed := a.call(t, tool, arguments)
	if failed != fails || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) }) {
		t.Errorf("%s %s: want failure %v and %q, got %.1500s", tool, arguments, fails, parts, text)
	}
}

func answerOf[Answer any](t *testing.T, a assistant, tool, arguments string) (answer Answer) {
	t.Helper()
	if text, failed := a.call(t, tool, arguments); failed || json.Unmarshal([]byte(text), &answer) != nil {
		t.Fatalf("%s %s: %s", tool, arguments, text)
	}
	return answer
}

func TestTools(t *testing.T) {
	a := overSample(t)
	t.Run("answer", func(t *testing.T) {
		a.expect(t, false, "search", `{"text":"Kestrelby Roasters"}`, `local/data/sales/customers.csv`, `"kind":"value"`)
		a.expect(t, false, "search", `{"text":"zzzzzz","limit":100}`, "No table matches", `"tables":[]`)
		a.expect(t, false, "describe", `{"table":"orders"}`, `"name":"customer_id"`, `"to":"local/data/sales/customers.csv:id"`, `"cardinality":"N:1"`)
		a.expect(t, false, "describe", jsonOf(describeInput{Table: oddTable}), `"name":"<b>"`)
		a.expect(t, false, "join_paths", `{"from":"customers","to":"orders","dialect":"duckdb"}`, "read_csv", `"1:N"`, `"warnings":["hop 1: `, `"basis":"inferred"`)
		a.expect(t, false, "join_paths", `{"from":"customers","to":"orders","dialect":"postgres"}`, `"problem"`, `"instead"`)
		a.expect(t, false, "join_paths", `{"from":"orders","to":`+jsonOf(oddTable)+`,"hops":14}`, "No path")
		a.expect(t, false, "srql", `{"query":"viewSearch(\"email\", \"total\")","dialect":"extracts"}`, `"gives"`, `"extracts":[`)
		a.expect(t, false, "srql", `{"query":"schemaSearch(\"zzzzzz\")"}`, "No results")
	})
	t.Run("trace lineage, impact and changes", func(t *testing.T) {
		event := `{"job":{"name":"bill"},"inputs":[{"name":"orders"}],"outputs":[{"name":"invoices"}]}`
		if _, err := a.agent.Import(t.Context(), wire.Import{Kind: wire.ImportOpenLineage, File: []byte(event)}); err != nil {
			t.Fatal(err)
		}
		a.expect(t, false, "impact", `{"target":"orders:status"}`, `invoices.csv","kind":"job output","what":"perhaps`, "Looked at")
		a.expect(t, false, "lineage", `{"target":"invoices","direction":"upstream"}`, `orders.csv","via":`)
		a.expect(t, false, "changes", `{"since":"7d"}`, `"changes":[]`)
		a.expect(t, true, "changes", `{"since":"lately"}`, "such as 90m")
	})
	t.Run("are read-only, and their examples run", func(t *testing.T) {
		list, err := a.ListTools(t.Context(), nil)
		if err != nil || len(list.Tools) != 7 {
			t.Fatal(list, err)
		}
		for _, tool := range list.Tools {
			if !tool.Annotations.ReadOnlyHint || tool.OutputSchema == nil {
				t.Errorf("%+v", tool)
			}
		}
		_, examples, _ := strings.Cut(srqlTool(nil).Description, "Examples:\n")
		for example := range strings.SplitSeq(examples, "\n") {
			a.expect(t, false, "srql", `{"query":`+jsonOf(example)+`}`, `"score"`)
		}
	})
	t.Run("give SQL that runs", func(t *testing.T) {
		found := answerOf[joinAnswer](t, a, "join_paths", `{"from":"payments","to":"customers"}`)
		end, err := a.agent.CopySQL(t.Context(), found.Paths[0].SQL.Statement, new(strings.Builder))
		if payments := answerOf[description](t, a, "describe", `{"table":"payments"}`); err != nil || end.Rows != *payments.Rows {
			t.Errorf("got %+v, %v; want %d rows", end, err, *payments.Rows)
		}
	})
	t.Run("say when they cut", func(t *testing.T) {
		a.expect(t, false, "search", `{"text":"id","limit":1}`, `{"notices":["Cut: `, `"truncated":true`)
		a.expect(t, false, "srql", `{"query":"columns(\"wide\")"}`, "Cut: there are more results than these 20")
		if _, err := a.agent.ChangeNote(t.Context(), wire.NoteChange{NoteTarget: wire.NoteTarget{Target: "wide"}, Text: new(strings.Repeat("é", maxTextRunes+1))}); err != nil {
			t.Fatal(err)
		}
		a.expect(t, false, "describe", `{"table":"wide"}`, "é… [cut]", "offset=200")
		seen := 0
		for more := true; more; {
			page := answerOf[description](t, a, "describe", jsonOf(describeInput{"wide", seen}))
			if page.Columns[0].Name != fmt.Sprint("w", seen) {
				t.Fatalf("at %d: %s", seen, page.Columns[0].Name)
			}
			seen, more = seen+len(page.Columns), page.Truncated
		}
		if seen != wideWidth {
			t.Errorf("read %d columns", seen)
		}
	})
	t.Run("fail as tools", func(t *testing.T) {
		a.expect(t, true, "describe", `{"table":"ordrs"}`, "orders", "search")
		a.expect(t, true, "describe", `{"table":"orders","offset":5}`, "past the 5 columns")
		a.expect(t, true, "describe", `{"table":"orders","offset":-1}`, "offset")
		a.expect(t, true, "join_paths", `{"from":"orders"}`, "to")
		a.expect(t, true, "join_paths", `{"from":"orders","to":"ordrs"}`, "ordrs")
		a.expect(t, true, "join_paths", `{"from":"orders","to":"customers","dialect":"oracle"}`, "duckdb")
		a.expect(t, true, "srql", `{"query":"schemaSerch(\"id\")"}`, "line 1, column 1", "schemaSearch", "^")
		a.expect(t, true, "srql", `{"query":"all()","limit":201}`, "limit")
	})
}

func replying(status int, answer any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, jsonOf(answer))
	}
}

func TestTheAgentsCaveatsArePassedOn(t *testing.T) {
	a := connect(t, replying(http.StatusOK, wire.Result{
		Answer: wire.Answer{Missing: []string{"finance"}, Warnings: []string{"finance: it is offline"}, Truncated: true},
		View:   wire.ViewPaths, Paths: []wire.Path{{Stale: true}},
	}), Options{})
	a.expect(t, false, "join_paths", `{"from":"a","to":"b"}`, "Incomplete: ", "finance: it is offline", "Stale: ", "Cut: ", `"complete":false`, `"stale":true`)
}

func TestACompositeKeyKeepsEveryPair(t *testing.T) {
	column := func(table, name string) wire.Column {
		return wire.Column{Site: "hq", Source: "db", Table: table, Column: name}
	}
	got := hopOf(wire.Hop{Labels: wire.Labels{Basis: "declared"}, Edge: wire.Edge{
		From: column("returns", "order"), To: column("lines", "order"), Declared: true,
		Also: []wire.ColumnPair{{From: column("returns", "line"), To: column("lines", "no")}},
	}})
	if want := []pair{{"hq/db/returns:order", "hq/db/lines:order"}, {"hq/db/returns:line", "hq/db/lines:no"}}; !slices.Equal(got.On, want) || got.Basis != "declared" {
		t.Errorf("got %+v", got)
	}
}

func TestALongListStopsAtItsSize(t *testing.T) {
	tables := slices.Repeat([]wire.ScoredTable{{Table: wire.Table{Table: strings.Repeat("x", 1000)}}}, maxResults)
	a := connect(t, replying(http.StatusOK, wire.Result{Answer: wire.Done(), View: wire.ViewTables, Tables: tables}), Options{})
	if text, _ := a.call(t, "srql", `{"query":"all()","limit":200}`); len(text) > maxListBytes+1000 || !strings.Contains(text, "fit in 32 KiB") {
		t.Errorf("%d bytes: %.200s", len(text), text)
	}
}

func TestAnAgentThatCannotAnswerIsAToolError(t *testing.T) {
	refusing := replying(http.StatusUnauthorized, wire.Failure{Error: &wire.Error{Code: wire.CodeUnauthorized}})
	connect(t, refusing, Options{}).expect(t, true, "search", `{"text":"a"}`, "AURUM_TOKEN")
	down := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	connect(t, down, Options{}).expect(t, true, "search", `{"text":"a"}`, "start aurumd")
	reading := replying(http.StatusOK, wire.Status{Waiting: "its sources"})
	connect(t, reading, Options{AwaitReady: true, CallLimit: time.Millisecond}).expect(t, true, "search", `{"text":"a"}`, "try again later")
}
