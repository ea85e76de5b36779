package epoch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
)

// stragglerFactor is how many times longer than the median worker another may take over a step.
const stragglerFactor = 10

// workerError says which worker failed an epoch.
type workerError struct {
	worker string
	step   member.Step
	err    error
}

func (e *workerError) Error() string {
	return fmt.Sprintf("%s failed the step %q: %v", e.worker, e.step, e.err)
}

func (e *workerError) Unwrap() error { return e.err }

// run leads one epoch, from its Begin record to its Commit. If it fails, the last snapshot keeps serving.
func (l *Leader) run(ctx context.Context, plan record.Plan) error {
	if err := l.Cluster.Propose(ctx, record.Record{Begin: new(plan)}); err != nil {
		return err
	}
	commit := &record.Commit{Epoch: plan.Epoch, Reports: make([]record.Report, len(plan.Workers))}
	for step := range member.StepCount {
		l.Logger.Debug("epoch step", "epoch", plan.Epoch, "step", step.String())
		if err := l.step(ctx, plan, step, commit.Reports); err != nil {
			return err
		}
		if base := commit.Reports[0].Base; !slices.ContainsFunc(commit.Reports, func(r record.Report) bool { return r.Base != base }) {
			plan.Base = base
		}
	}
	l.Logger.Debug("epoch step", "epoch", plan.Epoch, "step", "commit")
	return l.Cluster.Propose(ctx, record.Record{Commit: commit})
}

// step runs one step on every worker. Once most have finished, the rest have a limited time.
func (l *Leader) step(ctx context.Context, plan record.Plan, step member.Step, reports []record.Report) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type outcome struct {
		worker int
		report record.Report
		err    error
	}
	outcomes, began := make(chan outcome, len(plan.Workers)), time.Now()
	for i, worker := range plan.Workers {
		go func() {
			report, err := l.Cluster.Member(worker).Step(ctx, plan, step)
			outcomes <- outcome{i, report, err}
		}()
	}
	var failure error
	for finished := range plan.Workers {
		if finished == (len(plan.Workers)+1)/2 {
			deadline := time.AfterFunc(max(stragglerTicks*l.Tick, stragglerFactor*time.Since(began)), cancel)
			defer deadline.Stop()
		}
		got := <-outcomes
		reports[got.worker] = got.report
		if got.err != nil && failure == nil {
			failure = &workerError{plan.Workers[got.worker], step, got.err}
			cancel()
		}
	}
	return failure
}
