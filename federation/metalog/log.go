// Package metalog is the federation's replicated log of small, opaque records.
package metalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"
)

const (
	// A log without peers has nobody to wait for, so it elects itself at once.
	loneTimeout = 10 * time.Millisecond
	// PeerTimeout is how long members go without hearing from a leader before they elect another.
	PeerTimeout = time.Second

	// The log is compacted once it has grown by compactEvery records, down to the last keptRecords.
	compactEvery    = 256
	keptRecords     = 128
	compactInterval = 2 * time.Second
	keptCheckpoints = 2

	storeLockTimeout = 5 * time.Second
)

// ErrNotLeader means that this member cannot append now. The record may or may not have been committed.
var ErrNotLeader = errors.New("this member does not lead the log")

// Options configures a log.
type Options struct {
	// Dir holds the log. If it is empty, the log lives in memory.
	Dir string
	// Node is this member's id. It is also its raft address, which the transport resolves.
	Node string
	// Transport reaches the other members. It is nil for a lone agent.
	Transport raft.Transport
	// Timeout replaces PeerTimeout.
	Timeout time.Duration
	// Changed is called after a record is applied or the leader changes. It must not block.
	Changed func()
	Logger  *slog.Logger
}

// Log is one member's replica.
type Log struct {
	raft    *raft.Raft
	node    string
	applier *applier
	stores  stores
}

type stores struct {
	logs        raft.LogStore
	stable      raft.StableStore
	checkpoints raft.SnapshotStore
	io.Closer
}

func openStores(options Options) (stores, error) {
	if options.Dir == "" {
		memory := raft.NewInmemStore()
		return stores{memory, memory, raft.NewInmemSnapshotStore(), io.NopCloser(nil)}, nil
	}
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return stores{}, err
	}
	checkpoints, err := raft.NewFileSnapshotStoreWithLogger(options.Dir, keptCheckpoints, raftLogger(options.Logger))
	if err != nil {
		return stores{}, err
	}
	path := filepath.Join(options.Dir, "raft.db")
	if err := createStore(path); err != nil {
		return stores{}, err
	}
	store, err := openBolt(path)
	if err != nil {
		return stores{}, err
	}
	return stores{store, store, checkpoints, store}, nil
}

func openBolt(path string) (*raftboltdb.BoltStore, error) {
	store, err := raftboltdb.New(raftboltdb.Options{Path: path, BoltOptions: &bbolt.Options{Timeout: storeLockTimeout}})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return store, nil
}

// createStore makes a new store under another name, since bbolt cannot open one that a crash left half made.
func createStore(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	fresh := path + ".new"
	if err := os.RemoveAll(fresh); err != nil {
		return err
	}
	store, err := openBolt(fresh)
	if err != nil {
		return err
	}
	if err := store.Close(); err != nil {
		return err
	}
	return os.Rename(fresh, path)
}

func raftConfig(options Options) (*raft.Config, raft.Transport) {
	timeout, transport := PeerTimeout, options.Transport
	if options.Timeout > 0 {
		timeout = options.Timeout
	}
	if transport == nil {
		timeout = loneTimeout
		_, transport = raft.NewInmemTransport(raft.ServerAddress(options.Node))
	}
	config := raft.DefaultConfig()
	config.LocalID = raft.ServerID(options.Node)
	config.HeartbeatTimeout, config.ElectionTimeout, config.LeaderLeaseTimeout = timeout, timeout, timeout
	config.SnapshotThreshold, config.TrailingLogs, config.SnapshotInterval = compactEvery, keptRecords, compactInterval
	config.ShutdownOnRemove = false
	config.Logger = raftLogger(options.Logger)
	return config, transport
}

// Open restores machine to the last state that this member applied, and then takes part in the log.
func Open(options Options, machine StateMachine) (*Log, error) {
	stores, err := openStores(options)
	if err != nil {
		return nil, err
	}
	l := &Log{node: options.Node, stores: stores}
	if l.applier, err = newApplier(options, machine); err != nil {
		return nil, errors.Join(err, stores.Close())
	}
	config, transport := raftConfig(options)
	if l.raft, err = raft.NewRaft(config, l.applier, stores.logs, stores.stable, stores.checkpoints, transport); err != nil {
		return nil, errors.Join(fmt.Errorf("open the log: %w", err), stores.Close())
	}
	l.raft.RegisterObserver(raft.NewObserver(nil, false, func(seen *raft.Observation) bool {
		if _, ok := seen.Data.(raft.LeaderObservation); ok {
			options.Changed()
		}
		return false
	}))
	return l, nil
}

// Empty reports whether this member has never been part of a log.
func (l *Log) Empty() bool { return l.raft.LastIndex() == 0 }

// Found starts a new log with this member as its only voter.
func (l *Log) Found() error {
	// Raft stores the first term before the first entry, and refuses to try again after a crash between the two.
	if err := l.stores.stable.SetUint64([]byte("CurrentTerm"), 0); err != nil {
		return err
	}
	return l.raft.BootstrapCluster(soleVoter(l.node)).Error()
}

func soleVoter(node string) raft.Configuration {
	return raft.Configuration{Servers: []raft.Server{{ID: raft.ServerID(node), Address: raft.ServerAddress(node)}}}
}

// Leader returns the node that leads, or "" if none is known.
func (l *Log) Leader() string {
	_, id := l.raft.LeaderWithID()
	return string(id)
}

// Leading reports whether this member believes that it leads. Only Barrier proves it.
func (l *Log) Leading() bool { return l.raft.State() == raft.Leader }

// Applied is the index of the last record applied here.
func (l *Log) Applied() uint64 { return l.applier.index.Load() }

// Append commits a record, and returns its index and what the state machine made of it.
func (l *Log) Append(ctx context.Context, record []byte) (index uint64, outcome []byte, err error) {
	var future raft.ApplyFuture
	if err := await(ctx, func() raft.Future { future = l.raft.Apply(record, 0); return future }); err != nil {
		return 0, nil, err
	}
	outcome, _ = future.Response().([]byte)
	return future.Index(), outcome, nil
}

// Barrier returns once a quorum has confirmed this leader, and it has applied every earlier record.
func (l *Log) Barrier(ctx context.Context) error {
	return await(ctx, func() raft.Future { return l.raft.Barrier(0) })
}

// await gives up with ctx, since raft's own timeouts cover only the queueing.
func await(ctx context.Context, start func() raft.Future) error {
	done := make(chan error, 1)
	go func() { done <- start().Error() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		for _, passing := range []error{raft.ErrNotLeader, raft.ErrLeadershipLost, raft.ErrLeadershipTransferInProgress, raft.ErrRaftShutdown} {
			if errors.Is(err, passing) {
				return ErrNotLeader
			}
		}
		return err
	}
}

// Failure reports why the applied state could not be stored, or nil.
func (l *Log) Failure() error {
	if err := l.applier.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Close stops taking part.
func (l *Log) Close() error {
	return errors.Join(l.raft.Shutdown().Error(), l.stores.Close())
}
