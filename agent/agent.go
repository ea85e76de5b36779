// Package agent wires a site's profiler, log, epochs and API together.
package agent

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"

	"aurum/agent/epoch"
	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/site"
	"aurum/agent/internal/snapshot"
	"aurum/config"
	"aurum/config/datadir"
	"aurum/profile/values"
)

// Version is the program's version, set when it is linked.
var Version = "dev"

// Options says how an agent runs, beyond its configuration.
type Options struct {
	Logger *slog.Logger
	// Ephemeral keeps the log in memory and the rest in a temporary folder, which Close removes.
	Ephemeral bool
}

// Agent is one running site.
type Agent struct {
	config  *config.Config
	options Options
	dir     *datadir.Dir

	blobs     *blob.Store
	site      *site.Site
	cluster   *cluster
	inputs    *inputs.Loader
	builder   *epoch.Builder
	snapshots *snapshot.Server
	duties    *duties

	closers []func() error
	closed  sync.Once
}

// Start opens the data folder, serves its last snapshot, and reads the sources in the background.
func Start(ctx context.Context, settings *config.Config, options Options) (*Agent, error) {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	a := &Agent{config: new(*settings), options: options, duties: newDuties(options.Logger)}
	if err := a.open(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.startDuties(ctx)
	return a, nil
}

func (a *Agent) open() (err error) {
	if a.options.Ephemeral {
		if a.config.DataDir, err = os.MkdirTemp("", "aurum-"); err != nil {
			return err
		}
		a.onClose(func() error { return os.RemoveAll(a.config.DataDir) })
	}
	if a.dir, err = datadir.Open(a.config.DataDir); err != nil {
		return err
	}
	a.onClose(a.dir.Close)
	key := values.DefaultKey()
	a.blobs = blob.NewStore(a.dir.Path("signatures"))
	a.site, err = site.Open(site.Options{Config: a.config, Dir: a.dir.Path("profiles"), Key: key, Blobs: a.blobs, Logger: a.options.Logger})
	if err != nil {
		return err
	}
	a.onClose(a.site.Close)

	store := snapshot.NewStore(a.dir.Path("snapshots"))
	a.cluster = &cluster{site: a.config.Site}
	a.inputs = &inputs.Loader{Blobs: a.blobs, Cluster: a.cluster}
	a.builder = &epoch.Builder{Cluster: a.cluster, Inputs: a.inputs, Writer: store}
	a.snapshots = &snapshot.Server{Store: store, Inputs: a.inputs, Cluster: a.cluster, Key: key}
	a.cluster.self = self{a.builder, store, a.site, a.blobs}
	return a.openLog()
}

func (a *Agent) onClose(closer func() error) { a.closers = append(a.closers, closer) }

// Close stops the agent and releases its data folder.
func (a *Agent) Close() (err error) {
	a.closed.Do(func() {
		for i := len(a.closers) - 1; i >= 0; i-- {
			err = errors.Join(err, a.closers[i]())
		}
	})
	return err
}
