package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/minio/minio-go/v7"

	"aurum/profile/source/files"
)

var errNoRanges = errors.New("the server does not serve ranges of an object; check that the endpoint is S3 itself and not a proxy")

// fetch fills a buffer from one version of an object. The client retries requests; a body that breaks off is resumed here.
func (s *store) fetch(ctx context.Context, key string, entry files.Entry, into []byte, offset int64) error {
	request, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		body, err := s.openRange(ctx, request, key, entry, offset, int64(len(into)))
		if err != nil {
			return err
		}
		n, err := io.ReadFull(body, into)
		_ = body.Close() // only read
		switch {
		case err == nil:
			return nil
		case request.Err() != nil:
			return s.explain(ctx, request.Err())
		case attempt == MaxAttempts: // not wrapped, so that no format takes it for the file's end
			return fmt.Errorf("the connection to %s broke off %d times; check the network", s.endpoint, attempt)
		}
		into, offset = into[n:], offset+int64(n)
	}
}

func (s *store) openRange(ctx, request context.Context, key string, entry files.Entry, offset, length int64) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	options.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	if entry.Version != "" {
		options.Set("If-Match", `"`+entry.Version+`"`)
	}
	body, object, header, err := s.client.GetObject(request, s.bucket, key, options)
	switch {
	case err != nil:
		return nil, s.explain(ctx, err)
	case entryOf("", object).Version != entry.Version: // a server may ignore If-Match
		err = files.ErrChanged
	case offset > 0 && !strings.HasPrefix(header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset)):
		err = errNoRanges
	default:
		return body, nil
	}
	_ = body.Close() // only read
	return nil, err
}
