// Package link opens and accepts the streams between members: mutual TLS, the proofs of the two sites' keys, a
// header, and the verdict on it.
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
	// Key is not sent. It is the one that the party has proved, or must prove.
	Key PublicKey `msgpack:"-"`
}

// Header opens a stream. To holds as much as the sender knows of whom it wants.
type Header struct {
	Kind          Kind
	Compatibility string
	From, To      Party
}

// keyNote names the sender's key. The acceptor proves its own at once, so the dialler knows to whom its header goes.
type keyNote struct {
	Key   PublicKey
	Proof []byte
}

type headerNote struct {
	Header Header
	Proof  []byte
}

// RefusalError is the other end's verdict on a header, in its words.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }

// Endpoint is a member's end of all its streams.
type Endpoint struct {
	// Protocol is the version that this end speaks.
	Protocol uint16
	key      SiteKey
	tls      *tls.Config
	dial     func(ctx context.Context, address string) (net.Conn, error)
	tap      func([]byte)
}

// New returns an endpoint. If tap is not nil, it sees what is written to any stream.
func New(secret string, key SiteKey, dial func(context.Context, string) (net.Conn, error), tap func([]byte)) (*Endpoint, error) {
	config, err := mutualTLS(secret)
	return &Endpoint{Protocol: Protocol, key: key, tls: config, dial: dial, tap: tap}, err
}

// Dial opens a stream within ctx. The stream is closed when lifetime ends. Once the other end has proved its key,
// headerFor says what to tell it, or why it is not the one wanted.
func (e *Endpoint) Dial(ctx, lifetime context.Context, address string, headerFor func(PublicKey) (Header, error)) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(lifetime, cancel)()
	raw, err := e.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	conn := e.newStream(lifetime, raw, tls.Client(raw, e.tls))
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = e.introduce(conn, headerFor)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (e *Endpoint) introduce(conn *stream, headerFor func(PublicKey) (Header, error)) error {
	if err := e.writeOpening(conn, keyNote{Key: e.key.Public()}); err != nil {
		return err
	}
	var theirs keyNote
	if err := e.readOpening(conn, &theirs); err != nil {
		return err
	}
	proofs, err := e.key.proofsOn(conn.Conn, theirs.Key, asDialler, asAcceptor)
	if err != nil {
		return err
	}
	if err := proofs.check(theirs.Proof); err != nil {
		return err
	}
	header, err := headerFor(theirs.Key)
	if err != nil {
		return err
	}
	if err := Send(conn, headerNote{header, proofs.give()}); err != nil {
		return err
	}
	var refusal RefusalError
	if err := Receive(conn, &refusal); err != nil || refusal == "" {
		return err
	}
	return refusal
}

// receiveHeader is the acceptor's side of introduce, up to the verdict.
func (e *Endpoint) receiveHeader(conn *stream) (Header, error) {
	var theirs keyNote
	if err := e.readOpening(conn, &theirs); err != nil {
		if errors.As(err, new(ProtocolError)) {
			_ = e.writeOpening(conn, "another protocol version") // tells the sender ours
		}
		return Header{}, err
	}
	proofs, err := e.key.proofsOn(conn.Conn, theirs.Key, asAcceptor, asDialler)
	if err != nil {
		return Header{}, err
	}
	if err := e.writeOpening(conn, keyNote{e.key.Public(), proofs.give()}); err != nil {
		return Header{}, err
	}
	var note headerNote
	if err := Receive(conn, &note); err != nil {
		return Header{}, err
	}
	note.Header.From.Key = theirs.Key
	return note.Header, proofs.check(note.Proof)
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
	*tls.Conn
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
