// Package route finds the ways in which a person would join some tables, best first.
package route

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/joins"
	"aurum/query/internal/overlay"
	"aurum/query/internal/snapshot"
	"aurum/query/srql"
)

// The limits of a request.
const (
	MaxTables = 16
	MaxRoutes = 1000
)

// beam is the fewest trees that a search for three tables or more keeps as it goes.
const beam = 10

// A search looks for routes of up to detour hops more than the shortest path, but only while they could come first
// or fewer than smallGraph tables have been read. It prefers the routes that it has to reading more than detourKeys keys.
const (
	detour     = 3
	smallGraph = 200
	detourKeys = 20_000
)

// Request asks how tables join. A table may be named twice.
type Request struct {
	Tables []uint32
	// Hops is the most joins that lead to each table.
	Hops, Limit int
}

// Program returns the SRQL that asks for routes between tables. Bounds that are zero are left out.
func Program(tables []catalog.TableID, hops, limit int) string {
	arguments := make([]string, len(tables))
	for i, table := range tables {
		arguments[i] = srql.Quote(table.String())
	}
	if hops > 0 {
		arguments = append(arguments, fmt.Sprint("hops=", hops))
	}
	if limit > 0 {
		arguments = append(arguments, fmt.Sprint("limit=", limit))
	}
	return "route(" + strings.Join(arguments, ", ") + ")"
}

// Route is a way to join tables, with the edges that it takes.
type Route struct {
	joins.Path
	Edges joins.Chain
}

// Find returns the best routes, and whether a limit on its work cut the search short. It turns to guesses only if
// believed keys give no route.
func Find(ctx context.Context, r *snapshot.Reader, request Request) (routes []Route, cut bool, err error) {
	var trees []*tree
	decisions := sync.OnceValue(func() []overlay.Decision { return overlay.Decisions(r.Snapshot) })
	for _, guessing := range []bool{false, true} {
		g := &graph{Reader: r, guessing: guessing, decisions: decisions, asked: map[uint32]bool{}, edges: map[uint32][]lshshard.Edge{}}
		for _, table := range request.Tables {
			g.asked[table] = true
		}
		if trees, err = g.find(ctx, request); err != nil {
			return nil, false, err
		}
		if guessing && len(request.Tables) == 2 && request.Tables[0] == request.Tables[1] {
			// Guesses always make some ring, which says nothing of how a table refers to itself.
			trees = slices.DeleteFunc(trees, func(t *tree) bool { return len(t.arcs) > 1 })
		}
		if cut = cut || g.cut; len(trees) > 0 {
			break
		}
	}
	for _, t := range trees {
		routes = append(routes, routeOf(r.Snapshot, t, request.Tables))
	}
	return routes, cut, ctx.Err()
}

// find reads outwards from the tables until no longer route could come first.
func (g *graph) find(ctx context.Context, request Request) (trees []*tree, err error) {
	var spans []*span
	for i, table := range request.Tables {
		for _, other := range request.Tables[:i] {
			spans = append(spans, &span{from: g.newBall(other), to: g.newBall(table)})
		}
	}
	for extra := 1; extra <= detour; extra++ {
		grown, reach := false, 0
		for _, s := range spans {
			for s.reach() < request.Hops && (s.shortest == 0 || s.reach() < s.shortest+extra || len(g.edges) < smallGraph && s.reach() < s.shortest+detour) {
				if s.shortest > 0 && (extra == 1 || len(trees) > 0) && g.count+g.nextKeys(s) > detourKeys {
					break
				}
				more, err := g.grow(ctx, s)
				if grown = grown || more; err != nil {
					return nil, err
				} else if !more {
					break
				}
			}
			reach = max(reach, s.reach())
		}
		if !grown {
			break
		}
		s := &search{g, g.arcs(spans), map[uint32]map[uint32]float64{}, request.Hops, max(request.Limit, min(len(request.Tables)-2, 1)*beam)}
		if trees = s.best(request.Tables); len(trees) > 0 && trees[0].cost < float64((reach+1)*(len(request.Tables)-1)) {
			break
		}
	}
	return trees[:min(len(trees), request.Limit)], nil
}

func routeOf(s *snapshot.Snapshot, t *tree, asked []uint32) (route Route) {
	var hops []joins.Hop
	for _, a := range t.arcs {
		hops, route.Edges = append(hops, a.Hop(s)), append(route.Edges, a.Edge)
	}
	route.Path = joins.PathAlong(hops, route.Edges.Certainty())
	if len(asked) > 2 {
		for _, table := range asked {
			route.Tables = append(route.Tables, s.Catalog.Tables[table].ID)
		}
	}
	if at := slices.IndexFunc(t.arcs, func(a *arc) bool { return isGuess(a.Key) }); at >= 0 {
		route.Doubt = fmt.Sprintf("hop %d is no believed key: %s", at+1, hops[at].Evidence())
	} else if t.unrelated != nil {
		route.Doubt = "the tables only have " + names.TableStem(s.Catalog.Tables[*t.unrelated].ID.Table) + " in common, which does not relate their rows"
	}
	return route
}
