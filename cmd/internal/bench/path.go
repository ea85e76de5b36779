package bench

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	pathSpeedup     = 10 // over PostgreSQL, in-process
	pathHTTPSpeedup = 3
	// pathLeastRuns is the fewest timed passes: one takes only milliseconds, so a pause could decide it.
	pathLeastRuns = 3
)

// pathCase is one kind of question, asked of several pairs of ends.
type pathCase struct {
	work        string
	tables      bool // the ends are tables, not columns
	hops, pairs int
	limit       int // zero: every path
	overHTTP    bool
}

var pathCases = []pathCase{
	{work: "2-hop paths between columns", hops: 2, pairs: 2000},
	{work: "5-hop paths between columns", hops: 5, pairs: 30, overHTTP: true},
	{work: "the first 1,000 paths of up to 5 hops between tables", tables: true, hops: 5, pairs: 6, limit: 1000},
}

func pathWorkloads() []Workload {
	return []Workload{{Name: "paths", Summary: "paths in a random graph, beside PostgreSQL; the G-Index's size and opening time", run: measurePaths}}
}

func measurePaths(ctx context.Context, env Env) ([]Figure, error) {
	graph := newPathGraph(env.scaled(pathGraphTables))
	env.say("indexing %d columns and %d edges", graph.columns(), len(graph.pairs))
	index, figures, err := buildPathIndex(env, graph)
	if err != nil {
		return nil, err
	}
	routes, err := measureRoutes(ctx, env, index)
	if err != nil {
		return nil, err
	}
	if figures = append(figures, routes...); env.Postgres == "" {
		return figures, SkipError{"PostgreSQL"}
	}
	api, stop, err := servePathIndex(env.Dir, index)
	if err != nil {
		return nil, err
	}
	defer stop()
	env.say("loading the graph into PostgreSQL")
	peer, err := loadPathPeer(ctx, env.Postgres, graph)
	if err != nil {
		return nil, fmt.Errorf("load the graph into PostgreSQL: %w", err)
	}
	defer peer.drop(ctx)
	env.Runs = max(env.Runs, pathLeastRuns)
	for _, c := range pathCases {
		env.say("%s", c.work)
		measured, err := c.measure(ctx, env, index, api, peer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.work, err)
		}
		figures = append(figures, measured...)
	}
	return figures, nil
}

func (c pathCase) measure(ctx context.Context, env Env, index pathIndex, api pathAPI, peer *pathPeer) ([]Figure, error) {
	ends, err := index.pickEnds(ctx, c, min(c.pairs, max(2, env.scaled(c.pairs))))
	if err != nil {
		return nil, err
	}
	form, err := peer.betterForm(ctx, c, ends)
	if err != nil {
		return nil, err
	}
	found := 0
	for _, pair := range ends { // this also warms both sides
		count, err := c.check(ctx, pair, index, api, peer, form)
		if err != nil {
			return nil, fmt.Errorf("from %d to %d: %w", pair[0], pair[1], err)
		}
		found += count
	}
	statement := form.statement(c)
	jobs := []func() error{
		askEachPair(ends, func(pair pathEnds) ([]pathColumns, error) { return peer.paths(ctx, statement, pair) }),
		askEachPair(ends, func(pair pathEnds) (any, error) { return index.paths(ctx, c, pair) }),
	}
	if c.overHTTP {
		jobs = append(jobs, askEachPair(ends, func(pair pathEnds) (any, error) { return api.paths(ctx, c, pair) }))
	}
	times, err := env.race(jobs...)
	if err != nil {
		return nil, err
	}
	figure := func(how string, own time.Duration, target float64) Figure {
		ours, theirs := own.Seconds()*1000/float64(len(ends)), times[0].Seconds()*1000/float64(len(ends))
		return Figure{
			Work:   c.work + ", " + how,
			Result: fmt.Sprintf("%.1f× PostgreSQL (%.3g ms against %.3g ms by %s)", theirs/ours, ours, theirs, form.name),
			Target: fmt.Sprintf("at least %g×", target),
			Holds:  theirs/ours >= target,
			Values: map[string]float64{"aurum_ms": ours, "postgres_ms": theirs, "ratio": theirs / ours, "paths": float64(found) / float64(len(ends))},
		}
	}
	figures := []Figure{figure("in-process", times[1], pathSpeedup)}
	if c.overHTTP {
		figures = append(figures, figure("through HTTP", times[2], pathHTTPSpeedup))
	}
	return figures, nil
}

func askEachPair[Answer any](ends []pathEnds, ask func(pathEnds) (Answer, error)) func() error {
	return func() error {
		for _, pair := range ends {
			if _, err := ask(pair); err != nil {
				return err
			}
		}
		return nil
	}
}

// check compares the answers for one pair, and returns how many paths they hold.
func (c pathCase) check(ctx context.Context, pair pathEnds, index pathIndex, api pathAPI, peer *pathPeer, form pathForm) (int, error) {
	result, err := index.paths(ctx, c, pair)
	if err != nil {
		return 0, err
	}
	ours := pathColumnsOf(result.Paths)
	all, err := peer.paths(ctx, form.statement(c), pair)
	if err != nil {
		return 0, err
	}
	if len(ours) != len(all) {
		return 0, fmt.Errorf("the G-Index gives %d paths, and PostgreSQL %d", len(ours), len(all))
	}
	if c.limit > 0 && len(ours) == c.limit { // a bare LIMIT keeps any of the longest, so ask for them all
		whole := pathCase{tables: c.tables, hops: len(ours[len(ours)-1]) / 2}
		if all, err = peer.paths(ctx, form.statement(whole), pair); err != nil {
			return 0, err
		}
	}
	if err := checkBestPaths(ours, all); err != nil || !c.overHTTP {
		return len(ours), err
	}
	served, err := api.paths(ctx, c, pair)
	if err != nil {
		return 0, err
	}
	if !slices.EqualFunc(served.Paths, ours, index.samePath) {
		return 0, fmt.Errorf("the API's %d paths are not the G-Index's %d", len(served.Paths), len(ours))
	}
	return len(ours), nil
}
