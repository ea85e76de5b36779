package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/joinsql"
	"aurum/query/sql"
)

// runner finds routes, and runs them.
type runner struct {
	snapshots Snapshots
	rows      Rows
}

// chosen is the route to run, among those of an answer. Its place is -1 if there is none.
type chosen struct {
	place int
	join  joinsql.Join
}

func (r runner) answer(ctx context.Context, request wire.RunRequest) (*wire.Routes, error) {
	if request.Run {
		if err := auth.From(ctx).CheckSQL(); err != nil {
			return nil, err
		}
	} else if request.Route != 0 || request.RouteID != "" {
		return nil, refuse(wire.CodeBadRequest, `route and route_id choose the route to run: add "run": true`)
	}
	routes, route, err := r.find(ctx, request)
	if err != nil || route.place < 0 {
		return routes, err
	}
	run, warnings, err := r.rows.RunJoin(ctx, route.join)
	if err != nil {
		return nil, err
	}
	routes.Results[route.place].Run = run
	for _, warning := range warnings {
		routes.Warnings = appendNew(routes.Warnings, warning)
	}
	return routes, nil
}

func streamRoute(ctx context.Context, r runner, request wire.RunRequest, out *stream) error {
	request.Run, request.SQL, request.Why = true, "", false
	routes, route, err := r.find(ctx, request)
	if err != nil {
		return err
	}
	if route.place < 0 {
		return refuse(wire.CodeRefused, "no route joins these tables, so there are no rows")
	}
	return streamResult(out, func(sink sql.Sink) (wire.SQLEnd, error) {
		end, err := r.rows.Join(ctx, route.join, sink)
		if doubt := routes.Results[route.place].Doubt; doubt != "" {
			end.Warnings = append(end.Warnings, "the route is only a guess: "+doubt)
		}
		// With a site missing, a better route may have been overlooked.
		if !routes.Complete && request.RouteID == "" {
			end.Complete = false
			for _, warning := range routes.Warnings {
				end.Warnings = appendNew(end.Warnings, warning)
			}
		}
		return end, err
	})
}

// find has a query's time, and lets go of the snapshot before any row is read.
func (r runner) find(ctx context.Context, request wire.RunRequest) (routes *wire.Routes, route chosen, err error) {
	if request.Route < 0 || request.Route > query.MaxRoutes {
		return nil, route, refuse(wire.CodeBadRequest, "route must be from 1 to %d, not %d", query.MaxRoutes, request.Route)
	}
	if request.Limit >= 0 && request.Route > cmp.Or(request.Limit, routesToChooseFrom) {
		request.Limit = request.Route
	}
	ctx, cancel := context.WithTimeout(ctx, QueryTimeLimit)
	defer cancel()
	finder := router{r.rows}
	if request.Run {
		finder.rows = nil // the estimate is to stand beside the count
	}
	err = r.snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		var paths []query.Path
		route.place = -1
		if routes, paths, err = finder.findPaths(ctx, snapshot, request.RouteRequest); err != nil || !request.Run {
			return err
		}
		if route.place, err = choose(routes.Results, request); err != nil || route.place < 0 {
			return err
		}
		if route.join, err = snapshot.Engine().JoinOf(snapshot, paths[route.place]); err != nil {
			return refuse(wire.CodeRefused, "this route cannot run: %v", err)
		}
		return nil
	})
	return routes, route, err
}

func choose(routes []wire.Path, request wire.RunRequest) (int, error) {
	switch {
	case request.RouteID != "":
		if place := slices.IndexFunc(routes, func(path wire.Path) bool { return path.ID == request.RouteID }); place >= 0 {
			return place, nil
		}
		return -1, refuse(wire.CodeRefused, "that route is no longer among the routes between these tables, since the catalog has changed: ask for them again")
	case request.Route > len(routes):
		return -1, refuse(wire.CodeBadRequest, "there is no route %d: these tables have %d", request.Route, len(routes))
	case len(routes) == 0:
		return -1, nil
	}
	return max(request.Route, 1) - 1, nil
}

// routeID digests all that decides which rows a route joins, and none of its figures.
func routeID(path wire.Path) string {
	const idBytes = 8
	digest := sha256.New()
	for _, hop := range path.Hops {
		_, _ = fmt.Fprintf(digest, "%q %q %q %q %q %t %t\n", hop.From, hop.To, hop.Forms, hop.Also, hop.Condition, hop.Reversed, hop.IgnoresCase)
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:idBytes])
}
