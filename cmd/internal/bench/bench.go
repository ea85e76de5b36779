// Package bench measures Aurum beside the tools that people would use instead.
// Timings are noisy, so every figure is a ratio of two taken in the same run.
package bench

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"
)

// Workload is one measurement.
type Workload struct {
	Name, Summary string
	// OnRequest marks one that is too long to run unless it is named.
	OnRequest bool
	run       func(context.Context, Env) ([]Figure, error)
}

// Figure is one line of the report.
type Figure struct {
	Work   string `json:"work"`
	Result string `json:"result"`
	Target string `json:"target"`
	Holds  bool   `json:"holds"`
	// Values are the numbers behind Result.
	Values map[string]float64 `json:"values,omitempty"`
}

// Env is what a workload may use. An empty program or address means that there is none.
type Env struct {
	Dir              string // an empty folder of its own
	Aurumctl, Aurumd string
	DuckDB, Psql     string
	Postgres         string // the URL of a server on which it may create databases
	Python           string // an interpreter that can import datasketch
	// Scale multiplies every size. Targets are set for 1.
	Scale float64
	// Runs is how often a timed job runs; the quickest counts.
	Runs     int
	Progress io.Writer

	forms *bool // the setting of a fleet's sources
}

// SkipError says which peer a workload lacks.
type SkipError struct{ Needs string }

func (e SkipError) Error() string { return "needs " + e.Needs }

// Workloads lists them all.
func Workloads() []Workload {
	return slices.Concat(profileWorkloads(), edgeWorkloads(), pathWorkloads(), federationWorkloads(), sqlWorkloads(), searchWorkloads(), sessionWorkloads())
}

// Run measures in a new folder under env.Dir, and removes it.
func (w Workload) Run(ctx context.Context, env Env) ([]Figure, error) {
	dir, err := os.MkdirTemp(env.Dir, "aurumbench-"+w.Name+"-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the figures matter more than a leftover folder
	env.Dir = dir
	return w.run(ctx, env)
}

// scaled is a size at the run's scale, and at least 1.
func (e Env) scaled(size int) int { return max(1, int(float64(size)*e.Scale)) }

func (e Env) say(format string, args ...any) { fmt.Fprintf(e.Progress, "  "+format+"\n", args...) }

// race runs the jobs in turn, so that a noisy spell falls on all of them, and returns each one's best time.
func (e Env) race(jobs ...func() error) ([]time.Duration, error) {
	best := slices.Repeat([]time.Duration{math.MaxInt64}, len(jobs))
	for range e.Runs {
		for i, job := range jobs {
			began := time.Now()
			if err := job(); err != nil {
				return nil, err
			}
			best[i] = min(best[i], time.Since(began))
		}
	}
	return best, nil
}
