package query

import (
	"errors"
	"strings"
	"testing"

	"aurum/profile/catalog"
	"aurum/query/internal/eval"
	"aurum/query/srql"
)

// profiledShop is the shop with types, counts and shapes.
func profiledShop() Snapshot {
	s := shop()
	describe := func(table, name string, kind catalog.Type, rows, distinct int64) *catalog.Column {
		id, _ := s.Catalog.FindColumn(columnID(table, name))
		column := s.Catalog.Column(id)
		column.Type, column.Values, column.Distinct, s.Catalog.Tables[s.Catalog.TableOf(id)].Rows = kind, rows, distinct, rows
		return column
	}
	describe("customers", "id", catalog.Integer, 10, 10)
	describe("customers", "email", catalog.Text, 10, 9).Shapes = []catalog.Fraction{{Label: "email", Percent: 100}}
	describe("orders", "id", catalog.Integer, 50, 50)
	describe("orders", "customer_id", catalog.Integer, 50, 8)
	return s
}

func TestSetPrimitives(t *testing.T) {
	engine := New(profiledShop())
	const both = `path("items", ["customers", "orders"], pkfkCandidate())`
	for program, want := range map[string]string{
		`table(all())`:                                       "tables: customers 1, items 1, leads.csv 1, orders 1",
		`where(all(), unique=true)`:                          "columns: customers:id 1, orders:id 1",
		`where("orders", unique=false)`:                      "columns: orders:customer_id 1",
		`where("customers", type=["Text", "date"])`:          "columns: customers:email 1",
		`where(all(), shape="email", site="s", source="DB")`: "columns: customers:email 1",
		`where(all(), shape="staff_badge")`:                  "columns: ",
		`where(all(), site="other")`:                         "columns: ",
		`where(all(), source="other")`:                       "columns: ",
		`where(table(all()), min_rows=50)`:                   "tables: orders 1",
		`where(pkfkCandidate("orders"), min_rows=1)`:         "columns: customers:id 0.9",

		`traverse("items", pkfkCandidate())`:                                    "tables: orders 0.8, customers 0.72",
		`traverse("items", pkfkCandidate(), hops=1)`:                            "tables: orders 0.8",
		`traverse("items", pkfkCandidate() OR contentSim(), hops=14)`:           "tables: orders 1, customers 0.9, leads.csv 0.54",
		`traverse("items:order_id", pkfkCandidate())`:                           "columns: orders:id 0.8",
		`traverse([], pkfkCandidate())`:                                         "columns: ",
		`contentSim("leads")`:                                                   "columns: customers:email 0.6",
		`match("leads")`:                                                        "columns: ",
		`contentSim(x) = pkfkCandidate(x); contentSim("items")`:                 "columns: orders:id 0.8",
		`match(x) = table(x); match("email")`:                                   "tables: customers 1",
		`top(pkfkCandidate("orders"), 1)`:                                       "columns: customers:id 0.9",
		`top(pkfkCandidate("orders"), 9)`:                                       "columns: customers:id 0.9, items:order_id 0.8",
		`top(` + both + `, 1)`:                                                  "paths: items:order_id>orders:id 0.8",
		`table(top(` + both + `, 1))`:                                           "tables: items 0.8, orders 0.8",
		`rank(table(schemaSearch("zip", "email", "price")), "coverage")`:        "tables: customers 2, items 1",
		`rank(attributeNameSim("orders"), "coverage")`:                          "columns: customers:id 2, orders:id 1, orders:customer_id 1",
		`top(rank(table(schemaSearch("price", "zip", "ann")), "certainty"), 1)`: "tables: items 1",
		`rank(rank(pkfkCandidate("orders"), "coverage"), "certainty")`:          "columns: customers:id 0.9, items:order_id 0.8",
	} {
		if got := show(ask(t, engine, program, "")); got != want {
			t.Errorf("%s\n got %s\nwant %s", program, got, want)
		}
	}
}

func TestSetPrimitivesRefuseBadArguments(t *testing.T) {
	for program, want := range map[string]string{
		`where(all(), type="string")`: `unknown type "string"`,
		`where(all(), shape="emial")`: "did you mean email?",
		`where(all(), unique="yes")`:  "true or false",
		`where(all(), min_rows=1.5)`:  "a number of rows",
		`where(all(), site=3)`:        "expected a name",
		`rank(all(), "size")`:         "unknown ranking",
		`top(all(), 0)`:               "a whole number",
		`traverse("orders", "pkfk")`:  "a relation",
		`all("orders")`:               "too many arguments",
	} {
		_, err := New(shop()).Query(t.Context(), program, Options{})
		if !errors.As(err, new(*srql.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", program, err, want)
		}
	}
}

func TestCoverageCountsEveryColumnOfAClass(t *testing.T) {
	result, err := New(hub(60)).Query(t.Context(), `attributeNameSim(all())`, Options{Rank: "coverage", Why: true})
	if err != nil || len(result.Items) != 60 {
		t.Fatal(result, err)
	}
	for _, column := range result.Items {
		if column.Score != 59 || !column.Why.Truncated || len(column.Why.Inputs) != eval.MaxReasons {
			t.Errorf("%s has the score %v and %+v", column.ID, column.Score, column.Why)
		}
	}
}
