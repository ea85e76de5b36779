package epoch

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"aurum/agent/internal/inputs"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/lshshard"
	"aurum/lshshard/build"
)

// Writer stores one member's partitions of an epoch.
type Writer interface {
	Write(epoch uint64, partitions lshshard.Share) (checksum uint64, err error)
}

// Builder is one member's part in epochs. It works on the newest that it has heard of.
type Builder struct {
	Cluster member.Cluster
	Inputs  *inputs.Loader
	Writer  Writer

	mu  sync.Mutex
	job *job
	// base is what is left of the last epoch that this member finished, committed or not.
	base      *build.Base
	baseEpoch uint64
	baseWork  build.Work
}

type job struct {
	plan record.Plan
	// stepping is held through a step. Edges does not take it, since workers fetch from each other mid-step.
	stepping sync.Mutex
	report   record.Report
	baseWork build.Work

	mu     sync.Mutex
	worker *build.Worker
	done   member.Step // how many steps have finished
}

func (j *job) progress() (*build.Worker, member.Step) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.worker, j.done
}

func superseded(epoch uint64) error {
	return fmt.Errorf("epoch %d is %w on this member", epoch, member.ErrUnavailable)
}

// Step implements member.Builder.
func (b *Builder) Step(ctx context.Context, plan record.Plan, step member.Step) (record.Report, error) {
	b.mu.Lock()
	if b.job == nil || b.job.plan.Epoch < plan.Epoch {
		b.job = &job{plan: plan}
	}
	j := b.job
	b.mu.Unlock()
	if j.plan.Epoch != plan.Epoch || !slices.Equal(j.plan.Sites, plan.Sites) || !slices.Equal(j.plan.Workers, plan.Workers) {
		return record.Report{}, superseded(plan.Epoch)
	}
	j.stepping.Lock()
	defer j.stepping.Unlock()
	worker, done := j.progress()
	if step < done {
		return j.report, nil
	}
	if step > done {
		return record.Report{}, superseded(plan.Epoch)
	}
	var err error
	switch step {
	case member.Load:
		worker, err = b.load(ctx, j)
	case member.Score:
		err = j.score(ctx, worker, plan.Base)
	case member.Cap:
		err = b.cap(ctx, j, worker)
	default:
		err = b.write(ctx, j, worker)
	}
	if err != nil {
		return record.Report{}, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.worker, j.done = worker, step+1
	return j.report, nil
}

func (b *Builder) load(ctx context.Context, j *job) (*build.Worker, error) {
	cat, err := b.Inputs.Catalog(ctx, j.plan.Sites)
	if err != nil {
		return nil, err
	}
	findings, err := b.Inputs.Findings(ctx, cat, j.plan.Sites)
	if err != nil {
		return nil, err
	}
	joins, err := findings.Joins(ctx)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	base, baseEpoch := b.base, b.baseEpoch
	j.baseWork = b.baseWork
	b.mu.Unlock()
	worker := build.NewWorker(build.Inputs{Classes: cat.Classes(), Owners: lshshard.NewOwners(j.plan.Workers), Self: b.Cluster.Self(), Joins: joins}, base)
	if worker.CanUpdate() {
		j.report.Base = baseEpoch
	}
	return worker, nil
}

func (j *job) score(ctx context.Context, worker *build.Worker, base uint64) error {
	compare := worker.Update
	if base == 0 {
		compare, j.report.Base, j.baseWork = worker.Score, 0, build.Work{}
	} else if base != j.report.Base {
		return superseded(base)
	}
	work, err := compare(ctx)
	j.report.Postings, j.report.Comparisons = j.baseWork.Postings+work.Postings, j.baseWork.Comparisons+work.Comparisons
	return err
}

func (b *Builder) cap(ctx context.Context, j *job, worker *build.Worker) error {
	if j.report.Base != 0 {
		return nil
	}
	offered, err := b.gather(ctx, j.plan, member.Score)
	if err != nil {
		return err
	}
	return worker.Cap(ctx, offered)
}

func (b *Builder) write(ctx context.Context, j *job, worker *build.Worker) error {
	kept, err := b.gather(ctx, j.plan, member.Cap)
	if err != nil {
		return err
	}
	partitions, base, err := worker.Finish(ctx, kept)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.base, b.baseEpoch, b.baseWork = base, j.plan.Epoch, build.Work{Postings: j.report.Postings, Comparisons: j.report.Comparisons}
	b.mu.Unlock()
	j.report.Checksum, err = b.Writer.Write(j.plan.Epoch, partitions)
	return err
}

// gather fetches what every worker's step made for this one.
func (b *Builder) gather(ctx context.Context, plan record.Plan, step member.Step) ([][]lshshard.Edge, error) {
	edges := make([][]lshshard.Edge, len(plan.Workers))
	calls, ctx := errgroup.WithContext(ctx)
	for i, worker := range plan.Workers {
		calls.Go(func() (err error) {
			edges[i], err = b.Cluster.Member(worker).Edges(ctx, plan.Epoch, step, b.Cluster.Self())
			return err
		})
	}
	return edges, calls.Wait()
}

// Edges implements member.Builder.
func (b *Builder) Edges(_ context.Context, epoch uint64, step member.Step, asker string) ([]lshshard.Edge, error) {
	b.mu.Lock()
	j := b.job
	b.mu.Unlock()
	if j == nil || j.plan.Epoch != epoch {
		return nil, superseded(epoch)
	}
	worker, done := j.progress()
	switch {
	case step >= done:
		return nil, superseded(epoch)
	case step == member.Score:
		return worker.Offered(asker), nil
	default:
		return worker.Kept(asker), nil
	}
}

// Release frees the memory of every epoch up to a committed one.
func (b *Builder) Release(committed uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.job != nil && b.job.plan.Epoch <= committed {
		b.job = nil
	}
}
