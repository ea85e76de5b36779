package eval

import (
	"context"
	"fmt"

	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
	"aurum/query/internal/route"
)

func (r *run) findRoutes(ctx context.Context, call invocation) (_ any, err error) {
	var request route.Request
	if request.Hops, err = r.count(call.arguments["hops"], MaxHops); err != nil {
		return nil, err
	}
	if request.Limit, err = r.count(call.arguments["limit"], route.MaxRoutes); err != nil {
		return nil, err
	}
	// Each argument is read by itself, so that a table may be named twice.
	var first *drs.Set
	for _, argument := range call.arguments["tables"].items() {
		tables, err := r.setAs(ctx, argument, drs.Tables)
		if err != nil {
			return nil, err
		}
		if request.Tables = append(request.Tables, tables.IDs()...); first == nil && len(tables.Items) > 0 {
			first = tables
		}
	}
	if count := len(request.Tables); count < 2 || count > route.MaxTables {
		return nil, r.program.ErrorAt(call.Pos, fmt.Sprintf("%s takes from 2 to %d tables, not %d", call.Name, route.MaxTables, count),
			`name each, as in route("orders", "products"); name one twice to join it to itself`)
	}
	routes, cut, err := route.Find(ctx, r.Reader, request)
	if err != nil {
		return nil, err
	}
	start, err := r.regrain(call.Pos, first, drs.Columns)
	if err != nil {
		return nil, err
	}
	chains, paths := make([]joins.Chain, len(routes)), make([]joins.Path, len(routes))
	for i, found := range routes {
		chains[i], paths[i] = found.Edges, found.Path
	}
	set := drs.OnPaths(call.Name, start, chains, cut)
	set.Routes = paths
	return r.keep(call.Pos, set)
}
