package peer

import (
	"context"
	"errors"
	"fmt"
	"net"
)

// maxIdleStreams is how many streams to one member are kept for later calls. Calls at once are not limited.
const maxIdleStreams = 16

// Client calls one member.
type Client struct {
	dial func(context.Context) (net.Conn, error)
	idle chan net.Conn
}

// NewClient returns a client that keeps the streams that it dials. Whoever provides them closes them in the end.
func NewClient(dial func(context.Context) (net.Conn, error)) *Client {
	return &Client{dial: dial, idle: make(chan net.Conn, maxIdleStreams)}
}

// Call sends an encoded request. If a kept stream fails, the request is sent once more on a new one, so a handler may
// see it twice.
func (c *Client) Call(ctx context.Context, method string, request []byte) ([]byte, error) {
	if len(request) > MaxMessageBytes {
		return nil, tooLarge(int64(len(request)), MaxMessageBytes)
	}
	if ctx.Err() != nil {
		return nil, unreachable(ctx, nil)
	}
	select {
	case conn := <-c.idle:
		response, err := c.exchange(ctx, conn, method, request)
		if !errors.Is(err, ErrUnreachable) || ctx.Err() != nil {
			return response, err
		}
	default:
	}
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	return c.exchange(ctx, conn, method, request)
}

func (c *Client) exchange(ctx context.Context, conn net.Conn, method string, request []byte) ([]byte, error) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	var response message
	err := WriteFrames(conn, []byte(method), request)
	if err == nil {
		response, err = readMessage(conn)
	}
	if open := stop(); open && err == nil {
		c.keep(conn)
	} else {
		_ = conn.Close()
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		return nil, refusal
	}
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	if len(response.head) == 0 {
		return response.body, nil
	}
	var failure Error
	if err := Decode(response.head, &failure); err != nil {
		return nil, &Error{CodeBadMessage, err.Error()}
	}
	return nil, &failure
}

func (c *Client) keep(conn net.Conn) {
	select {
	case c.idle <- conn:
	default:
		_ = conn.Close()
	}
}

func unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		cause = ctx.Err()
	}
	return fmt.Errorf("%w: %w", ErrUnreachable, cause)
}
