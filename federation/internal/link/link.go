// Package link opens and accepts the streams between members: mutual TLS, then a header, then the verdict on it.
package link

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/federation/peer"
)

const (
	// Protocol is the version of everything that members send. It opens each stream, in both directions.
	Protocol = 2

	maxNoteBytes = 256 << 10 // a header, a verdict or a greeting
)

// Kind says what a stream is for.
type Kind uint8

// The kinds of stream.
const (
	Hello Kind = iota + 1
	Ping       // ends with its verdict
	Gossip
	Raft
	Call
)

// Party is one end of a stream.
type Party struct {
	Federation, Site, Node string
	// Instance is random for each start of a member.
	Instance string
	Started  int64
	Address  string
}

// Header opens a stream. To holds as much as the sender knows of whom it wants.
type Header struct {
	Kind          Kind
	Compatibility string
	From, To      Party
}

// Endpoint is a member's end of all its streams.
type Endpoint struct {
	// Protocol is the version that this end speaks.
	Protocol uint16
	tls      *tls.Config
	dial     func(ctx context.Context, address string) (net.Conn, error)
	tap      func([]byte)
}

// New returns an endpoint. If tap is not nil, it sees what is written to any stream.
func New(secret string, dial func(context.Context, string) (net.Conn, error), tap func([]byte)) (*Endpoint, error) {
	config, err := mutualTLS(secret)
	return &Endpoint{Protocol: Protocol, tls: config, dial: dial, tap: tap}, err
}

// Dial opens a stream within ctx. The stream is closed when lifetime ends.
func (e *Endpoint) Dial(ctx, lifetime context.Context, address string, header Header) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(lifetime, cancel)()
	raw, err := e.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	conn := e.newStream(lifetime, raw, tls.Client(raw, e.tls))
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	var refusal string
	if err = e.writeOpening(conn, header); err == nil {
		err = e.readOpening(conn, &refusal)
	}
	if !stop() {
		err = ctx.Err()
	}
	if err == nil && refusal != "" {
		err = errors.New(refusal)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (e *Endpoint) writeOpening(w io.Writer, note any) error {
	encoded, err := msgpack.Marshal(note)
	if err != nil {
		return err
	}
	return peer.WriteFrames(w, append(binary.BigEndian.AppendUint16(nil, e.Protocol), encoded...))
}

// ProtocolError says that the other end speaks another version.
type ProtocolError struct{ Theirs, Ours uint16 }

func (e ProtocolError) Error() string {
	return fmt.Sprintf("it speaks protocol version %d and this agent speaks %d: run the same release on all sites", e.Theirs, e.Ours)
}

func (e *Endpoint) readOpening(r io.Reader, note any) error {
	frame, err := peer.ReadFrame(r, maxNoteBytes)
	if err != nil {
		return err
	}
	if len(frame) < 2 {
		return errors.New("it sent no protocol version")
	}
	if theirs := binary.BigEndian.Uint16(frame); theirs != e.Protocol {
		return ProtocolError{theirs, e.Protocol}
	}
	return peer.Decode(frame[2:], note)
}

// Send writes one small value.
func Send(w io.Writer, note any) error {
	encoded, err := msgpack.Marshal(note)
	if err != nil {
		return err
	}
	return peer.WriteFrames(w, encoded)
}

// Receive reads what Send wrote.
func Receive(r io.Reader, note any) error {
	encoded, err := peer.ReadFrame(r, maxNoteBytes)
	if err != nil {
		return err
	}
	return peer.Decode(encoded, note)
}

type stream struct {
	net.Conn
	raw     net.Conn
	tap     func([]byte)
	release func() bool
}

func (e *Endpoint) newStream(lifetime context.Context, raw net.Conn, secured *tls.Conn) *stream {
	return &stream{Conn: secured, raw: raw, tap: e.tap, release: context.AfterFunc(lifetime, func() { _ = raw.Close() })}
}

func (s *stream) Write(data []byte) (int, error) {
	if s.tap != nil {
		s.tap(data)
	}
	return s.Conn.Write(data)
}

// Close skips TLS's goodbye, which waits for seconds on a stalled peer. Every message shows by itself if it is whole.
func (s *stream) Close() error {
	s.release()
	return s.raw.Close()
}
