package peer

import (
	"context"
	"errors"
	"net"

	"github.com/vmihailenco/msgpack/v5"
)

// Handler answers one encoded request.
type Handler func(ctx context.Context, method string, request []byte) ([]byte, error)

// Serve answers the calls on a stream until it ends, and closes it. The end of the stream cancels the running handler.
func Serve(ctx context.Context, conn net.Conn, handle Handler) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	requests := make(chan message)
	var readErr error
	go func() {
		defer close(requests)
		defer cancel()
		for {
			var request message
			if request, readErr = readMessage(conn); readErr != nil {
				return
			}
			select {
			case requests <- request:
			case <-ctx.Done():
				return
			}
		}
	}()
	for request := range requests {
		response, err := handle(ctx, string(request.head), request.body)
		if ctx.Err() != nil || respond(conn, response, err) != nil {
			return
		}
	}
	if refusal, ok := errors.AsType[*Error](readErr); ok {
		_ = respond(conn, nil, refusal) // a courtesy: the stream ends either way
	}
}

func respond(conn net.Conn, response []byte, failure error) error {
	if len(response) > MaxMessageBytes {
		failure = tooLarge(int64(len(response)), MaxMessageBytes)
	}
	if failure == nil {
		return WriteFrames(conn, nil, response)
	}
	head, err := msgpack.Marshal(AsError(failure))
	if err != nil {
		return err
	}
	return WriteFrames(conn, head, nil)
}

// AsError returns a handler's error as its caller will see it.
func AsError(failure error) *Error {
	text := failure.Error()
	reported := &Error{CodeFailed, text[:min(len(text), maxHeadBytes/2)]}
	if coded, ok := errors.AsType[*Error](failure); ok {
		reported.Code = coded.Code
	}
	return reported
}
