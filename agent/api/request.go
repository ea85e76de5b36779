package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"

	"aurum/agent/wire"
)

// readBody decodes a body that is exactly one object with known fields, sent to a URL without parameters.
func readBody(x *exchange, into any) error {
	r, limit := x.request, x.route.maxBodyBytes
	if _, err := readParams(r, nil); err != nil {
		return err
	}
	if kind, _, err := mime.ParseMediaType(r.Header.Get("Content-Type")); err != nil || kind != "application/json" {
		return refuse(wire.CodeContentType, "the body must be sent as Content-Type: application/json")
	}
	decoder := json.NewDecoder(http.MaxBytesReader(x.ResponseWriter, r.Body, limit))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more follows the first value")
		}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(wire.CodeTooLarge, "the body is over the limit of %d MiB", limit>>20)
	}
	return refuse(wire.CodeBadRequest, "the body is not the expected JSON object: %v", err)
}

// readJSON, respond and queryRoute serve the one handler that still decodes its own request.
func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	return readBody(&exchange{ResponseWriter: w, request: r, route: &route{maxBodyBytes: MaxRequestBytes}}, into)
}

func (s *server) respond(w http.ResponseWriter, r *http.Request, build func(Snapshot) (any, error)) error {
	use := func(_ context.Context, snapshot Snapshot, _ params) (any, error) { return build(snapshot) }
	return fromSnapshot(s.snapshots, use).serve(r.Context(), params{}, &exchange{ResponseWriter: w})
}

func queryRoute(snapshots Snapshots, r route) route {
	r.serve = func(ctx context.Context, x *exchange) error {
		return (&server{snapshots: snapshots}).query(x.ResponseWriter, x.request.WithContext(ctx))
	}
	return r
}
