package api

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"aurum/agent/wire"
)

// parameters returns the URL's parameters. An unknown one is refused, lest a misspelt filter pass for no filter.
func parameters(r *http.Request, known ...string) (url.Values, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refuse(wire.CodeBadRequest, "the URL's parameters cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(known, name) {
			return nil, refuse(wire.CodeBadRequest, "%s has no parameter %q", r.URL.Path, name)
		}
	}
	return values, nil
}

// readJSON decodes a body that is exactly one object with known fields, sent to a URL without parameters.
func readJSON(w http.ResponseWriter, r *http.Request, into any) error {
	return readJSONUpTo(w, r, into, MaxRequestBytes)
}

func readJSONUpTo(w http.ResponseWriter, r *http.Request, into any, limit int64) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	if kind, _, err := mime.ParseMediaType(r.Header.Get("Content-Type")); err != nil || kind != "application/json" {
		return refuse(wire.CodeContentType, "the body must be sent as Content-Type: application/json")
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, limit))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			noteRequest(r, into)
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
