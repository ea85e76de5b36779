package client

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"aurum/agent/wire"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := New(strings.TrimPrefix(server.URL, "http://"), Options{Token: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func saying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func TestACutStreamIsAnError(t *testing.T) {
	whole := wire.StreamOpening + "\n{\"kind\":\"name\"},\n{\"kind\":\"name\"}\n" + wire.StreamClosing + `"complete":true}`
	var body string
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) { saying(body)(w, r) })
	for size := range len(whole) + 1 {
		body = whole[:size]
		if _, err := c.CopyEdges(t.Context(), EdgeFilter{}, io.Discard); (err == nil) != (body == whole) {
			t.Errorf("%q: %v", body, err)
		}
	}
}

func TestWaitOutlastsAnAgentThatIsDown(t *testing.T) {
	down := make(chan struct{}, 3)
	c := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case down <- struct{}{}:
			panic(http.ErrAbortHandler)
		default:
			saying(`{"ready":true,"site":"`+r.Header.Get("Authorization")+`"}`)(w, r)
		}
	})
	if _, err := c.Wait(t.Context(), WaitOptions{}); !errors.Is(err, ErrUnreachable) {
		t.Errorf("without retries: %v", err)
	}
	if status, err := c.Wait(t.Context(), WaitOptions{RetryUnreachable: true}); err != nil || status.Site != "Bearer sesame" {
		t.Errorf("with retries: %v, %v", status, err)
	}
}

func TestWaitEndsOnFailure(t *testing.T) {
	_, err := clientOf(t, saying(`{"failure":"the disk is full"}`)).Wait(t.Context(), WaitOptions{})
	if err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherServerIsNoticed(t *testing.T) {
	if _, err := clientOf(t, http.NotFound).Tables(t.Context()); err == nil || !strings.Contains(err.Error(), "not as an Aurum agent") {
		t.Errorf("got %v", err)
	}
}

func TestABadAddressIsNotRepeated(t *testing.T) {
	if _, err := New("postgres://me:hunter2@localhost/db", Options{}); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestATokenNeedsTLSOffLoopback(t *testing.T) {
	for address, allowed := range map[string]bool{
		"": true, "localhost:1": true, "http://[::1]:1": true, "https://hq.example": true,
		"hq.example:7420": false, "http://192.0.2.1": false, "http://127.0.0.1.hq.example": false,
	} {
		if _, err := New(address, Options{Token: "sesame"}); (err == nil) != allowed { // New does not connect
			t.Errorf("%q: got %v", address, err)
		}
	}
}
