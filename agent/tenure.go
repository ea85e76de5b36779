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
	"aurum/agent/internal/duty"
	"aurum/agent/internal/epoch"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/snapshot"
	"aurum/query/gindex"
)

// tenure is an agent's time in one log. It ends when the agent stops, recovers, or moves to another federation.
type tenure struct {
	agent     *Agent
	cluster   *cluster.Cluster
	inputs    *inputs.Loader
	builder   *epoch.Builder
	snapshots *snapshot.Server
	duties    *duty.Runner
	// probes is the result of probing this site's present version. Older ones are withdrawn.
	probes atomic.Pointer[ownProbes]
	close  func() error
}

type ownProbes struct{ manifest, probes blob.Digest }

func (a *Agent) beginTenure(ctx context.Context) (err error) {
	t := &tenure{agent: a, duties: duty.NewRunner(a.options.Tick, a.options.Logger)}
	t.cluster, err = cluster.Open(cluster.Options{
		Config: a.config, Dir: a.dir.Path("log"), Ephemeral: a.options.Ephemeral, Key: a.key,
		Tick: a.options.Tick, Network: a.options.Network, Tap: a.options.Tap, Logger: a.options.Logger,
		Changed: t.duties.Wake,
		Moved:   func() { a.moved.Store(true); a.duties.Wake() },
		Refused: a.stop,
	})
	if err != nil {
		return err
	}
	if err := a.removeOtherSnapshots(t.cluster.Node()); err != nil {
		return errors.Join(err, t.cluster.Close())
	}
	store := gindex.NewStore(a.dir.Path("snapshots", t.cluster.Node()))
	t.inputs = &inputs.Loader{Blobs: a.blobs, Cluster: t.cluster}
	t.builder = &epoch.Builder{Cluster: t.cluster, Inputs: t.inputs, Writer: store}
	t.snapshots = &snapshot.Server{Store: store, Inputs: t.inputs, Cluster: t.cluster, Key: a.key}
	if a.config.Federation != nil {
		t.snapshots.Retention = 2 * api.QueryTimeLimit
	}
	ctx, stop := context.WithCancel(ctx)
	t.close = sync.OnceValue(func() error {
		stop()
		t.duties.Wait()
		return t.cluster.Close()
	})
	a.tenure.Store(t)
	t.cluster.Start(self{t.builder, t.snapshots, a.site, t})
	t.startDuties(ctx)
	return nil
}

// removeOtherSnapshots clears what was built in other logs, whose epochs have the same numbers.
func (a *Agent) removeOtherSnapshots(node string) error {
	folders, err := os.ReadDir(a.dir.Path("snapshots"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		if folder.Name() != node {
			err = errors.Join(err, os.RemoveAll(a.dir.Path("snapshots", folder.Name())))
		}
	}
	return err
}

func (a *Agent) followMove(ctx context.Context) error {
	if !a.moved.Swap(false) {
		return nil
	}
	if err := a.tenure.Load().close(); err != nil {
		a.options.Logger.Warn("the old log did not close cleanly", "cause", err)
	}
	if err := a.beginTenure(ctx); err != nil {
		a.moved.Store(true)
		return err
	}
	a.duties.Wake()
	return nil
}
