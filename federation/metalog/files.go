package metalog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/raft"
	bolterrors "go.etcd.io/bbolt/errors"

	"aurum/config/datadir"
)

// ErrForgot says that a member's files have lost something. Raft is safe only if a voter never forgets, so the member
// must take a new id.
var ErrForgot = errors.New("this member may have forgotten what it promised")

// files is all that a member stores of one log.
type files struct {
	store       *store
	checkpoints checkpoints
	applier     *applier
}

// openFiles restores machine to the last state that was stored.
func openFiles(options Options, machine StateMachine) (f files, err error) {
	f.store = newStore(options, machine)
	f.checkpoints = checkpoints{raft.NewInmemSnapshotStore(), f.store}
	if f.applier, err = newApplier(options, machine); err != nil {
		return f, err
	}
	f.applier.overtake = func(applied uint64) error { return f.store.overtake(applied, f.checkpoints.newest()) }
	if options.Dir == "" {
		return f, nil
	}
	if options.Stage == Unstarted {
		if err := cmp.Or(os.RemoveAll(f.store.path), os.RemoveAll(filepath.Join(options.Dir, "snapshots"))); err != nil {
			return f, err
		}
	}
	f.checkpoints.SnapshotStore, err = raft.NewFileSnapshotStoreWithLogger(options.Dir, keptCheckpoints, raftLogger(options.Logger))
	return f, err
}

// load reads the log and its checkpoint, and returns the entries that are whole. Its error says what is not.
func (f files) load(stage Stage) ([]*raft.Log, error) {
	entries, sealed, err := f.store.load(stage == Unsealed)
	if err != nil {
		err = fmt.Errorf("%s: %w", f.store.path, err)
	}
	var last uint64
	if newest := f.checkpoints.newest(); newest != nil {
		if !sealed && stage == Unsealed {
			f.store.votes.Checkpoints = []uint64{checksum(newest)}
		}
		last, err = newest.Index, cmp.Or(err, f.loadCheckpoint(newest))
	}
	if len(entries) > 0 {
		if entries[0].Index > last+1 {
			err = cmp.Or(err, fmt.Errorf("its log lacks the records before %d", entries[0].Index))
		}
		last = max(last, entries[len(entries)-1].Index)
	}
	if applied := f.applier.position().Index; last < applied {
		err = cmp.Or(err, fmt.Errorf("its log ends at record %d, and it has applied %d", last, applied))
	}
	return entries, err
}

func (f files) loadCheckpoint(meta *raft.SnapshotMeta) error {
	_, state, err := f.checkpoints.SnapshotStore.Open(meta.ID)
	if err == nil {
		defer state.Close()
		var sealed []byte
		if sealed, err = io.ReadAll(state); err == nil {
			err = f.applier.load(sealed)
		}
	}
	if err == nil && !f.checkpoints.intact(meta) {
		err = datadir.ErrDamaged
	}
	if err != nil {
		return fmt.Errorf("its checkpoint %s: %w", meta.ID, err)
	}
	return nil
}

// asForgotten marks a failure to load as ErrForgot, unless the files may be whole.
func asForgotten(err error) error {
	if errors.Is(err, datadir.ErrNewer) || errors.Is(err, fs.ErrPermission) || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrForgot, err)
}

// Salvage gives machine all that can be read of a closed log: its state, and then its further records, committed or not.
// It returns when the state was last stored.
func Salvage(options Options, machine StateMachine) (stored time.Time, _ error) {
	options.Stage = max(options.Stage, Unsealed)
	f, err := openFiles(options, machine)
	if err != nil {
		return stored, err
	}
	entries, err := f.load(options.Stage)
	if err != nil && !errors.Is(asForgotten(err), ErrForgot) {
		return stored, err
	}
	for _, entry := range entries {
		if entry.Type == raft.LogCommand && entry.Index > f.applier.position().Index {
			if _, err := machine.Apply(entry.Data); err != nil {
				return stored, err
			}
		}
	}
	for _, path := range []string{f.applier.path, f.applier.path + tailSuffix} {
		if info, err := os.Stat(path); err == nil {
			stored = info.ModTime()
		}
	}
	return stored, nil
}
