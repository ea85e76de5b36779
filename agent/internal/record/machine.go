package record

import (
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config/datadir"
)

// Machine is the log's state machine. State may be called at any time.
type Machine struct{ state atomic.Pointer[State] }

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

// Apply applies an encoded record. Its outcome is empty, or the reason for a refusal.
func (m *Machine) Apply(encoded []byte) []byte {
	var r Record
	if err := msgpack.Unmarshal(encoded, &r); err != nil {
		return []byte("a record is malformed")
	}
	next, err := m.State().Apply(r)
	if err != nil {
		return []byte(err.Error())
	}
	m.state.Store(next)
	return nil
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
	m.state.Store(&state)
	return nil
}
