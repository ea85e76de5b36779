// Package peer carries calls between members, over streams that are already authenticated.
//
// A request is two frames, the method and the body. A response is two as well, the error (empty if none) and the body.
// A stream carries one call at a time, so closing it cancels exactly that call.
package peer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxHeadBytes   = 64 << 10 // a method's name, or an error
	firstReadBytes = 64 << 10 // what is allocated on a frame's word alone
	lengthBytes    = 4
)

// ErrUnreachable is wrapped by every failure to get an answer from a member. The call may still have run there.
var ErrUnreachable = errors.New("the member cannot be reached")

// The codes of errors that do not come from a handler's own *Error.
const (
	CodeFailed        = "failed"
	CodeInternal      = "internal"
	CodeBadMessage    = "bad_message"
	CodeTooLarge      = "too_large"
	CodeUnknownMethod = "unknown_method"
)

// Error is a failure that the called member reported, or a message that could not be carried.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

func tooLarge(size, limit int64) *Error {
	return &Error{CodeTooLarge, fmt.Sprintf("a message of %d bytes is over the limit of %d", size, limit)}
}

// WriteFrames sends each part behind its length. Small parts share one write.
func WriteFrames(w io.Writer, parts ...[]byte) error {
	var pending []byte
	for _, part := range parts {
		pending = binary.BigEndian.AppendUint32(pending, uint32(len(part)))
		if len(part) <= firstReadBytes {
			pending = append(pending, part...)
			continue
		}
		for _, piece := range [][]byte{pending, part} {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		pending = nil
	}
	if len(pending) == 0 {
		return nil
	}
	_, err := w.Write(pending)
	return err
}

// ReadFrame reads one part. Its memory grows with what arrives, not with what is declared.
func ReadFrame(r io.Reader, limit int) ([]byte, error) {
	var length [lengthBytes]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(length[:]))
	if size > int64(limit) {
		return nil, tooLarge(size, int64(limit))
	}
	var part []byte
	for len(part) < int(size) {
		have := len(part)
		more := min(int(size)-have, max(3*have, firstReadBytes))
		part = slices.Grow(part, more)[:have+more]
		if _, err := io.ReadFull(r, part[have:]); err != nil {
			return nil, err
		}
	}
	return part, nil
}

type message struct{ head, body []byte }

func readMessage(r io.Reader) (m message, err error) {
	if m.head, err = ReadFrame(r, maxHeadBytes); err == nil {
		m.body, err = ReadFrame(r, MaxMessageBytes)
	}
	return m, err
}
