package agent

import (
	"context"
	"errors"
	"slices"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/epoch"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/record"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/lshshard/polymorphic"
	"aurum/lshshard/role"
)

// serving names the reconciler without which a member's answers fall behind.
const serving = "serve the snapshot"

func (t *replica) startReconcilers(ctx context.Context) {
	options := t.agent.options
	leader := &epoch.Leader{Cluster: t.cluster, Tick: options.Tick, Logger: options.Logger}
	t.reconcilers.Start(ctx, serving, t.serveCommitted)
	t.reconcilers.Start(ctx, "admit members", (&cluster.Membership{Cluster: t.cluster}).Reconcile)
	t.reconcilers.Start(ctx, "enter approvals", t.cluster.Doorkeeper)
	t.reconcilers.Start(ctx, "mend the log", (&cluster.Watchdog{Cluster: t.cluster}).Check)
	t.reconcilers.Start(ctx, "share or withdraw entries", t.syncOutbox)
	t.reconcilers.Start(ctx, "carry over former logs' entries", t.cluster.Carrier())
	t.reconcilers.Start(ctx, "publish this site", t.publisher())
	t.reconcilers.Start(ctx, "enter renames", t.enterRenames)
	t.reconcilers.Start(ctx, "record this site's views", t.viewRecorder())
	t.reconcilers.Start(ctx, "fetch signatures", t.prefetcher())
	t.reconcilers.Start(ctx, "probe this site's keys", t.probeKeys)
	t.reconcilers.Start(ctx, "build a snapshot", func(ctx context.Context) error {
		if !t.cluster.Log().Leading() {
			leader.Resign()
			return nil
		}
		return t.mending(ctx, leader.Lead(ctx))
	})
	t.reconcilers.Start(ctx, "keep up with the log", func(context.Context) error { return t.cluster.Log().Mend() })
	if !options.Ephemeral {
		t.reconcilers.Start(ctx, "prepare for questions", t.preparer())
		t.reconcilers.Start(ctx, "record how joins change", t.recordJoins)
		t.reconcilers.Start(ctx, "check kept rules", t.checkRules)
		t.reconcilers.Start(ctx, "remove old snapshots", t.sweeper())
	}
}

// published reports whether the log has this site's newest version.
func (t *replica) published(state *record.State) bool {
	version := t.agent.site.Publisher.Version()
	own, _ := state.Site(t.cluster.Self())
	return version != nil && own.Node == t.cluster.Node() && own.Manifest == version.Manifest
}

// publisher announces each new version by gossip, which needs no quorum, and then enters it in the log.
func (t *replica) publisher() func(context.Context) error {
	var announced blob.Digest
	return func(ctx context.Context) error {
		version, state := t.agent.site.Publisher.Version(), t.cluster.State()
		if version == nil {
			return nil
		}
		if !t.agent.site.Reading() && t.lost.Swap(false) {
			if err := t.agent.site.Republish(ctx); err != nil {
				return err
			}
		}
		if version.Manifest != announced {
			announced = version.Manifest
			t.cluster.Announce(announced)
		}
		if !t.cluster.Admitted() || t.published(state) && len(t.owedClaims()) == 0 {
			return nil
		}
		if err := t.enterClaims(ctx); err != nil || t.published(state) {
			return err
		}
		return t.cluster.Propose(ctx, record.Record{Publish: version})
	}
}

// prefetcher pulls each version that gossip or the log names, so that every member holds every signature.
func (t *replica) prefetcher() func(context.Context) error {
	held := map[record.Site]bool{}
	return func(ctx context.Context) (failures error) {
		now := map[record.Site]bool{}
		for _, site := range append(t.cluster.Announced(), t.cluster.State().Published()...) {
			if !held[site] && site.Name != t.cluster.Self() {
				if err := t.inputs.Prefetch(ctx, site); err != nil {
					failures = errors.Join(failures, err)
					continue
				}
			}
			now[site] = true
		}
		held = now
		return failures
	}
}

// mending stores this site's signatures again when err says that one is lost.
func (t *replica) mending(ctx context.Context, err error) error {
	if site := t.agent.site; errors.Is(err, blob.ErrMissing) && !site.Reading() {
		return errors.Join(err, site.Republish(ctx))
	}
	return err
}

func (t *replica) probeKeys(ctx context.Context) error {
	state, blobs := t.cluster.State(), t.agent.blobs
	if !t.published(state) {
		return nil
	}
	own, _ := state.Site(t.cluster.Self())
	sites := state.Published()
	current := record.CatalogOf(sites)
	if own.Probed == current && own.Format == record.GraphFormat && blobs.Has(own.Probes) {
		t.probes.Store(&ownProbes{own.Manifest, own.Probes})
		return nil
	}
	loaded, err := t.inputs.Catalog(ctx, sites)
	if err != nil {
		return t.mending(ctx, err)
	}
	cat := loaded.Catalog
	roles := role.Judge(cat)
	probes, probed, err := join.Probe(ctx, loaded.Columns(), roles, own.Name, t.agent.site.Values, t.probed)
	if err != nil {
		return err
	}
	reader := t.agent.site.TupleReader()
	defer reader.Close()
	typed, err := polymorphic.Probe(ctx, cat, roles, own.Name, polymorphic.Site{Key: t.agent.key, Reader: reader, Index: t.agent.site.Values})
	if err != nil {
		return err
	}
	tuples, proposed, err := composite.Probe(ctx, cat, roles, own.Name, reader, t.proposed)
	// The keys are read from the live index, so the result stands only if that has not moved on meanwhile.
	if err != nil || !t.published(state) {
		return err
	}
	t.probed, t.proposed = probed, proposed
	defer blobs.Hold()()
	digest, err := inputs.Put(blobs, &inputs.SiteProbes{Probes: *probes, Composite: tuples, Polymorphic: typed})
	if err != nil {
		return err
	}
	t.probes.Store(&ownProbes{own.Manifest, digest})
	return t.cluster.Propose(ctx, record.Record{Probed: &record.Probed{Site: own.Name, Probes: digest, Catalog: current, Format: record.GraphFormat}})
}

func (t *replica) serveCommitted(ctx context.Context) error {
	state := t.cluster.State()
	if state.Committed == nil {
		return nil
	}
	number := state.Committed.Plan.Epoch
	if served := t.snapshots.Current(); served == nil || served.Plan.Epoch != number {
		t.builder.Release(number)
		if err := t.snapshots.Serve(ctx, *state.Committed); err != nil {
			return t.mending(ctx, err)
		}
		t.inputs.Forget()
		t.reconcilers.Wake()
	}
	if !t.snapshots.Current().Intact && !state.Damaged {
		return t.cluster.Propose(ctx, record.Record{Damaged: &record.Damaged{Epoch: number}})
	}
	return nil
}

// sweeper removes expired snapshots, and then the signatures that nothing refers to.
func (t *replica) sweeper() func(context.Context) error {
	var swept []record.Site
	return func(context.Context) error {
		// Until the log knows this site's version, blobs of its last run may still be wanted.
		if !t.published(t.cluster.State()) {
			return nil
		}
		roots, err := t.roots()
		if err != nil || slices.Equal(roots, swept) {
			return err
		}
		done, err := t.agent.blobs.Sweep(func() (map[blob.Digest]bool, error) {
			inUse := map[blob.Digest]bool{}
			roots, err = t.roots()
			t.inputs.Mark(roots, inUse)
			return inUse, err
		})
		if done {
			swept = roots
		}
		return err
	}
}

// roots prunes the snapshots, and lists every site version that is still in use.
func (t *replica) roots() ([]record.Site, error) {
	state := t.cluster.State()
	roots := slices.Concat(state.Sites, t.cluster.Announced(), []record.Site{{Manifest: t.agent.site.Publisher.Version().Manifest}})
	plans, err := t.snapshots.Prune(state)
	for _, plan := range plans {
		roots = append(roots, plan.Sites...)
	}
	return roots, err
}
