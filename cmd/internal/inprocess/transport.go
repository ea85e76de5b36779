// Package inprocess carries HTTP requests to a handler in the same process, with no port.
package inprocess

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"sync"
)

// Transport is an http.RoundTripper whose responses stream straight from Handler.
type Transport struct {
	Handler http.Handler
	running sync.WaitGroup
}

// RoundTrip returns as soon as the handler begins its response. Closing the body cancels the handler.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	served := request.Clone(ctx)
	if served.Body == nil {
		served.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	w := &responseWriter{PipeWriter: writer, header: http.Header{}, begun: make(chan *http.Response, 1)}
	t.running.Go(func() {
		defer func() {
			// A panic must not end the process before it has removed its temporary files.
			var failure error
			if cause := recover(); cause != nil {
				failure = fmt.Errorf("the agent panicked: %v", cause)
			}
			stop()
			w.WriteHeader(http.StatusOK)
			writer.CloseWithError(failure)
			_ = served.Body.Close()
		}()
		t.Handler.ServeHTTP(w, served)
	})
	select {
	case response := <-w.begun:
		response.Request, response.Body = request, body{reader, cancel}
		return response, nil
	case <-request.Context().Done():
		cancel()
		return nil, request.Context().Err()
	}
}

// Wait returns once every handler has.
func (t *Transport) Wait() { t.running.Wait() }

type body struct {
	io.Reader
	cancel context.CancelFunc
}

func (b body) Close() error {
	b.cancel()
	return nil
}

type responseWriter struct {
	*io.PipeWriter
	header http.Header
	once   sync.Once
	begun  chan *http.Response
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(code int) {
	w.once.Do(func() {
		status := fmt.Sprintf("%d %s", code, http.StatusText(code))
		w.begun <- &http.Response{StatusCode: code, Status: status, Header: w.header.Clone(), ContentLength: -1}
	})
}

func (w *responseWriter) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(data)
}
