package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"aurum/agent/epoch"
	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/record"
	"aurum/lshshard/join"
	"aurum/profile"
)

func (a *Agent) startDuties(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	a.onClose(func() error { stop(); a.duties.running.Wait(); return nil })
	a.duties.start(ctx, "serve the snapshot", a.serveCommitted)
	a.duties.start(ctx, "read the sources", a.refreshOnSchedule())
	a.duties.start(ctx, "publish this site", a.publishVersion)
	a.duties.start(ctx, "probe this site's keys", a.probeKeys)
	a.duties.start(ctx, "build a snapshot", a.leadEpoch)
	a.duties.start(ctx, "store the log's state", func(context.Context) error { return a.cluster.log.Failure() })
	if !a.options.Ephemeral {
		a.duties.start(ctx, "remove old snapshots", a.sweeper())
	}
}

func (a *Agent) refreshOnSchedule() func(context.Context) error {
	var last time.Time
	return func(ctx context.Context) error {
		if interval := a.config.Refresh.Interval; !last.IsZero() && (interval == 0 || time.Since(last) < interval) {
			return nil
		}
		if _, err := a.site.Refresh(ctx, profile.RefreshOptions{}); err != nil {
			return err
		}
		last = time.Now()
		a.duties.wake()
		if a.options.Ephemeral {
			return nil
		}
		return a.site.Store.BuildIndex(ctx)
	}
}

// published reports whether the log has this site's newest version.
func (a *Agent) published(state *record.State) bool {
	version := a.site.Version()
	own, _ := state.Site(a.config.Site)
	return version != nil && own.Manifest == version.Manifest
}

func (a *Agent) publishVersion(ctx context.Context) error {
	version := a.site.Version()
	if version == nil || a.published(a.cluster.State()) {
		return nil
	}
	return a.cluster.Propose(ctx, record.Record{Publish: version})
}

// mending stores this site's signatures again when err says that one is lost.
func (a *Agent) mending(ctx context.Context, err error) error {
	if errors.Is(err, blob.ErrMissing) && a.site.Version() != nil {
		return errors.Join(err, a.site.Republish(ctx))
	}
	return err
}

func (a *Agent) probeKeys(ctx context.Context) error {
	state := a.cluster.State()
	own, _ := state.Site(a.config.Site)
	sites := state.Published()
	current := record.CatalogOf(sites)
	if !a.published(state) || own.Probed == current && a.blobs.Has(own.Probes) {
		return nil
	}
	cat, err := a.inputs.Full(ctx, sites)
	if err != nil {
		return a.mending(ctx, err)
	}
	probes, err := join.Probe(ctx, cat, a.config.Site, a.site)
	if err != nil {
		return err
	}
	defer a.blobs.Hold()()
	digest, err := inputs.Put(a.blobs, probes)
	if err != nil {
		return err
	}
	return a.cluster.Propose(ctx, record.Record{Probed: &record.Probed{Site: a.config.Site, Probes: digest, Catalog: current}})
}

func (a *Agent) leadEpoch(ctx context.Context) error {
	plan, waiting := epoch.Next(a.cluster.State(), a.cluster.Alive())
	if plan == nil || len(waiting) > 0 || !a.cluster.log.Leading() {
		return nil
	}
	began := time.Now()
	if err := epoch.Run(ctx, a.cluster, *plan); err != nil {
		return a.mending(ctx, err)
	}
	a.options.Logger.Info("committed a snapshot", "snapshot", plan.Epoch, "members", len(plan.Workers), "took", time.Since(began).Round(time.Millisecond))
	return nil
}

func (a *Agent) serveCommitted(ctx context.Context) error {
	state := a.cluster.State()
	if state.Committed == nil {
		return nil
	}
	number := state.Committed.Plan.Epoch
	if served := a.snapshots.Current(); served == nil || served.Plan.Epoch != number {
		a.builder.Release(number)
		if err := a.snapshots.Serve(ctx, *state.Committed); err != nil {
			return a.mending(ctx, err)
		}
		a.inputs.Forget()
		a.duties.wake()
	}
	if !a.snapshots.Current().Intact && !state.Damaged {
		return a.cluster.Propose(ctx, record.Record{Damaged: &record.Damaged{Epoch: number}})
	}
	return nil
}

// sweeper removes expired snapshots, and then the signatures that nothing refers to.
func (a *Agent) sweeper() func(context.Context) error {
	var swept []record.Site
	return func(context.Context) error {
		// Until the site has a version, blobs of its last run may still be wanted.
		if a.site.Version() == nil {
			return nil
		}
		roots, err := a.roots()
		if err != nil || slices.Equal(roots, swept) {
			return err
		}
		done, err := a.blobs.Sweep(func() (map[blob.Digest]bool, error) {
			inUse := map[blob.Digest]bool{}
			roots, err = a.roots()
			inputs.Mark(a.blobs, roots, inUse)
			return inUse, err
		})
		if done {
			swept = roots
		}
		return err
	}
}

// roots prunes the snapshots, and lists every site version that is still in use.
func (a *Agent) roots() ([]record.Site, error) {
	state := a.cluster.State()
	roots := append(slices.Clone(state.Sites), record.Site{Manifest: a.site.Version().Manifest})
	plans, err := a.snapshots.Prune(state)
	for _, plan := range plans {
		roots = append(roots, plan.Sites...)
	}
	return roots, err
}
