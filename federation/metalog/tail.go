package metalog

import (
	"encoding/binary"
	"errors"
	"os"

	"aurum/config/datadir"
)

// A large state is not written again for every record. The records are appended to a tail, which is replayed over it.
const (
	tailSuffix = ".tail"
	// A state of tailFromBytes or more has a tail, of at most 1/tailShare of its size.
	tailFromBytes = 256 << 10
	tailShare     = 4
	lengthBytes   = 4
)

// appendFrame adds a record that took the state from one index to another.
func appendFrame(frames []byte, from, to uint64, record []byte) []byte {
	indexes := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, from), to)
	sealed := datadir.Seal(stateFormat, append(indexes, record...))
	return append(binary.LittleEndian.AppendUint32(frames, uint32(len(sealed))), sealed...)
}

// replayTail applies the records that follow the loaded state, up to the first that a crash left unfinished.
func (a *applier) replayTail() {
	frames, _ := os.ReadFile(a.path + tailSuffix) // the log itself rebuilds what cannot be read
	for len(frames) >= lengthBytes {
		length := uint64(binary.LittleEndian.Uint32(frames))
		if frames = frames[lengthBytes:]; length > uint64(len(frames)) {
			return
		}
		payload, _, err := datadir.Unseal(frames[:length], stateFormat)
		if err != nil || len(payload) < 2*indexBytes {
			return
		}
		if frames = frames[length:]; binary.LittleEndian.Uint64(payload) != a.index {
			continue
		}
		if _, a.halted = a.machine.Apply(payload[2*indexBytes:]); a.halted != nil {
			return
		}
		a.index = binary.LittleEndian.Uint64(payload[indexBytes:])
	}
}

// extendTail stores frames, and reports false if the whole state must be written instead.
func (a *applier) extendTail(frames []byte) bool {
	if len(frames) == 0 || len(frames) > a.tailRoom {
		return false
	}
	file, err := os.OpenFile(a.path+tailSuffix, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return false
	}
	a.tailRoom -= len(frames)
	_, err = file.Write(frames)
	return errors.Join(err, file.Sync(), file.Close()) == nil
}

// storeWhole writes the state, and then empties its tail.
func (a *applier) storeWhole() error {
	a.tailRoom = 0
	sealed, err := a.seal()
	if err != nil {
		return err
	}
	if err := datadir.WriteFile(a.path, sealed); err != nil {
		return err
	}
	if len(sealed) < tailFromBytes {
		_ = os.Remove(a.path + tailSuffix) // one that stays is behind the state, so it is not replayed
		return nil
	}
	if err := datadir.WriteFile(a.path+tailSuffix, nil); err != nil {
		return err
	}
	a.tailRoom = len(sealed) / tailShare
	return nil
}
