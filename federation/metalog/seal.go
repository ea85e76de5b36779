package metalog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
)

// sealFormat is the version of the sealed entries and votes in the file. Version 1 had no seals.
const sealFormat = 2

// The key of the sealed votes, and raft's own keys, under which version 1 stored them.
const (
	votesKey     = "votes"
	termKey      = "CurrentTerm"
	voteTermKey  = "LastVoteTerm"
	candidateKey = "LastVoteCand"
)

// entryHeader is sealed with the data, so that no entry can pass for another.
func entryHeader(entry *raft.Log) []byte {
	return append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, entry.Index), entry.Term), byte(entry.Type))
}

func sealEntries(entries []*raft.Log) (sealed []*raft.Log) {
	for _, entry := range entries {
		data := datadir.Seal(sealFormat, append(entryHeader(entry), entry.Data...))
		sealed = append(sealed, &raft.Log{Index: entry.Index, Term: entry.Term, Type: entry.Type, Data: data})
	}
	return sealed
}

func unsealEntry(entry *raft.Log) error {
	payload, _, err := datadir.Unseal(entry.Data, sealFormat)
	data, matches := bytes.CutPrefix(payload, entryHeader(entry))
	if err == nil && !matches {
		err = datadir.ErrDamaged
	}
	entry.Data, entry.Extensions = data, nil
	return err
}

func (v *votes) save(bolt *raftboltdb.BoltStore) error {
	encoded, err := msgpack.Marshal(v)
	if err != nil {
		return err
	}
	return bolt.Set([]byte(votesKey), datadir.Seal(sealFormat, encoded))
}

// load reads the votes, and reports whether the file has seals.
func (v *votes) load(bolt *raftboltdb.BoltStore, mayLackSeals bool) (sealed bool, _ error) {
	data, err := bolt.Get([]byte(votesKey))
	if errors.Is(err, raftboltdb.ErrKeyNotFound) && mayLackSeals {
		// A key is missing until the member first votes.
		v.Numbers[termKey], _ = bolt.GetUint64([]byte(termKey))
		v.Numbers[voteTermKey], _ = bolt.GetUint64([]byte(voteTermKey))
		v.Values[candidateKey], _ = bolt.Get([]byte(candidateKey))
		return false, nil
	}
	if data, _, err = datadir.Unseal(data, sealFormat); err != nil {
		return true, fmt.Errorf("its votes: %w", err)
	}
	return true, msgpack.Unmarshal(data, v)
}

// load reads the file into memory. It returns the entries that are whole, even if others are not.
func (s *store) load(mayLackSeals bool) (whole []*raft.Log, sealed bool, err error) {
	// The database trusts its own pages, so a damaged one shows as a panic, or as a fault in its mapped file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%w: its pages cannot be read", datadir.ErrDamaged)
		}
		slices.Reverse(whole)
		_ = s.InmemStore.StoreLogs(whole) // it never fails
	}()
	bolt, err := openBolt(s.path, true)
	if err != nil {
		return nil, false, err
	}
	defer bolt.Close()
	sealed, err = s.votes.load(bolt, mayLackSeals)
	last, _ := bolt.LastIndex()
	for index := last; index > 0; index-- {
		entry := new(raft.Log)
		fault := bolt.GetLog(index, entry)
		if errors.Is(fault, raft.ErrLogNotFound) && index < last {
			break
		}
		if fault == nil && sealed {
			fault = unsealEntry(entry)
		}
		if fault == nil && entry.Index == index {
			whole = append(whole, entry)
			continue
		}
		if err = fmt.Errorf("%w: record %d", datadir.ErrDamaged, index); errors.Is(fault, raft.ErrLogNotFound) {
			break
		}
	}
	return whole, sealed, err
}
