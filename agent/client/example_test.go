package client_test

import (
	"context"
	"fmt"
	"log"

	"aurum/agent/client"
	"aurum/agent/wire"
)

func Example() {
	ctx := context.Background()
	agent, err := client.New(address, client.Options{}) // such as client.DefaultAddress
	if err != nil {
		log.Fatal(err)
	}
	if _, err := agent.Wait(ctx, client.WaitOptions{}); err != nil {
		log.Fatal(err)
	}
	result, err := agent.Query(ctx, wire.Query{SRQL: `schemaSearch("email")`})
	if err != nil {
		log.Fatal(err)
	}
	if !result.Complete {
		fmt.Println("without", result.Missing)
	}
	for _, column := range result.Columns {
		fmt.Println(column.FullName())
	}
	// Output:
	// local/data/sales/customers.csv:email
	// local/data/support/customers_copy.csv:contact_email
}

func ExampleClient_Describe() {
	description, err := agent.Describe(context.Background(), "orders")
	if err != nil {
		log.Fatal(err)
	}
	for _, profile := range description.Results {
		if profile.Unique {
			fmt.Println(profile.FullName(), "is unique")
		}
	}
	// Output: local/data/sales/orders.csv:order_id is unique
}

// A query for paths can ask for each one's SQL.
func ExampleClient_Query() {
	result, err := agent.Query(context.Background(), wire.Query{SRQL: `path("payments", "orders", pkfkCandidate(), limit=1)`, SQL: "duckdb"})
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range result.Paths {
		for _, hop := range path.Hops {
			fmt.Println(hop.From.Table, hop.From.Column, "=", hop.To.Table, hop.To.Column)
		}
		fmt.Printf("%.6s …\n", path.SQL.Statement)
	}
	// Output:
	// finance/payments.csv invoice_no = finance/invoices.csv invoice_no
	// finance/invoices.csv order_ref = sales/orders.csv order_id
	// SELECT …
}

func ExampleClient_Edges() {
	_, err := agent.Edges(context.Background(), client.EdgeFilter{Kinds: []string{"pkfk"}}, func(edge client.EdgeItem) error {
		if edge.To.Table == "sales/products.csv" {
			fmt.Println(edge.From.FullName(), "refers to", edge.To.Column)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: local/data/sales/order_lines.csv:sku refers to sku
}

func ExampleHasCode() {
	_, err := agent.Describe(context.Background(), "ordrs")
	if client.HasCode(err, wire.CodeName) {
		fmt.Println("no such table")
	}
	// Output: no such table
}
