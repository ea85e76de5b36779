package federation

import (
	"context"
	"fmt"
	"net"
	"runtime"
	"runtime/debug"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/federation/internal/link"
	"aurum/federation/peer"
)

type handler func(ctx context.Context, caller Identity, request []byte) ([]byte, error)

// Handle answers a method. The handler's ctx ends when the caller gives up or the node closes. A request can arrive
// twice, if its stream broke.
func Handle[Req, Resp any](n *Node, method string, handle func(ctx context.Context, caller Identity, req Req) (Resp, error)) {
	n.handlers.Store(method, handler(func(ctx context.Context, caller Identity, encoded []byte) ([]byte, error) {
		var request Req
		if err := peer.Decode(encoded, &request); err != nil {
			return nil, &peer.Error{Code: peer.CodeBadMessage, Message: fmt.Sprintf("the request for %s: %v", method, err)}
		}
		response, err := handle(ctx, caller, request)
		if err != nil {
			return nil, err
		}
		return msgpack.Marshal(response)
	}))
}

// Call runs a method on the member with a node id, which may be this one. If no answer comes, the error wraps
// peer.ErrUnreachable, and also ctx's error if that was why. What the member reports is a *peer.Error.
func Call[Resp any](ctx context.Context, n *Node, node, method string, req any) (Resp, error) {
	var response, none Resp
	encoded, err := msgpack.Marshal(req)
	if err != nil {
		return none, fmt.Errorf("the request for %s: %w", method, err)
	}
	if encoded, err = n.call(ctx, node, method, encoded); err != nil {
		return none, err
	}
	if err := peer.Decode(encoded, &response); err != nil {
		return none, &peer.Error{Code: peer.CodeBadMessage, Message: fmt.Sprintf("the response to %s: %v", method, err)}
	}
	return response, nil
}

func (n *Node) call(ctx context.Context, node, method string, request []byte) ([]byte, error) {
	if contact := n.roster.current.Load().contacts[node]; contact != nil {
		return contact.calls.Call(ctx, method, request)
	}
	if node != n.options.Self.Node {
		return nil, fmt.Errorf("%w: %w", peer.ErrUnreachable, errNotAlive)
	}
	response, err := n.dispatch(ctx, identityOf(n.partyOf(n.roster.own())), method, request)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%w: %w", peer.ErrUnreachable, ctx.Err())
	}
	return nil, peer.AsError(err)
}

func (n *Node) serveCalls(conn net.Conn, from link.Party) {
	caller := identityOf(from)
	peer.Serve(n.ctx, conn, func(ctx context.Context, method string, request []byte) ([]byte, error) {
		return n.dispatch(ctx, caller, method, request)
	})
}

func (n *Node) dispatch(ctx context.Context, caller Identity, method string, request []byte) (response []byte, err error) {
	handle, ok := n.handlers.Load(method)
	if !ok {
		return nil, &peer.Error{Code: peer.CodeUnknownMethod, Message: fmt.Sprintf("the member has no method %q", method)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			if _, fromRuntime := cause.(runtime.Error); !fromRuntime {
				cause = fmt.Sprintf("a %T", cause) // it may hold a site's data
			}
			n.options.Logger.Error("a peer call panicked", "method", method, "cause", cause, "stack", string(debug.Stack()))
			response, err = nil, &peer.Error{Code: peer.CodeInternal, Message: "the member failed in " + method + "; its log says where"}
		}
	}()
	return handle.(handler)(ctx, caller, request)
}
