// Package agent wires a site's profiler, log, epochs and API together.
package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/budget"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/model"
	"aurum/agent/internal/outbox"
	"aurum/agent/internal/reconcile"
	"aurum/agent/internal/rows"
	"aurum/agent/internal/site"
	"aurum/config"
	"aurum/config/datadir"
	"aurum/federation"
	"aurum/profile/values"
	"aurum/query"
)

// Options says how an agent runs, beyond its configuration.
type Options struct {
	Logger *slog.Logger
	// Ephemeral keeps the log in memory and the rest in a temporary folder, which Close removes.
	Ephemeral bool
	// Serving, if set, is told the web catalog's URL once Serve listens.
	Serving func(url string)
	// UseLocalToken makes Serve act as on a system that cannot tell which user calls.
	UseLocalToken bool

	// Tick scales the timing of gossip, elections and repairs. Zero means one second.
	Tick time.Duration
	// Network replaces the federation's sockets, and Tap sees what is sent on them before it is encrypted.
	Network federation.Network
	Tap     func(sent []byte)
	// DiskFault is asked before each write of the log or of entries. Its error stands for the disk's.
	DiskFault func() error
}

// Agent is one running site.
type Agent struct {
	config      *config.Config
	options     Options
	dir         *datadir.Dir
	key         values.Key
	keySeed     string
	approvals   cluster.Approvals
	blobs       *blob.Store
	budget      *budget.Budget
	entries     *outbox.Store
	site        *site.Site
	rows        *rows.Service
	rules       *rows.Rules
	reconcilers *reconcile.Runner
	metrics     *metrics
	model       *model.Keeper

	vocabulary atomic.Pointer[query.Vocabulary]

	changingViews sync.Mutex

	schedule schedule
	replica  atomic.Pointer[replica]
	moved    atomic.Bool
	stopped  chan error

	closers []func() error
	closed  sync.Once
}

// Start opens the data folder, serves its last snapshot, and reads the sources in the background.
func Start(ctx context.Context, settings *config.Config, options Options) (*Agent, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Tick = cmp.Or(options.Tick, time.Second)
	a := &Agent{config: new(*settings), options: options, reconcilers: reconcile.NewRunner(options.Tick, options.Logger), stopped: make(chan error, 1)}
	a.metrics = newMetrics(a)
	vocabulary, err := query.LoadVocabulary(settings)
	if err != nil {
		return nil, err
	}
	a.vocabulary.Store(&vocabulary)
	if err := a.open(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	ctx, stop := context.WithCancel(ctx)
	if err := a.openReplica(ctx); err != nil {
		stop()
		return nil, errors.Join(err, a.Close())
	}
	a.onClose(func() error {
		stop()
		a.reconcilers.Wait()
		a.replica.Load().cluster.HandOver()
		return a.replica.Load().close()
	})
	a.reconcilers.Start(ctx, "read the sources", a.refreshOnSchedule)
	a.reconcilers.Start(ctx, "prune the cache", a.rows.PruneCache)
	a.reconcilers.Start(ctx, "run the sentence model", a.followModel)
	a.reconcilers.Start(ctx, "move to another log", a.followMove)
	if !options.Ephemeral {
		a.reconcilers.Start(ctx, "report changes", a.webhookReporter())
	}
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
	if a.key = values.DefaultKey(); a.config.Federation != nil {
		a.key = values.KeyFrom(federation.HashKey(a.config.Federation.Secret))
		if a.keySeed, err = cluster.KeySeed(a.dir.Path(datadir.KeyFile), a.options.Logger); err != nil {
			return err
		}
	}
	entriesFile := ""
	if !a.options.Ephemeral {
		entriesFile = a.dir.Path("entries", cluster.HomeName(a.config.Site, a.key))
	}
	if a.entries, err = outbox.Open(entriesFile, a.config.Site, a.options.DiskFault); err != nil {
		return err
	}
	a.model = &model.Keeper{Downloads: a.dir.Path("models"), File: a.dir.Path("vectors"), Logger: a.options.Logger}
	a.blobs = blob.NewStore(a.dir.Path("signatures"))
	a.site, err = site.Open(site.Options{
		Config: a.config, Dir: a.dir.Path("profiles"), Key: a.key, Blobs: a.blobs, Changed: a.wake, Logger: a.options.Logger,
		HistoryDir: a.historyDir(), SpoolDir: a.dir.Path("spill", "tables"), ViewsFile: a.dir.Path("views"), Refreshed: a.metrics.refreshed,
	})
	if err != nil {
		return err
	}
	a.onClose(a.site.Close)
	return a.openSQL()
}

func (a *Agent) wake() {
	a.rows.SchedulePrune()
	a.reconcilers.Wake()
	if t := a.replica.Load(); t != nil {
		t.reconcilers.Wake()
	}
}

// stop asks whoever runs the agent to end it.
func (a *Agent) stop(reason error) {
	select {
	case a.stopped <- reason:
	default:
	}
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
