package metalog

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"

	"aurum/config/datadir"
)

const (
	storeFile        = "raft.db"
	storeLockTimeout = 5 * time.Second
)

// store is raft's log and votes. Raft reads them from memory, where they were checked once, so a byte that changes on
// the disk is never handed on. Every change is written through to the file.
type store struct {
	*raft.InmemStore
	path    string // empty in memory
	fault   func() error
	discard func(record []byte) error

	mu    sync.Mutex
	votes votes
	bolt  *raftboltdb.BoltStore
	// failure refuses every write, until mend has written the whole file again.
	failure error
	closed  bool
	// overtaken is the index of a leader's checkpoint. A log that ends before it is left out of the file.
	overtaken uint64
}

// votes is what raft must not forget besides its log.
type votes struct {
	Numbers map[string]uint64 `msgpack:"Numbers"`
	Values  map[string][]byte `msgpack:"Values"`
	// Checkpoints holds the checksums of the newest checkpoints' descriptions, which raft stores without one.
	Checkpoints []uint64 `msgpack:"Checkpoints"`
}

var errNotWritten = errors.New("the log is not written yet")

func newStore(options Options, machine StateMachine) *store {
	s := &store{InmemStore: raft.NewInmemStore(), fault: options.fault, discard: machine.Discard}
	s.votes = votes{Numbers: map[string]uint64{}, Values: map[string][]byte{}}
	if options.Dir != "" {
		s.path, s.failure = filepath.Join(options.Dir, storeFile), errNotWritten
	}
	return s
}

func openBolt(path string, readOnly bool) (*raftboltdb.BoltStore, error) {
	return raftboltdb.New(raftboltdb.Options{Path: path, BoltOptions: &bbolt.Options{Timeout: storeLockTimeout, ReadOnly: readOnly}})
}

// write changes the file, and then the memory.
func (s *store) write(onDisk, inMemory func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return raft.ErrRaftShutdown
	}
	if s.path != "" && s.failure == nil {
		if s.failure = s.fault(); s.failure == nil {
			s.failure = onDisk()
		}
	}
	if s.failure != nil {
		return s.failure
	}
	return inMemory()
}

func (s *store) StoreLog(entry *raft.Log) error { return s.StoreLogs([]*raft.Log{entry}) }

func (s *store) StoreLogs(entries []*raft.Log) error {
	return s.write(func() error { return s.bolt.StoreLogs(sealEntries(entries)) }, func() error { return s.InmemStore.StoreLogs(entries) })
}

// DeleteRange either compacts the log, or cuts off an end that a new leader does not have.
func (s *store) DeleteRange(from, to uint64) error {
	if last, _ := s.LastIndex(); to < last {
		_ = s.InmemStore.DeleteRange(from, to) // it never fails
		return s.rewrite()                     // since a database keeps deleted bytes in its free pages
	}
	if err := s.discardFrom(from); err != nil {
		return err
	}
	return s.write(func() error { return s.bolt.DeleteRange(from, to) }, func() error { return s.InmemStore.DeleteRange(from, to) })
}

func (s *store) discardFrom(index uint64) error {
	for _, entry := range s.entries() {
		if entry.Index >= index && entry.Type == raft.LogCommand {
			if err := s.discard(entry.Data); err != nil {
				return err
			}
		}
	}
	return nil
}

// overtake drops a log that ends before a leader's checkpoint. Raft would keep its last records, which the leader may
// have compacted to be rid of, and would never apply them, though the checkpoint may lack some.
func (s *store) overtake(applied uint64, checkpoint *raft.SnapshotMeta) error {
	if last, _ := s.LastIndex(); checkpoint == nil || last == 0 || last >= checkpoint.Index {
		return nil
	}
	if err := s.discardFrom(applied + 1); err != nil {
		return err
	}
	s.mu.Lock()
	s.overtaken = checkpoint.Index
	s.mu.Unlock()
	_ = s.rewrite() // mend tries again
	return nil
}

// entries lists the log back to its start, or to the gap that a checkpoint from the leader left in it.
func (s *store) entries() (all []*raft.Log) {
	for index, _ := s.LastIndex(); ; index-- {
		entry := new(raft.Log)
		if s.GetLog(index, entry) != nil {
			slices.Reverse(all)
			return all
		}
		all = append(all, entry)
	}
}

// changeVotes keeps the change in memory even if it fails. Nothing is acknowledged until mend has stored it.
func (s *store) changeVotes(change func(*votes)) error {
	s.mu.Lock()
	change(&s.votes)
	s.mu.Unlock()
	return s.write(func() error { return s.votes.save(s.bolt) }, func() error { return nil })
}

func (s *store) Set(key, value []byte) error {
	return s.changeVotes(func(v *votes) { v.Values[string(key)] = value })
}

func (s *store) SetUint64(key []byte, value uint64) error {
	err := s.changeVotes(func(v *votes) { v.Numbers[string(key)] = value })
	if string(key) == termKey {
		return nil // raft would panic, and a term binds only once the member votes or appends in it
	}
	return err
}

func (s *store) Get(key []byte) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.votes.Values[string(key)], nil
}

func (s *store) GetUint64(key []byte) (uint64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.votes.Numbers[string(key)], nil
}

func (s *store) failed() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

func (s *store) mend() error {
	if s.failed() == nil {
		return nil
	}
	return s.rewrite()
}

// rewrite replaces the file by what is in memory.
func (s *store) rewrite() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.path == "" || s.closed {
		return nil
	}
	fresh := filepath.Join(filepath.Dir(s.path), datadir.TempPrefix+storeFile)
	err := cmp.Or(s.fault(), os.RemoveAll(fresh))
	if err == nil {
		err = s.writeAll(fresh)
	}
	if err == nil {
		_ = s.closeFile() // the file is about to be replaced
		err = datadir.Rename(fresh, s.path)
	}
	if err == nil {
		s.bolt, err = openBolt(s.path, false)
	}
	if s.failure = nil; err != nil {
		_ = os.Remove(fresh) // it would only take up room
		s.failure = datadir.WriteError(s.path, err)
	}
	return s.failure
}

func (s *store) writeAll(path string) error {
	bolt, err := openBolt(path, false)
	if err != nil {
		return err
	}
	entries := s.entries()
	if len(entries) > 0 && entries[len(entries)-1].Index < s.overtaken {
		entries = nil
	}
	return errors.Join(cmp.Or(bolt.StoreLogs(sealEntries(entries)), s.votes.save(bolt)), bolt.Close())
}

func (s *store) closeFile() (err error) {
	if s.bolt != nil {
		err, s.bolt = s.bolt.Close(), nil
	}
	return err
}

func (s *store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return s.closeFile()
}
