package metalog

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/raft"

	"aurum/config/datadir"
)

const (
	stateFormat = 1
	indexBytes  = 8
)

// StateMachine is what the log's records build. Only Discard may be called at the same time as another method.
type StateMachine interface {
	// Apply depends on the state and the record alone. Its outcome goes to whoever appended the record.
	// An error says that it does not know the record, and ends all applying: to skip it would make the members differ.
	Apply(record []byte) (outcome []byte, err error)
	// Discard is given a record that a new leader cuts off. If a voter has forgotten it, it may have been acknowledged.
	Discard(record []byte) error
	// Digest is equal for equal states, and takes little time.
	Digest() uint64
	Save() ([]byte, error)
	Restore(saved []byte) error
}

// Position is the index of the last record applied, and the digest of the state. Members with one index have one digest.
type Position struct{ Index, Digest uint64 }

// applier stores the state with its index after every batch of records. Raft replays nothing until there is a
// leader, so without that a member that restarts alone would forget what was committed.
type applier struct {
	machine StateMachine
	path    string // empty in memory
	changed func()
	fault   func() error
	// overtake is told how far this member had applied, before a leader's checkpoint takes the place of its log.
	overtake func(applied uint64) error
	stored   atomic.Pointer[Position]
	failure  atomic.Pointer[error]

	mu     sync.Mutex
	index  uint64
	halted error
	// tailRoom is how many more bytes the tail may take. It starts at 0, so a tail that a crash tore is never extended.
	tailRoom int
}

func newApplier(options Options, machine StateMachine) (*applier, error) {
	a := &applier{machine: machine, changed: options.Changed, fault: options.fault}
	defer a.publish(nil)
	if options.Dir == "" {
		return a, nil
	}
	a.path = filepath.Join(options.Dir, "state")
	sealed, err := os.ReadFile(a.path)
	if err == nil {
		err = a.load(sealed)
	}
	// The log itself rebuilds a state that is missing or damaged.
	if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, datadir.ErrDamaged) {
		return nil, fmt.Errorf("%s: %w", a.path, err)
	}
	a.replayTail()
	return a, nil
}

func (a *applier) position() Position { return *a.stored.Load() }
func (a *applier) failed() error      { return *a.failure.Load() }

// publish shows other goroutines the position, and how storing it went.
func (a *applier) publish(failure error) {
	a.failure.Store(new(cmp.Or(a.halted, failure)))
	a.stored.Store(&Position{a.index, a.machine.Digest()})
}

func (a *applier) mend() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.failed() != nil && a.halted == nil {
		a.store(nil)
	}
	return a.failed()
}

// load adopts a sealed state, unless this member is already past it.
func (a *applier) load(sealed []byte) error {
	payload, _, err := datadir.Unseal(sealed, stateFormat)
	if err != nil {
		return err
	}
	if len(payload) < indexBytes {
		return datadir.ErrDamaged
	}
	index := binary.LittleEndian.Uint64(payload)
	if index <= a.index {
		return nil
	}
	if err := a.machine.Restore(payload[indexBytes:]); err != nil {
		return err
	}
	a.index = index
	a.publish(nil)
	return nil
}

func (a *applier) seal() ([]byte, error) {
	saved, err := a.machine.Save()
	return datadir.Seal(stateFormat, append(binary.LittleEndian.AppendUint64(nil, a.index), saved...)), err
}

func (a *applier) store(frames []byte) {
	defer a.changed()
	var err error
	if a.path != "" {
		if err = a.fault(); err != nil {
			a.tailRoom = 0
		} else if !a.extendTail(frames) {
			err = a.storeWhole()
		}
	}
	a.publish(err)
}

func (a *applier) Apply(entry *raft.Log) any { return a.ApplyBatch([]*raft.Log{entry})[0] }

func (a *applier) ApplyBatch(entries []*raft.Log) []any {
	a.mu.Lock()
	defer a.mu.Unlock()
	outcomes := make([]any, len(entries))
	var frames []byte
	for i, entry := range entries {
		if entry.Type != raft.LogCommand || entry.Index <= a.index {
			continue
		}
		if a.halted == nil {
			outcomes[i], a.halted = a.machine.Apply(entry.Data)
		}
		if a.halted != nil {
			outcomes[i] = a.halted
			continue
		}
		frames, a.index = appendFrame(frames, a.index, entry.Index, entry.Data), entry.Index
	}
	if len(frames) > 0 || a.halted != nil {
		a.store(frames)
	} else {
		a.changed()
	}
	return outcomes
}

// Snapshot fails after a halt, so that the records which were not applied stay in the log.
func (a *applier) Snapshot() (raft.FSMSnapshot, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.halted != nil {
		return nil, a.halted
	}
	if a.tailRoom > 0 {
		a.store(nil) // the tail holds the records that are being compacted
	}
	sealed, err := a.seal()
	return checkpoint(sealed), err
}

func (a *applier) Restore(from io.ReadCloser) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	sealed, err := io.ReadAll(from)
	if err != nil {
		return err
	}
	if err := a.overtake(a.index); err != nil {
		return err
	}
	if err := a.load(sealed); err != nil {
		return err
	}
	a.store(nil)
	return nil
}

// checkpoint is a sealed state. Being bytes, it can be written while further records are applied.
type checkpoint []byte

func (c checkpoint) Persist(sink raft.SnapshotSink) error {
	if _, err := sink.Write(c); err != nil {
		return errors.Join(err, sink.Cancel())
	}
	return sink.Close()
}

func (checkpoint) Release() {}
