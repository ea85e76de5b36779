package api

import (
	"context"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
)

// consoleRoutes are what a console needs beside running what was typed.
func consoleRoutes(s Snapshots) []route {
	return []route{
		post("/v1/query/rows", auth.Reader, "Give the results of an SRQL program as plain rows", streams(s, streamQueryRows)).
			withBodyLimit(maxFileRequestBytes).withTimeLimit(QueryTimeLimit).withLayout(rowListing{}),
		get("/v1/primitives", auth.Reader, "List SRQL's built-in functions", gives(listPrimitives)),
	}
}

func listPrimitives(context.Context) (*wire.Primitives, error) {
	list := wire.Primitives{Answer: wire.Done()}
	for _, primitive := range query.Primitives() {
		list.Results = append(list.Results, wire.Primitive(primitive))
	}
	return &list, nil
}
