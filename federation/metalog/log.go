// Package metalog is the federation's replicated log of small, opaque records.
package metalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/hashicorp/raft"
	"golang.org/x/sync/errgroup"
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
	keptCheckpoints = 1
)

// Why a record was not appended.
var (
	// ErrNotLeader means that this member does not lead. The record is in no log.
	ErrNotLeader = errors.New("this member does not lead the log")
	// ErrInDoubt means that the member lost the lead on the way. The record may yet be committed.
	ErrInDoubt = errors.New("this member lost the lead before a quorum confirmed the record")
)

// Stage says what a log's folder should hold.
type Stage uint8

// The stages.
const (
	// Unstarted is for an id that has promised nothing. A former id's log is deleted, and its applied state is kept.
	Unstarted Stage = iota
	// Unsealed is for a log of format 1, which gets its seals when it is opened.
	Unsealed
	Started
)

// Options configures a log.
type Options struct {
	// Dir holds the log. If it is empty, the log lives in memory.
	Dir   string
	Stage Stage
	// Found makes this member the only voter of a log that is still empty.
	Found bool
	// Node is this member's id. It is also its raft address, which the transport resolves.
	Node string
	// Transport reaches the other members. It is nil for a lone agent.
	Transport raft.Transport
	// Timeout replaces PeerTimeout.
	Timeout time.Duration
	// Changed is called after a record is applied or the leader changes. It must not block.
	Changed func()
	// DiskFault, if set, is asked before each write. Its error stands for the disk's.
	DiskFault func() error
	Logger    *slog.Logger
}

func (o Options) fault() error {
	if o.DiskFault == nil {
		return nil
	}
	return o.DiskFault()
}

// Log is one member's replica.
type Log struct {
	files
	raft *raft.Raft
	node string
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
	config.NoSnapshotRestoreOnStart = true // files.load has done it
	config.Logger = raftLogger(options.Logger)
	return config, transport
}

// Open restores machine to the last state that this member applied, and then takes part in the log.
// It fails with ErrForgot if the files are not whole.
func Open(options Options, machine StateMachine) (*Log, error) {
	files, err := openFiles(options, machine)
	if err != nil {
		return nil, err
	}
	if options.Stage != Unstarted && options.Dir != "" {
		if _, err := files.load(options.Stage); err != nil {
			return nil, asForgotten(err)
		}
	}
	// With a full disk, a member that has started before can still answer from its state.
	if err := files.store.mend(); err != nil && options.Stage != Started {
		return nil, err
	}
	l := &Log{files: files, node: options.Node}
	config, transport := raftConfig(options)
	if options.Found && len(l.store.entries()) == 0 && l.checkpoints.newest() == nil {
		soleVoter := raft.Configuration{Servers: []raft.Server{{ID: config.LocalID, Address: raft.ServerAddress(options.Node)}}}
		clear(l.store.votes.Numbers) // raft refuses to found a log after a crash between its first term and its first entry
		err = raft.BootstrapCluster(config, l.store, l.store, l.checkpoints, transport, soleVoter)
	}
	if err == nil {
		l.raft, err = raft.NewRaft(config, l.applier, l.store, l.store, l.checkpoints, transport)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the log: %w", err), l.store.Close())
	}
	l.raft.RegisterObserver(raft.NewObserver(nil, false, func(seen *raft.Observation) bool {
		if _, ok := seen.Data.(raft.LeaderObservation); ok {
			options.Changed()
		}
		return false
	}))
	return l, nil
}

// Leader returns the node that leads, or "" if none is known.
func (l *Log) Leader() string {
	_, id := l.raft.LeaderWithID()
	return string(id)
}

// Leading reports whether this member believes that it leads. Only Barrier proves it.
func (l *Log) Leading() bool { return l.raft.State() == raft.Leader }

// Position is how far this member has applied the log, and with what result.
func (l *Log) Position() Position { return l.applier.position() }

// Applied is the index of the last record applied here.
func (l *Log) Applied() uint64 { return l.Position().Index }

// Received is the index of the last record in this member's log.
func (l *Log) Received() uint64 { return l.raft.LastIndex() }

// After returns the records that this member has received beyond an index, committed or not.
func (l *Log) After(index uint64) (records [][]byte) {
	for _, entry := range l.store.entries() {
		if entry.Type == raft.LogCommand && entry.Index > index {
			records = append(records, entry.Data)
		}
	}
	return records
}

// Append commits a record, and returns its index and what the state machine made of it.
func (l *Log) Append(ctx context.Context, record []byte) (index uint64, outcome []byte, err error) {
	var future raft.ApplyFuture
	if err := await(ctx, func() raft.Future { future = l.raft.Apply(record, 0); return future }); err != nil {
		return 0, nil, err
	}
	if halted, ok := future.Response().(error); ok {
		return 0, nil, errors.Join(ErrInDoubt, halted)
	}
	outcome, _ = future.Response().([]byte)
	return future.Index(), outcome, nil
}

// Compact makes every member drop the records so far from its disk. It only pads the log until that is due, because
// a member that compacted up to its last record could no longer be matched with the leader.
func (l *Log) Compact(ctx context.Context) error {
	var pads errgroup.Group
	for range compactEvery + keptRecords {
		pads.Go(func() error { return l.Barrier(ctx) })
	}
	return pads.Wait()
}

// Barrier returns once a quorum has confirmed this leader, and it has applied every earlier record.
func (l *Log) Barrier(ctx context.Context) error {
	return await(ctx, func() raft.Future { return l.raft.Barrier(0) })
}

// await gives up with ctx, since raft's own timeouts cover only the queueing.
func await(ctx context.Context, start func() raft.Future) error {
	done := make(chan error, 1)
	go func() { done <- start().Error() }()
	var err error
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case err = <-done:
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, raft.ErrNotLeader), errors.Is(err, raft.ErrLeadershipTransferInProgress):
		return ErrNotLeader
	}
	return fmt.Errorf("%w: %w", ErrInDoubt, err)
}

// Failure reports why this member cannot store or apply records, or nil.
func (l *Log) Failure() error { return cmp.Or(l.store.failed(), l.applier.failed()) }

// Mend tries again to store what could not be stored, and returns what still fails.
func (l *Log) Mend() error { return cmp.Or(l.store.mend(), l.applier.mend()) }

// Close stops taking part.
func (l *Log) Close() error {
	return errors.Join(l.raft.Shutdown().Error(), l.store.Close())
}
