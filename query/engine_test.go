package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"aurum/query/gindex"
	"aurum/query/internal/eval"
	"aurum/query/srql"
)

const itemsToCustomers = "items:order_id>orders:id orders:customer_id>customers:id 0.72"

var answers = []struct {
	program string
	view    ResultType
	want    string
}{
	{`schemaSearch("Customers")`, "", "columns: orders:customer_id 0.75, items:price 0.4"},
	{`schemaSearch("custID", ["zipcode"])`, "", "columns: customers:zip_code 1, orders:customer_id 1"},
	{`schemaSearch("", [])`, "", "columns: "},
	{`tableSearch("order", "lead", "csv")`, "", "tables: leads.csv 1, orders 1, items 0.4"},
	{`valueSearch(" ANN ")`, "", "columns: leads.csv:contact 1, customers:email 0.5"},
	{`valueSearch(90000000000000000001, 90000000000000000002)`, "", "columns: orders:id 1"},
	{`"leads"`, "", "tables: leads.csv 1"},
	{`"leads"`, eval.ColumnsResult, "columns: leads.csv:contact 1, leads.csv:buyer 1"},
	{`columns("orders", "email")`, "", "columns: customers:email 1, orders:id 1, orders:customer_id 1"},
	{`table("email")`, "", "tables: customers 1"},
	{`pkfkCandidate("orders")`, "", "columns: customers:id 0.9, items:order_id 0.8"},
	{`pkfkCandidate("orders")`, TablesResult, "tables: customers 0.9, items 0.8"},
	{`pkfkCandidate("customers")`, "", "columns: orders:customer_id 0.9"},
	{`pkfkCandidate("customers", min=0)`, "", "columns: orders:customer_id 0.9, leads.csv:buyer 0.3"},
	{`pkfkCandidate([])`, "", "columns: "},
	{`pkfkCandidate(table(pkfkCandidate("items")))`, PathsResult, "paths: " + itemsToCustomers + ", items:order_id>orders:id orders:id>items:order_id 0.64"},
	{`table(pkfkCandidate("items"))`, PathsResult, "paths: items:order_id>orders:id 0.8"},
	{`attributeNameSim("orders:id")`, "", "columns: customers:id 1, orders:customer_id 0.7"},
	{`jaccardContentSim(valueSearch("ann"))`, "", "columns: customers:email 0.6, leads.csv:contact 0.3"},
	{`pkfkCandidate("orders") OR attributeNameSim("customer_id")`, "", "columns: customers:id 0.9, items:order_id 0.8, orders:id 0.7"},
	{`pkfkCandidate("orders") AND attributeNameSim("customer_id")`, "", "columns: customers:id 0.9"},
	{`pkfkCandidate("orders") EXCEPT "customers"`, "", "tables: items 0.8"},
	{`schemaSearch("zip") AND valueSearch("ann")`, "", "columns: "},
	{`table(schemaSearch("zip")) AND valueSearch("ann")`, "", "tables: customers 0.75"},
	{`path("items", "customers", pkfkCandidate())`, "", "paths: " + itemsToCustomers},
	{`path("items", "customers", pkfkCandidate())`, TablesResult, "tables: customers 0.72, items 0.72, orders 0.72"},
	{`table(path("items", "orders", pkfkCandidate()))`, "", "tables: items 0.8, orders 0.8"},
	{`columns(path("items", "orders", pkfkCandidate()))`, "", "columns: items:order_id 0.8, orders:id 0.8"},
	{`path("items", "customers", pkfkCandidate(), hops=1)`, "", "paths: "},
	{`path(columns("items"), columns("customers"), pkfkCandidate())`, "", "paths: "},
	{`path("leads", "customers", jaccardContentSim() OR pkfkCandidate() OR pkfkCandidate(min=0.1))`, "", "paths: leads.csv:contact>customers:email 0.6, leads.csv:buyer>customers:id 0.3"},
	{`path("leads", "customers", jaccardContentSim() OR pkfkCandidate(min=0), limit=1)`, "", "paths: leads.csv:contact>customers:email 0.6, ..."},
	{`p(t) = path("items", t, pkfkCandidate()); p("customers") OR p("orders") OR p("orders")`, "", "paths: items:order_id>orders:id 0.8, " + itemsToCustomers},
	{"near(table: str) =\n  drs = columns(table)\n  return jaccardContentSim(drs)\n    OR rangeSim(drs)\n" +
		"match(columns: drs) = near(columns) AND attributeNameSim(columns) OR near(columns)\n" +
		`table = "leads", match = match(columns(table))`, "", "columns: customers:email 0.6"},
	{"x = \"orders\"\nf(y) =\n  x = y\nf(y=\"items\")\nx", "", "tables: orders 1"},
	{`overlap(x) = pkfkCandidate(x); overlap("items")`, "", "columns: orders:id 0.8"},
}

func TestAnswers(t *testing.T) {
	engine := New(shop())
	for _, c := range answers {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			if got := show(ask(t, engine, c.program, c.view)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	doubling := "f0(x) = x\n"
	for i := range 30 {
		doubling += fmt.Sprintf("f%d(x) = f%d(f%d(x))\n", i+1, i, i)
	}
	engine := New(shop())
	for program, want := range map[string]string{
		`shemaSearch("a")`:                             `line 1, column 1: unknown function "shemaSearch"; did you mean schemaSearch?`,
		`jaccard("orders")`:                            "did you mean jaccardContentSim?",
		"total = 1\ncolumns(totl)":                     `line 2, column 9: unknown variable "totl"; did you mean total?`,
		`columns(orders)`:                              `double quotes: "orders"`,
		`path("items", "orders", overlap)`:             "write overlap()",
		`path("items", "orders")`:                      `"relation" is missing; the call is path(a, b, relation, hops=3, limit=1000)`,
		`path("items", "orders", "pkfk")`:              "column 25: expected a relation, found a string",
		`path("items", "orders", overlap(), hop=2)`:    "did you mean hops?",
		`path("items", "orders", overlap(), hops=2.5)`: "expected a whole number from 1 to",
		`path("items", "orders", overlap(), hops=99)`:  "found 99",
		`path("items", "orders", overlap(), limit=0)`:  "found 0",
		`overlap("orders", min=80)`:                    "a weight from 0 to 1",
		`overlap("orders", 1, 2)`:                      "too many arguments",
		`overlap("orders", x="items")`:                 "given twice",
		`overlap()`:                                    "expected columns or tables, found a relation",
		`overlap() AND rangeSim()`:                     "AND does not combine relations",
		`schemaSearch(table("orders"))`:                "found a result set",
		`f(x) = f(x); f(1)`:                            "deeper than the limit of 64",
		doubling + "f30(1)":                            "limit of 1000000 steps",
		"a = 1" + strings.Repeat("; a = [a, a]", 30):   "limit of 100000 items",
	} {
		_, err := engine.Query(t.Context(), program, Options{})
		if fault := new(srql.Error); !errors.As(err, &fault) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", program, err, want)
		}
	}
	for _, program := range []string{`table("ordrs")`, `columns("id")`} {
		if _, err := engine.Query(t.Context(), program, Options{}); !errors.As(err, new(*NameError)) {
			t.Errorf("%s: got %v, want a name error", program, err)
		}
	}
}

func TestHubIsExpandedOnceAndCutAtTheLimits(t *testing.T) {
	engine := New(hub(MaxResults + 1))
	result := ask(t, engine, `attributeNameSim(schemaSearch("id"))`, "")
	if len(result.Items) != MaxResults || !result.Truncated {
		t.Errorf("got %d columns, truncated %t", len(result.Items), result.Truncated)
	}
	_, err := engine.Query(t.Context(), "x = all()"+strings.Repeat("; x = x OR x", eval.MaxHeld/MaxResults), Options{})
	if err == nil || !strings.Contains(err.Error(), "limit of 10000000 entries") {
		t.Errorf("got %v, want a refusal", err)
	}
}

// readerFunc makes a function a gindex.Reader.
type readerFunc func(context.Context, gindex.Request) (gindex.Adjacency, error)

func (f readerFunc) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	return f(ctx, request)
}

func TestCancellingStopsTheQuery(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	snapshot, reads := shop(), 0
	snapshot.Graph = readerFunc(func(_ context.Context, request gindex.Request) (gindex.Adjacency, error) {
		reads++
		cancel()
		return shop().Graph.Neighbours(t.Context(), request)
	})
	_, err := New(snapshot).Query(ctx, `pkfkCandidate("orders") OR pkfkCandidate("items")`, Options{})
	if !errors.Is(err, context.Canceled) || reads != 1 {
		t.Errorf("got %v after %d reads", err, reads)
	}
}

func TestGapsAreThoseThatTheQueryNeeded(t *testing.T) {
	snapshot := shop()
	snapshot.Unprobed = []string{"unprobed"}
	snapshot.Values = heldValues{gaps: []Gap{{Site: "offline", Reason: "no answer"}}}
	snapshot.Graph = readerFunc(func(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
		adjacency, err := shop().Graph.Neighbours(ctx, request)
		adjacency.Missing = []string{"holder"}
		return adjacency, err
	})
	for program, want := range map[string][]string{
		`schemaSearch("id")`:                       nil,
		`attributeNameSim("orders")`:               {"holder"},
		`overlap("orders") OR valueSearch("x")`:    {"holder", "offline", "unprobed"},
		`path("items", "orders", pkfkCandidate())`: {"holder", "unprobed"},
	} {
		var got []string
		for _, gap := range ask(t, New(snapshot), program, "").Gaps {
			got = append(got, gap.Site)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lacks %v, want %v", program, got, want)
		}
	}
}

func TestEveryPrimitiveIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/srql.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range Primitives() {
		if row := fmt.Sprintf("| `%s` | %s |", p.Signature, p.Doc); !strings.Contains(string(manual), row) {
			t.Errorf("docs/srql.md lacks the row %s", row)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, c := range answers {
		f.Add(c.program)
	}
	engine := New(shop())
	f.Fuzz(func(t *testing.T, program string) {
		for _, view := range []ResultType{"", PathsResult} {
			_, err := engine.Query(t.Context(), program, Options{Type: view})
			if err != nil && !errors.As(err, new(*srql.Error)) && !errors.As(err, new(*NameError)) {
				t.Fatalf("unexpected kind of error: %v", err)
			}
		}
	})
}
