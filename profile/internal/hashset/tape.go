package hashset

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"fmt"
	"io"
)

// Sizes of a tape's buffer, in bytes. Each is a whole number of entries.
const (
	freeTapeBytes = 1 << 12 // allowed when the budget is spent
	maxTapeBytes  = 1 << 20
)

// Tape is bytes that are written once and read again in order. What memory does not hold goes to the space's file.
// It may hold cells, so that part is encrypted with a key that is never stored.
type Tape struct {
	space  *Space
	key    cipher.Block
	cipher cipher.Stream
	buffer []byte
	pieces []run
	err    error
}

// NewTape returns an empty tape that lives in space.
func NewTape(space *Space) Tape { return Tape{space: space} }

// Append adds bytes. A failure to spill is kept for Read.
func (t *Tape) Append(data []byte) {
	for len(data) > cap(t.buffer)-len(t.buffer) {
		fits := cap(t.buffer) - len(t.buffer)
		t.buffer, data = append(t.buffer, data[:fits]...), data[fits:]
		t.makeRoom()
	}
	t.buffer = append(t.buffer, data...)
}

func (t *Tape) makeRoom() {
	size := max(4*cap(t.buffer), freeTapeBytes/16)
	if size <= freeTapeBytes || size <= maxTapeBytes && t.space.TakeSurplus(size-cap(t.buffer)) {
		t.buffer = append(make([]byte, 0, size), t.buffer...)
		return
	}
	if t.key == nil {
		t.key, t.err = aes.NewCipher([]byte(rand.Text()[:24]))
		t.cipher = t.keystream()
	}
	if t.err == nil {
		t.cipher.XORKeyStream(t.buffer, t.buffer)
		piece := t.space.reserve(int64(len(t.buffer) / entryBytes))
		t.err = t.space.extendBytes(&piece, t.buffer)
		t.pieces = append(t.pieces, piece)
	}
	t.buffer = t.buffer[:0]
}

func (t *Tape) keystream() cipher.Stream { return cipher.NewCTR(t.key, make([]byte, aes.BlockSize)) }

// Read returns all that was added.
func (t *Tape) Read() (*bufio.Reader, error) {
	if t.err != nil {
		return nil, fmt.Errorf("keep cells: %w", t.err)
	}
	var parts []io.Reader
	for _, piece := range t.pieces {
		parts = append(parts, io.NewSectionReader(t.space.file, piece.start*entryBytes, piece.count*entryBytes))
	}
	all := io.Reader(bytes.NewReader(t.buffer))
	if parts != nil {
		all = io.MultiReader(cipher.StreamReader{S: t.keystream(), R: io.MultiReader(parts...)}, all)
	}
	return bufio.NewReaderSize(all, min(len(t.buffer)+len(t.pieces)*freeTapeBytes, 1<<16)), nil
}
