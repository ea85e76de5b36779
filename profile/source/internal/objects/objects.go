// Package objects makes a store of files of the objects under a prefix of a bucket, whoever serves it.
package objects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"aurum/profile/source/files"
)

// Limits on talking to the server.
const (
	RequestTimeout = 2 * time.Minute // for one page of a listing or one range of an object, with its retries
	MaxAttempts    = 4
	MaxObjects     = 5_000_000 // under one source's prefix
)

// What a Bucket's errors are explained as.
var (
	ErrDenied   = errors.New("access is denied")
	ErrNoObject = errors.New("there is no such object")
	ErrNoRanges = errors.New("the server does not serve ranges of an object; check that the endpoint is the store itself and not a proxy")
)

// Bucket is one service's protocol. It retries requests. Its entries are named by their whole keys.
type Bucket interface {
	// List visits the objects under a prefix until visit fails.
	List(ctx context.Context, prefix string, visit func(files.Entry) error) error
	Stat(ctx context.Context, key string) (files.Entry, error)
	// OpenRange fails with files.ErrChanged unless the object is still at the version.
	OpenRange(ctx context.Context, key, version string, offset, length int64) (io.ReadCloser, error)
	// Explain words a refusal by the server or a lack of credentials, without a secret. It is nil for any other error.
	Explain(err error) error
	Close() error
}

// Store is a files.Store over a prefix, or over one object.
type Store struct {
	Bucket
	// Name is the bucket's, and Key the prefix or the object's.
	Name, Key string
	Endpoint  *url.URL
	single    atomic.Bool // at the last listing
}

// List takes the key for a folder if anything lies under it, and else for an object.
func (s *Store) List(ctx context.Context, wanted func(name string) bool) (files.Contents, error) {
	contents, objects, listErr := s.listFolder(ctx, wanted)
	// The right to read one object does not bring the right to list.
	if mayBeObject := s.Key != s.prefix() && objects == 0 && (listErr == nil || errors.Is(listErr, ErrDenied)); !mayBeObject {
		if listErr == nil {
			s.single.Store(false)
		}
		return contents, listErr
	}
	entry, err := s.stat(ctx, path.Base(s.Key), s.Key)
	switch {
	case err == nil:
		s.single.Store(true)
		return files.Contents{Entries: []files.Entry{entry}, Single: true}, nil
	case listErr != nil:
		err = listErr
	case errors.Is(err, ErrNoObject):
		err = fmt.Errorf("the bucket %q has no object or folder %q; check the URL, in which letter case counts", s.Name, s.Key)
	}
	return files.Contents{}, err
}

func (s *Store) prefix() string {
	if s.Key == "" || strings.HasSuffix(s.Key, "/") {
		return s.Key
	}
	return s.Key + "/"
}

var errMany = fmt.Errorf("more than %d objects lie under the prefix; give longer prefixes, as several sources", MaxObjects)

func (s *Store) listFolder(ctx context.Context, wanted func(name string) bool) (contents files.Contents, objects int, err error) {
	paging, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(RequestTimeout, cancel)
	defer stalled.Stop()
	contents.Folder = path.Base(s.Name + "/" + s.Key)
	prefix := s.prefix()
	err = s.Bucket.List(paging, prefix, func(entry files.Entry) error {
		stalled.Reset(RequestTimeout)
		if objects++; objects > MaxObjects {
			return errMany
		}
		switch entry.Name = strings.TrimPrefix(entry.Name, prefix); {
		case entry.Name == "" || strings.HasSuffix(entry.Name, "/") || files.Hidden(entry.Name):
		case wanted(entry.Name):
			contents.Entries = append(contents.Entries, entry)
		default:
			contents.AddOther(entry.Name)
		}
		return nil
	})
	if err != nil {
		return files.Contents{}, 0, s.explain(ctx, err)
	}
	return contents, objects, nil
}

func (s *Store) keyOf(name string) string {
	if s.single.Load() {
		return s.Key
	}
	return s.prefix() + name
}

// Stat implements files.Store.
func (s *Store) Stat(ctx context.Context, name string) (files.Entry, error) {
	return s.stat(ctx, name, s.keyOf(name))
}

func (s *Store) stat(ctx context.Context, name, key string) (files.Entry, error) {
	request, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	entry, err := s.Bucket.Stat(request, key)
	if entry.Name = name; err != nil {
		return files.Entry{}, s.explain(ctx, err)
	}
	return entry, nil
}

// Open implements files.Store.
func (s *Store) Open(ctx context.Context, name string) (*files.File, error) {
	key := s.keyOf(name)
	entry, err := s.stat(ctx, name, key)
	if err != nil {
		return nil, err
	}
	fetch := func(into []byte, offset int64) error { return s.fetch(ctx, key, entry.Version, into, offset) }
	return &files.File{Entry: entry, Reader: newReader(entry.Size, fetch)}, nil
}

// fetch fills a buffer from one version of an object. A body that breaks off is resumed.
func (s *Store) fetch(ctx context.Context, key, version string, into []byte, offset int64) error {
	request, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		body, err := s.OpenRange(request, key, version, offset, int64(len(into)))
		if err != nil {
			return s.explain(ctx, err)
		}
		n, err := io.ReadFull(body, into)
		_ = body.Close() // only read
		switch {
		case err == nil:
			return nil
		case request.Err() != nil:
			return s.explain(ctx, request.Err())
		case attempt == MaxAttempts: // not wrapped, so that no format takes it for the file's end
			return fmt.Errorf("the connection to %s broke off %d times; check the network", s.Endpoint, attempt)
		}
		into, offset = into[n:], offset+int64(n)
	}
}

// Ranged passes on the body of an answer, if its Content-Range starts at the offset that was asked for.
func Ranged(body io.ReadCloser, contentRange string, offset int64) (io.ReadCloser, error) {
	if offset > 0 && !strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", offset)) {
		_ = body.Close() // only read
		return nil, ErrNoRanges
	}
	return body, nil
}

// explain says what went wrong and how to mend it. The context is the caller's, not the request's.
func (s *Store) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, errMany) || errors.Is(err, ErrNoRanges) || errors.Is(err, files.ErrChanged) {
		return err
	}
	if explained := s.Explain(err); explained != nil {
		return explained
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return fmt.Errorf("%s did not answer in time; check the endpoint and the network", s.Endpoint)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok { // its address may hold a signature
		err = failure.Err
	}
	// Not wrapped: a connection's EOF must not pass for the end of a file.
	return fmt.Errorf("cannot read from %s: %s; check the endpoint, and whether it is http or https", s.Endpoint, err.Error())
}
