package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"aurum/agent/client"
	"aurum/agent/wire"
)

const (
	growthTimeRatio   = 12
	growthKBPerColumn = 10
	// growthRepeatedUpTo is the largest size that is run more than once.
	growthRepeatedUpTo = 100_000
	// plantedPairs is how many pairs of tables are asked for their two planted edges, and plantedRecall how many must show.
	plantedPairs, plantedRecall = 25, 0.96
	growthSettings              = `{site: bench, data_dir: data, api: {listen: "127.0.0.1:0"}, refresh: {interval: 0s}, sources: [{name: lake, path: %q}]}`
)

// growthPoint is what an agent needed for a lake of one size.
type growthPoint struct {
	columns                    int
	seconds, megabytes, recall float64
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
				figures = append(figures, growthFigure(last, point))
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
	home, err := os.MkdirTemp(env.Dir, "agent-")
	if err != nil {
		return point, err
	}
	settings := filepath.Join(home, "aurum.yaml")
	if err := os.WriteFile(settings, fmt.Appendf(nil, growthSettings, lake), 0o600); err != nil {
		return point, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command := exec.CommandContext(ctx, env.Aurumd, "--config", settings)
	log, err := command.StderrPipe()
	if err != nil {
		return point, err
	}
	began := time.Now()
	if err := command.Start(); err != nil {
		return point, err
	}
	defer func() {
		stop()
		_ = command.Wait() // it was killed
	}()
	api, err := loggedAPI(log)
	if err != nil {
		return point, err
	}
	status, err := api.Wait(ctx, client.WaitOptions{Members: 1})
	if err != nil {
		return point, err
	}
	point.seconds, point.columns = time.Since(began).Seconds(), status.Columns
	if status.Columns != tables*hubLakeWidth {
		return point, fmt.Errorf("the agent serves %d of %d columns", status.Columns, tables*hubLakeWidth)
	}
	if point.recall, err = findPlanted(ctx, api, tables); err != nil {
		return point, err
	}
	point.megabytes, err = residentPeakMB(command.Process.Pid)
	return point, err
}

// loggedAPI reads an agent's log until it says where it serves, and then discards the rest.
func loggedAPI(log io.Reader) (*client.Client, error) {
	last := ""
	for lines := bufio.NewScanner(log); lines.Scan(); {
		last = lines.Text()
		if _, rest, found := strings.Cut(last, " api="); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			address, _, _ := strings.Cut(rest, " ")
			return client.New(address, client.Options{})
		}
	}
	return nil, fmt.Errorf("aurumd did not start: %s", last)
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

// residentPeakMB asks a running process, since the usage of an ended one includes its parent's memory at the fork.
func residentPeakMB(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, errors.New("the system does not report the agent's peak memory")
	}
	return kibibytes * 1024 / 1e6, nil
}
