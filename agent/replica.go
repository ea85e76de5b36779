package agent

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"aurum/agent/api"
	"aurum/agent/internal/blob"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/epoch"
	"aurum/agent/internal/feed"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/outbox"
	"aurum/agent/internal/reconcile"
	"aurum/agent/internal/snapshot"
	"aurum/lshshard/composite"
	"aurum/lshshard/join"
	"aurum/query/gindex"
)

// replica is an agent's copy of one log, with all that runs on it. It is closed when the agent stops, recovers, or moves to another federation.
type replica struct {
	agent       *Agent
	cluster     *cluster.Cluster
	outbox      *outbox.Outbox
	inputs      *inputs.Loader
	builder     *epoch.Builder
	snapshots   *snapshot.Server
	reconcilers *reconcile.Runner
	joins       *feed.JoinWatcher
	// probes is the result of probing this site's present version. Older ones are withdrawn.
	probes atomic.Pointer[ownProbes]
	// lost says that a peer asked for one of this site's blobs, and its file was gone.
	lost atomic.Bool
	// The next probe builds on these. Only the reconciler that probes uses them.
	probed   *join.Probed
	proposed *composite.Proposed
	close    func() error
}

type ownProbes struct{ manifest, probes blob.Digest }

func (a *Agent) openReplica(ctx context.Context) (err error) {
	t := &replica{agent: a, reconcilers: reconcile.NewRunner(a.options.Tick, a.options.Logger)}
	t.cluster, err = cluster.Open(cluster.Options{
		Config: a.config, Dir: a.dir.Path("log"), Ephemeral: a.options.Ephemeral, Key: a.key, Store: a.entries, DiskFault: a.options.DiskFault,
		KeySeed: a.keySeed, Approvals: &a.approvals,
		Tick: a.options.Tick, Network: a.options.Network, Tap: a.options.Tap, Logger: a.options.Logger,
		Changed: t.reconcilers.Wake,
		Moved:   func() { a.moved.Store(true); a.reconcilers.Wake() },
		Refused: a.stop,
	})
	if err != nil {
		return err
	}
	if err := a.adoptSnapshots(t.cluster); err != nil {
		return errors.Join(err, t.cluster.Close())
	}
	store := gindex.NewStore(a.dir.Path("snapshots", t.cluster.Node()))
	t.inputs = &inputs.Loader{Blobs: a.blobs, Cluster: t.cluster, Dir: a.dir.Path("spill")}
	t.builder = &epoch.Builder{Cluster: t.cluster, Inputs: t.inputs, Writer: store}
	t.snapshots = &snapshot.Server{Store: store, Inputs: t.inputs, Cluster: t.cluster, Key: a.key}
	t.joins = &feed.JoinWatcher{Site: a.config.Site, Journal: a.site.Journal}
	t.outbox = &outbox.Outbox{Site: a.config.Site, Store: a.entries, Log: t.cluster}
	if a.config.Federation != nil {
		t.outbox.Policy = a.sharePolicy
		t.snapshots.Retention = 2 * api.QueryTimeLimit
	}
	ctx, stop := context.WithCancel(ctx)
	t.close = sync.OnceValue(func() error {
		stop()
		t.reconcilers.Wait()
		return t.cluster.Close()
	})
	a.replica.Store(t)
	t.cluster.Start(self{t.builder, t.snapshots, a.site.Values, t})
	t.startReconcilers(ctx)
	return nil
}

// adoptSnapshots clears what was built in other logs, whose epochs have the same numbers.
// A member that has only taken a new id keeps its part of the snapshot.
func (a *Agent) adoptSnapshots(c *cluster.Cluster) error {
	folders, err := os.ReadDir(a.dir.Path("snapshots"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		switch path := a.dir.Path("snapshots", folder.Name()); {
		case folder.Name() == c.Node():
		case len(folders) == 1 && c.State().Committed != nil:
			err = os.Rename(path, a.dir.Path("snapshots", c.Node()))
		default:
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}

func (a *Agent) followMove(ctx context.Context) error {
	if !a.moved.Swap(false) {
		return nil
	}
	if err := a.replica.Load().close(); err != nil {
		a.options.Logger.Warn("the old log did not close cleanly", "cause", err)
	}
	if err := a.openReplica(ctx); err != nil {
		a.moved.Store(true)
		return err
	}
	a.reconcilers.Wake()
	return nil
}
