package inprocess

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func get(t *testing.T, transport *Transport) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/", nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestClosingTheBodyStopsAnEndlessHandler(t *testing.T) {
	var cause error
	transport := &Transport{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, "more")
		}
		cause = r.Context().Err()
	})}
	response := get(t, transport)
	if start, err := io.ReadAll(io.LimitReader(response.Body, 6)); err != nil || string(start) != "moremo" {
		t.Errorf("read %q: %v", start, err)
	}
	_ = response.Body.Close()
	if transport.Wait(); cause == nil {
		t.Error("the handler's context did not end")
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	response := get(t, &Transport{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("oops") })})
	defer func() { _ = response.Body.Close() }()
	if _, err := io.ReadAll(response.Body); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}
