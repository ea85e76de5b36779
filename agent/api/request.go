package api

import (
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"

	"aurum/agent/wire"
)

// readJSON decodes a body that is exactly one object with known fields, sent to a URL without parameters.
func readJSON(x *exchange, into any) error {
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
