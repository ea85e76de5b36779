package epoch

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
)

// WorkerError says which worker failed an epoch.
type WorkerError struct {
	Worker string
	Step   member.Step
	Err    error
}

func (e *WorkerError) Error() string {
	return fmt.Sprintf("%s failed the step %q: %v", e.Worker, e.Step, e.Err)
}

func (e *WorkerError) Unwrap() error { return e.Err }

// Run leads one epoch, from its Begin record to its Commit. If it fails, the last snapshot keeps serving.
func Run(ctx context.Context, cluster member.Cluster, plan record.Plan) error {
	if err := cluster.Propose(ctx, record.Record{Begin: &plan}); err != nil {
		return err
	}
	reports := make([]record.Report, len(plan.Workers))
	for step := range member.StepCount {
		workers, ctx := errgroup.WithContext(ctx)
		for i, worker := range plan.Workers {
			workers.Go(func() (err error) {
				if reports[i], err = cluster.Member(worker).Step(ctx, plan, step); err != nil {
					return &WorkerError{worker, step, err}
				}
				return nil
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
	}
	return cluster.Propose(ctx, record.Record{Commit: &record.Commit{Epoch: plan.Epoch, Reports: reports}})
}
