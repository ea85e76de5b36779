package record

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"

	"aurum/config/datadir"
	"aurum/query/knowledge"
)

// Machine is the log's state machine. State may be called at any time.
type Machine struct {
	// Keep, if set, is given the entries that the log loses, and the knowledge that it has without them.
	Keep func(lost []knowledge.Entry, remaining knowledge.Base) error

	state atomic.Pointer[State]
}

// State returns the state after the last record applied.
func (m *Machine) State() *State {
	if state := m.state.Load(); state != nil {
		return state
	}
	return &State{}
}

// Encode returns a record as the log carries it.
func Encode(r Record) ([]byte, error) {
	r.Format = Format
	return msgpack.Marshal(r)
}

// Decode reads a record. It fails with datadir.ErrNewer if the record holds anything that this release does not know.
func Decode(encoded []byte) (r Record, _ error) {
	decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields(true)
	err := decoder.Decode(&r)
	// The format is a record's first field, so it is known even if a later one is not.
	if r.Format > Format || r.Format == Format && err != nil {
		return r, fmt.Errorf("a record of the log was %w: upgrade this site", datadir.ErrNewer)
	}
	return r, err
}

// Apply applies an encoded record. Its outcome is empty, or the reason for a refusal.
func (m *Machine) Apply(encoded []byte) ([]byte, error) {
	r, err := Decode(encoded)
	if errors.Is(err, datadir.ErrNewer) {
		return nil, err
	} else if err != nil {
		return []byte("a record is malformed"), nil
	}
	next, refusal := m.State().Apply(r)
	if r.Withdraw != nil {
		// The site stored them before it withdrew them. This serves a data folder that was since put back.
		_ = m.keep(m.State().Knowledge.Entries, next.Knowledge)
	}
	m.state.Store(next)
	if refusal != nil {
		return []byte(refusal.Error()), nil
	}
	return nil, nil
}

func (m *Machine) keep(entries []knowledge.Entry, remaining knowledge.Base) error {
	if lost := remaining.Lacking(entries); len(lost) > 0 && m.Keep != nil {
		return m.Keep(lost, remaining)
	}
	return nil
}

// Discard keeps what people wrote in a record that is cut off the log.
func (m *Machine) Discard(encoded []byte) error {
	switch r, _ := Decode(encoded); {
	case r.Entry != nil:
		return m.keep([]knowledge.Entry{*r.Entry}, m.State().Knowledge)
	case r.Merge != nil:
		return m.keep(r.Merge.Entries, m.State().Knowledge)
	}
	return nil
}

// Digest is equal for equal states.
func (m *Machine) Digest() uint64 {
	s := m.State()
	// Printed, an empty list is the same whether or not it is nil.
	return xxh3.HashSeed(fmt.Append(nil, s.Sites, s.Removed, s.LastEpoch, s.Building, s.Committed, s.Damaged), s.Knowledge.Digest())
}

// Save encodes the state.
func (m *Machine) Save() ([]byte, error) {
	encoded, err := msgpack.Marshal(m.State())
	return datadir.Seal(Format, encoded), err
}

// Restore replaces the state by a saved one.
func (m *Machine) Restore(saved []byte) error {
	encoded, _, err := datadir.Unseal(saved, Format)
	if err != nil {
		return err
	}
	var state State
	if err := msgpack.Unmarshal(encoded, &state); err != nil {
		return err
	}
	state.Knowledge = state.Knowledge.Indexed()
	if err := m.keep(m.State().Knowledge.Entries, state.Knowledge); err != nil {
		return err
	}
	m.state.Store(&state)
	return nil
}
