package bench

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
)

const (
	growthTimeRatio   = 11
	growthKBPerColumn = 10
	// growthRepeatedUpTo is the largest size that is run more than once.
	growthRepeatedUpTo = 100_000
	// plantedPairs is how many pairs of tables are asked for their two planted edges, and plantedRecall how many must show.
	plantedPairs, plantedRecall = 25, 0.96
	// changedTables are changed one after the other, and the median counts.
	changedTables = 5
)

// growthPoint is what an agent needed for a lake of one size.
type growthPoint struct {
	columns                    int
	seconds, megabytes, recall float64
	// firstBuild and change are processor seconds.
	firstBuild, change float64
}

// growthOver measures each size, and gives one figure for each step from a size to the next.
func growthOver(sizes ...int) func(context.Context, Env) ([]Figure, error) {
	return func(ctx context.Context, env Env) (figures []Figure, err error) {
		if env.Aurumd == "" || runtime.GOOS != "linux" {
			return nil, SkipError{"aurumd, on Linux"}
		}
		var last growthPoint
		for i, size := range sizes {
			if size > growthRepeatedUpTo {
				env.Runs = 1
			}
			point, err := measureGrowth(ctx, env, 2*env.scaled(size/hubLakeWidth/2))
			if err != nil {
				return figures, err
			}
			env.say("%d columns: %.1f s, %.0f MB", point.columns, point.seconds, point.megabytes)
			if i > 0 {
				figures = append(figures, growthFigure(last, point), changeFigure(point))
			}
			last = point
		}
		return figures, nil
	}
}

func growthFigure(small, large growthPoint) Figure {
	ratio, perColumn := large.seconds/small.seconds, large.megabytes*1000/float64(large.columns)
	return Figure{
		Work: fmt.Sprintf("%d to %d columns with hubs", small.columns, large.columns),
		Result: fmt.Sprintf("%.1f× the time (%.1f s, %.1f s); %.1f KB a column (%.0f MB); %.0f%% of planted edges",
			ratio, small.seconds, large.seconds, perColumn, large.megabytes, 100*large.recall),
		Target: fmt.Sprintf("at most %d× the time, and %d KB a column", growthTimeRatio, growthKBPerColumn),
		Holds:  ratio <= growthTimeRatio && perColumn <= growthKBPerColumn && large.recall >= plantedRecall,
		Values: map[string]float64{
			"small_columns": float64(small.columns), "small_seconds": small.seconds, "small_mb": small.megabytes,
			"large_columns": float64(large.columns), "large_seconds": large.seconds, "large_mb": large.megabytes,
			"time_ratio": ratio, "kb_per_column": perColumn, "recall": large.recall,
		},
	}
}

func changeFigure(p growthPoint) Figure {
	share, target := 100*p.change/p.firstBuild, 3.0
	if p.columns > growthRepeatedUpTo {
		target = 1
	}
	return Figure{
		Work:   fmt.Sprintf("one changed table among %d columns", p.columns),
		Result: fmt.Sprintf("%.1f%% of the first build's processor time (%.2f s, %.0f s)", share, p.change, p.firstBuild),
		Target: fmt.Sprintf("at most %.0f%%", target), Holds: share <= target,
		Values: map[string]float64{"first_seconds": p.firstBuild, "change_seconds": p.change},
	}
}

// measureGrowth keeps the least time of its runs, and the most memory.
func measureGrowth(ctx context.Context, env Env, tables int) (growthPoint, error) {
	best := growthPoint{seconds: math.Inf(1)}
	lake, err := filepath.Abs(filepath.Join(env.Dir, "lake"+strconv.Itoa(tables)))
	if err == nil {
		err = writeHubLake(ctx, lake, tables)
	}
	if err != nil {
		return best, err
	}
	for range env.Runs {
		point, err := runGrowthAgent(ctx, env, lake, tables)
		if err != nil {
			return best, err
		}
		point.seconds, point.megabytes = min(point.seconds, best.seconds), max(point.megabytes, best.megabytes)
		best = point
	}
	return best, nil
}

// runGrowthAgent times a new aurumd from its start until it serves the whole lake.
func runGrowthAgent(ctx context.Context, env Env, lake string, tables int) (point growthPoint, err error) {
	began := time.Now()
	api, err := startDaemon(ctx, env, lake, false)
	if err != nil {
		return point, err
	}
	defer api.stop()
	status, err := api.Wait(ctx, client.WaitOptions{Members: 1})
	if err != nil {
		return point, err
	}
	point.seconds, point.columns = time.Since(began).Seconds(), status.Columns
	if status.Columns != tables*hubLakeWidth {
		return point, fmt.Errorf("the agent serves %d of %d columns", status.Columns, tables*hubLakeWidth)
	}
	if point.firstBuild, err = api.processorSeconds(); err != nil {
		return point, err
	}
	if point.recall, err = findPlanted(ctx, api.Client, tables); err != nil {
		return point, err
	}
	if point.megabytes, err = api.residentPeakMB(); err != nil {
		return point, err
	}
	point.change, err = changeTables(ctx, api, lake, tables)
	return point, err
}

// changeTables takes the last row from a few tables, and returns what it costs the agent to serve one such change.
func changeTables(ctx context.Context, api *daemon, lake string, tables int) (float64, error) {
	var costs []float64
	for i := range changedTables {
		path := filepath.Join(lake, hubTableName(i*tables/changedTables))
		text, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		before, err := api.processorSeconds()
		if err = cmp.Or(err, os.WriteFile(path, text[:bytes.LastIndexByte(text[:len(text)-1], '\n')+1], 0o600)); err != nil {
			return 0, err
		}
		_, refreshErr := api.Refresh(ctx, wire.RefreshRequest{})
		after, err := api.processorSeconds()
		if err = cmp.Or(refreshErr, err); err != nil {
			return 0, err
		}
		costs = append(costs, after-before)
	}
	slices.Sort(costs)
	return costs[len(costs)/2], nil
}

// findPlanted returns the share of some planted edges that the agent shows.
func findPlanted(ctx context.Context, api *client.Client, tables int) (float64, error) {
	pairs, found := min(plantedPairs, tables/2), 0
	for i := range pairs {
		first := i * (tables / 2) / pairs * 2
		for _, edge := range [...]struct{ relation, from, to string }{{"jaccardContentSim", "tag", "tag"}, {"pkfkCandidate", "link", "code"}} {
			result, err := api.Query(ctx, wire.Query{SRQL: fmt.Sprintf("%s(columns(%q))", edge.relation, hubTableName(first+1)+":"+edge.from)})
			if err != nil {
				return 0, err
			}
			if slices.ContainsFunc(result.Columns, func(c wire.ScoredColumn) bool {
				return c.Table == hubTableName(first) && c.Column.Column == edge.to
			}) {
				found++
			}
		}
	}
	return float64(found) / float64(2*pairs), nil
}
