package metalog

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"

	"aurum/config/datadir"
)

const (
	stateFormat = 1
	indexBytes  = 8
)

// StateMachine is what the log's records build. Its methods are never called at the same time.
type StateMachine interface {
	// Apply depends on the state and the record alone. Its result goes to whoever appended the record.
	Apply(record []byte) (outcome []byte)
	Save() ([]byte, error)
	Restore(saved []byte) error
}

// applier stores the state with its index after every batch of records. Raft replays nothing until there is a
// leader, so without that a member that restarts alone would forget what was committed.
type applier struct {
	machine StateMachine
	path    string // empty in memory
	changed func()
	index   atomic.Uint64
	failure atomic.Pointer[error]
	// tailRoom is how many more bytes the tail may take. It starts at 0, so a tail that a crash tore is never extended.
	tailRoom int
}

func newApplier(options Options, machine StateMachine) (*applier, error) {
	a := &applier{machine: machine, changed: options.Changed}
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

// ReadState restores machine to the last state that was applied in a closed log, and returns when that was.
func ReadState(dir string, machine StateMachine) (time.Time, error) {
	a, err := newApplier(Options{Dir: dir}, machine)
	if err != nil {
		return time.Time{}, err
	}
	info, err := os.Stat(a.path + tailSuffix)
	if err != nil {
		info, err = os.Stat(a.path)
	}
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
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
	if index <= a.index.Load() {
		return nil
	}
	if err := a.machine.Restore(payload[indexBytes:]); err != nil {
		return err
	}
	a.index.Store(index)
	return nil
}

func (a *applier) seal() ([]byte, error) {
	saved, err := a.machine.Save()
	return datadir.Seal(stateFormat, append(binary.LittleEndian.AppendUint64(nil, a.index.Load()), saved...)), err
}

func (a *applier) store(frames []byte) {
	defer a.changed()
	if a.path == "" {
		return
	}
	var err error
	if !a.extendTail(frames) {
		err = a.storeWhole()
	}
	a.failure.Store(&err)
}

func (a *applier) Apply(entry *raft.Log) any { return a.ApplyBatch([]*raft.Log{entry})[0] }

func (a *applier) ApplyBatch(entries []*raft.Log) []any {
	outcomes, before := make([]any, len(entries)), a.index.Load()
	var frames []byte
	for i, entry := range entries {
		if entry.Type == raft.LogCommand && entry.Index > a.index.Load() {
			outcomes[i] = a.machine.Apply(entry.Data)
			frames = appendFrame(frames, a.index.Load(), entry.Index, entry.Data)
			a.index.Store(entry.Index)
		}
	}
	if a.index.Load() > before {
		a.store(frames)
	} else {
		a.changed()
	}
	return outcomes
}

func (a *applier) Snapshot() (raft.FSMSnapshot, error) {
	sealed, err := a.seal()
	return checkpoint(sealed), err
}

func (a *applier) Restore(from io.ReadCloser) error {
	sealed, err := io.ReadAll(from)
	if err != nil {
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
