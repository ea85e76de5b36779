package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"

	"aurum/agent/wire"
)

// readJSON decodes a body that is exactly one object with known fields, sent to a URL without parameters.
func readJSON(ctx context.Context, x *exchange, into any) error {
	r, limit := x.request, x.route.maxBodyBytes
	if _, err := readParams(r, nil); err != nil {
		return err
	}
	if kind, _, err := mime.ParseMediaType(r.Header.Get("Content-Type")); err != nil || kind != "application/json" {
		return refuse(wire.CodeContentType, "the body must be sent as Content-Type: application/json")
	}
	body := &meteredBody{Reader: http.MaxBytesReader(x.ResponseWriter, r.Body, limit), ctx: ctx, x: x}
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errors.New("more follows the first value")
		}
	}
	if body.refusal != nil {
		return body.refusal
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(wire.CodeBadRequest, "the body did not arrive in time")
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(wire.CodeTooLarge, "the body is over the limit of %s", sizeText(limit))
	}
	return refuse(wire.CodeBadRequest, "the body is not the expected JSON object: %v", err)
}

// sizeText words a route's limit.
func sizeText(bytes int64) string {
	if bytes < 1<<20 {
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}

// meteredBody claims memory as a body arrives, whatever length it declared.
type meteredBody struct {
	io.Reader
	ctx     context.Context
	x       *exchange
	read    int64
	refusal error
}

func (b *meteredBody) Read(into []byte) (int, error) {
	if !b.x.claim.heavy && b.read*bodyFactor > lightBytes {
		if b.refusal = expect(b.ctx, b.read*bodyFactor); b.refusal != nil {
			return 0, b.refusal
		}
		expectBody(b.x.ResponseWriter, b.x.request) // the wait was not the caller's fault
	}
	n, err := b.Reader.Read(into)
	b.read += int64(n)
	return n, err
}
