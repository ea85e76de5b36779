package bench

import (
	"context"
	"fmt"

	"aurum/query"
)

const (
	routeCost  = 3 // times that of a path
	routePairs = 30
)

// measureRoutes asks for routes and for paths between the same tables, each with its default limit.
func measureRoutes(ctx context.Context, env Env, index pathIndex) (figures []Figure, _ error) {
	engine := query.New(query.Snapshot{Number: 1, Catalog: index.Catalog, Classes: index.Classes, Graph: index.Reader})
	env.Runs = max(env.Runs, pathLeastRuns)
	for _, hops := range []int{3, 6} {
		ends, err := index.pickEnds(ctx, pathCase{tables: true, hops: hops}, max(2, env.scaled(routePairs)))
		if err != nil {
			return nil, err
		}
		asking := func(form string) func() error {
			return askEachPair(ends, func(pair pathEnds) (*query.Result, error) {
				from, to := index.Catalog.Tables[pair[0]].ID.String(), index.Catalog.Tables[pair[1]].ID.String()
				return engine.Query(ctx, fmt.Sprintf(form, from, to, hops), query.Options{})
			})
		}
		times, err := env.race(asking("path(%q, %q, pkfkCandidate(), hops=%d)"), asking("route(%q, %q, hops=%d)"))
		if err != nil {
			return nil, err
		}
		path, route := times[0].Seconds()*1000/float64(len(ends)), times[1].Seconds()*1000/float64(len(ends))
		figures = append(figures, Figure{
			Work:   fmt.Sprintf("routes of up to %d hops between tables", hops),
			Result: fmt.Sprintf("%.1f× the time of their paths (%.3g ms against %.3g ms)", route/path, route, path),
			Target: fmt.Sprintf("at most %d×", routeCost),
			Holds:  route/path <= routeCost,
			Values: map[string]float64{"route_ms": route, "path_ms": path, "ratio": route / path},
		})
	}
	return figures, nil
}
