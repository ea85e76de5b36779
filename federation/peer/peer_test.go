package peer

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

func nested(depth int) []byte { return append(bytes.Repeat([]byte{0x91}, depth), 0) }

func samples(t testing.TB) (encoded [][]byte) {
	for _, value := range []any{
		nil, true, -1, 200, -200, 70000, int64(1) << 40, float32(1), 1.5, "", "short", strings.Repeat("x", 40), make([]byte, 300),
		make([]int, 20), map[string]any{"a": []any{1, map[string]int{}}}, time.Unix(1, 0), time.Unix(1, 1), time.Time{},
	} {
		data, err := msgpack.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		encoded = append(encoded, data)
	}
	return append(encoded, nested(MaxDepth))
}

func TestCheckAcceptsWholeValuesOnly(t *testing.T) {
	for _, data := range samples(t) {
		if err := Check(data); err != nil {
			t.Errorf("%x: %v", data, err)
		}
		for size := range data {
			if Check(data[:size]) == nil {
				t.Errorf("accepted %d bytes of %x", size, data)
			}
		}
	}
	for _, data := range [][]byte{
		nested(MaxDepth + 1), {0, 0}, {0xc1}, {0xd4, 1, 0},
		{0xdd, 0xff, 0xff, 0xff, 0xff}, {0xdf, 0x80, 0, 0, 0}, {0xc6, 0xff, 0xff, 0xff, 0xff}, {0xdb, 0x10, 0, 0, 0},
	} {
		if Check(data) == nil {
			t.Errorf("accepted %x", data)
		}
	}
}

// FuzzCheck compares with the library's own walk over a value.
func FuzzCheck(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if Check(data) != nil {
			return
		}
		rest := bytes.NewReader(data)
		if err := msgpack.NewDecoder(rest).Skip(); err != nil || rest.Len() > 0 {
			t.Fatalf("%v, with %d bytes left", err, rest.Len())
		}
		_ = Decode(data, new(any))
	})
}

func TestDeclaredSizeIsNotAllocated(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadFrame(bytes.NewReader(binary.BigEndian.AppendUint32(nil, MaxMessageBytes)), MaxMessageBytes)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("allocated %d bytes, %v", used, err)
	}
}

// served returns a client of an echo server, and the server's end of each stream that was dialled.
func served(t *testing.T) (*Client, *[]net.Conn) {
	var streams []net.Conn
	return NewClient(func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		streams = append(streams, far)
		t.Cleanup(func() { near.Close() })
		go Serve(t.Context(), far, func(_ context.Context, method string, request []byte) ([]byte, error) {
			if method == "huge" {
				return make([]byte, MaxMessageBytes+1), nil
			}
			return request, nil
		})
		return near, nil
	}), &streams
}

func TestStreamsAreKeptAndReplaced(t *testing.T) {
	client, streams := served(t)
	for call, want := range []int{1, 1, 2, 2} {
		if call == 2 {
			(*streams)[0].Close()
		}
		if got, err := client.Call(t.Context(), "echo", []byte("hi")); err != nil || string(got) != "hi" || len(*streams) != want {
			t.Fatalf("call %d: %q, %v, %d streams", call, got, err, len(*streams))
		}
	}
}

func TestOversizedMessagesAreRefused(t *testing.T) {
	client, _ := served(t)
	for method, request := range map[string][]byte{"echo": make([]byte, MaxMessageBytes+1), "huge": {0}} {
		_, err := client.Call(t.Context(), method, request)
		if got, ok := errors.AsType[*Error](err); !ok || got.Code != CodeTooLarge {
			t.Errorf("%s: %v", method, err)
		}
	}
	conn, _ := client.dial(t.Context())
	if _, err := conn.Write(binary.BigEndian.AppendUint32(make([]byte, lengthBytes), MaxMessageBytes+1)); err != nil {
		t.Fatal(err)
	}
	if response, err := readMessage(conn); err != nil || !bytes.Contains(response.head, []byte(CodeTooLarge)) {
		t.Errorf("the server answered %q, %v", response.head, err)
	}
}
