package federation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/raft"
	"github.com/vmihailenco/msgpack/v5"

	"aurum/federation/internal/link"
	"aurum/federation/peer"
)

func echo(_ context.Context, caller Identity, text string) (string, error) {
	switch text {
	case "coded":
		return "", fmt.Errorf("wrapped: %w", &peer.Error{Code: "busy", Message: "later"})
	case "plain":
		return "", errors.New("no")
	case "panic":
		panic("a cell's value")
	}
	return caller.Federation + "/" + caller.Site + ": " + text, nil
}

func TestCallsAndTheirErrors(t *testing.T) {
	a, b := pair(t)
	Handle(a.Node, "echo", echo)
	deep := msgpack.RawMessage(append(bytes.Repeat([]byte{0x91}, peer.MaxDepth+1), 0))
	for _, caller := range []*site{a, b} {
		for _, each := range []struct {
			method  string
			request any
			code    string
		}{
			{"echo", "coded", "busy"}, {"echo", "plain", peer.CodeFailed}, {"echo", "panic", peer.CodeInternal},
			{"other", "", peer.CodeUnknownMethod}, {"echo", deep, peer.CodeBadMessage}, {"echo", []int{1}, peer.CodeBadMessage},
		} {
			_, err := Call[string](t.Context(), caller.Node, "node-a", each.method, each.request)
			if got, ok := errors.AsType[*peer.Error](err); !ok || got.Code != each.code || strings.Contains(got.Message, "cell") {
				t.Errorf("want %s, got %#v", each.code, err)
			}
		}
		text := strings.Repeat("long", 1<<18)
		got, err := Call[string](t.Context(), caller.Node, "node-a", "echo", text)
		if err != nil || got != "F/"+caller.options.Self.Site+": "+text {
			t.Errorf("got %.20q, %v", got, err)
		}
	}
	if _, err := Call[string](t.Context(), b.Node, "nobody", "echo", ""); !errors.Is(err, peer.ErrUnreachable) {
		t.Error(err)
	}
}

func TestRunningCallsEnd(t *testing.T) {
	for name, interrupt := range map[string]func(cancel func(), callee *site){
		"cancelled":     func(cancel func(), _ *site) { cancel() },
		"declared dead": func(_ func(), callee *site) { callee.leave() }, // its streams stay open
		"crashed":       func(_ func(), callee *site) { callee.crash() },
	} {
		t.Run(name, func(t *testing.T) {
			a, b := pair(t)
			began, ended, result := make(chan bool, 2), make(chan bool, 2), make(chan error, 1)
			Handle(a.Node, "wait", func(ctx context.Context, _ Identity, _ struct{}) (bool, error) {
				began <- true
				<-ctx.Done()
				ended <- true
				return false, ctx.Err()
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() { _, err := Call[bool](ctx, b.Node, "node-a", "wait", struct{}{}); result <- err }()
			eventually(t, "the handler begins", func() bool { return len(began) > 0 })
			interrupt(cancel, a)
			eventually(t, "both ends stop", func() bool { return len(ended) > 0 && len(result) > 0 })
			if err := <-result; !errors.Is(err, peer.ErrUnreachable) || errors.Is(err, context.Canceled) != (name == "cancelled") {
				t.Error(err)
			}
		})
	}
}

func TestRaftReachesOnlyTheNodeThatItNames(t *testing.T) {
	a, b := pair(t)
	go func() {
		rpc := <-a.RaftTransport().Consumer()
		rpc.Respond(&raft.AppendEntriesResponse{Term: rpc.Command.(*raft.AppendEntriesRequest).Term + 1}, nil)
	}()
	if got := a.RaftTransport().LocalAddr(); got != "node-a" {
		t.Errorf("raft address %q", got)
	}
	var response raft.AppendEntriesResponse
	if err := b.RaftTransport().AppendEntries("node-a", "node-a", &raft.AppendEntriesRequest{Term: 6}, &response); err != nil || response.Term != 7 {
		t.Errorf("term %d, %v", response.Term, err)
	}
	right := a.partyOf(a.roster.own())
	wrong := right
	wrong.Node = "node-c"
	if _, err := b.dial(t.Context(), t.Context(), link.Raft, wrong); err == nil {
		t.Error("accepted another node's stream")
	}
	if _, err := listen(t, settings(t, "c", "G")).dial(t.Context(), t.Context(), link.Raft, right); err == nil {
		t.Error("accepted another federation's stream")
	}
}

func TestIdleConnectionsKeepNobodyOut(t *testing.T) {
	options := settings(t, "a", "F")
	options.Tick = time.Hour // so that only the cap closes them
	a := start(t, options)
	var idle []net.Conn
	for range link.MaxPending + 1 {
		conn, err := net.Dial("tcp", a.Address())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		idle = append(idle, conn)
	}
	_ = idle[0].SetDeadline(time.Now().Add(patience))
	var timeout net.Error
	if _, err := idle[0].Read(make([]byte, 1)); errors.As(err, &timeout) && timeout.Timeout() {
		t.Error("the oldest connection was kept")
	}
	options = settings(t, "b", "", a.Address())
	options.Tick = time.Hour
	allSee(t, "a b", start(t, options))
}

func TestTapSeesPlainText(t *testing.T) {
	var mu sync.Mutex
	var sent []byte
	options := settings(t, "a", "F")
	options.Tap = func(data []byte) { mu.Lock(); defer mu.Unlock(); sent = append(sent, data...) }
	a := listen(t, options)
	a.Announce([]byte("first announcement"))
	a.Start()
	b := start(t, settings(t, "b", "", a.Address()))
	allSee(t, "a b", a, b)
	Handle(b.Node, "echo", echo)
	if _, err := Call[string](t.Context(), a.Node, "node-b", "echo", "a request"); err != nil {
		t.Fatal(err)
	}
	// SeqNo is a field of gossip's packets, and UserStateLen of its streams.
	for _, want := range []string{"a request", "first announcement", "SeqNo", "UserStateLen"} {
		eventually(t, "the tap sees "+want, func() bool { mu.Lock(); defer mu.Unlock(); return bytes.Contains(sent, []byte(want)) })
	}
}

func TestHashKeyFollowsTheSecret(t *testing.T) {
	key := HashKey("one")
	if len(key) != 32 || !bytes.Equal(key, HashKey("one")) || bytes.Equal(key, HashKey("two")) {
		t.Errorf("key %x", key)
	}
}
