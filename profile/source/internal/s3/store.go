package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"aurum/profile/source/files"
)

// store is a files.Store over a prefix, or over one object.
type store struct {
	address
	client      *minio.Core
	credentials *credentials.Credentials
	transport   *http.Transport
	single      atomic.Bool // at the last listing
}

// List takes the key for a folder if anything lies under it, and else for an object.
func (s *store) List(ctx context.Context, wanted func(name string) bool) (files.Contents, error) {
	contents, objects, listErr := s.listFolder(ctx, wanted)
	// The right to read one object does not bring the right to list.
	if mayBeObject := s.key != s.prefix() && objects == 0 && (listErr == nil || errors.Is(listErr, errDenied)); !mayBeObject {
		if listErr == nil {
			s.single.Store(false)
		}
		return contents, listErr
	}
	entry, err := s.stat(ctx, path.Base(s.key), s.key)
	switch {
	case err == nil:
		s.single.Store(true)
		return files.Contents{Entries: []files.Entry{entry}, Single: true}, nil
	case listErr != nil:
		err = listErr
	case errors.Is(err, errNoObject):
		err = fmt.Errorf("the bucket %q has no object or folder %q; check the URL, in which letter case counts", s.bucket, s.key)
	}
	return files.Contents{}, err
}

func (s *store) prefix() string {
	if s.key == "" || strings.HasSuffix(s.key, "/") {
		return s.key
	}
	return s.key + "/"
}

func (s *store) listFolder(ctx context.Context, wanted func(name string) bool) (contents files.Contents, objects int, err error) {
	paging, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(RequestTimeout, cancel)
	defer stalled.Stop()
	contents.Folder = path.Base(s.bucket + "/" + s.key)
	prefix := s.prefix()
	for object := range s.client.ListObjectsIter(paging, s.bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			return files.Contents{}, 0, s.explain(ctx, object.Err)
		}
		stalled.Reset(RequestTimeout)
		if objects++; objects > MaxObjects {
			return files.Contents{}, 0, fmt.Errorf("more than %d objects lie under the prefix; give longer prefixes, as several sources", MaxObjects)
		}
		switch name := strings.TrimPrefix(object.Key, prefix); {
		case name == "" || strings.HasSuffix(name, "/") || files.Hidden(name):
		case wanted(name):
			contents.Entries = append(contents.Entries, entryOf(name, object))
		default:
			contents.AddOther(name)
		}
	}
	if err := paging.Err(); err != nil { // the iterator may end without a word
		return files.Contents{}, 0, s.explain(ctx, err)
	}
	return contents, objects, nil
}

func entryOf(name string, object minio.ObjectInfo) files.Entry {
	return files.Entry{Name: name, Size: object.Size, Version: strings.Trim(object.ETag, `"`)}
}

func (s *store) keyOf(name string) string {
	if s.single.Load() {
		return s.key
	}
	return s.prefix() + name
}

func (s *store) Stat(ctx context.Context, name string) (files.Entry, error) {
	return s.stat(ctx, name, s.keyOf(name))
}

func (s *store) stat(ctx context.Context, name, key string) (files.Entry, error) {
	request, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	object, err := s.client.StatObject(request, s.bucket, key, minio.StatObjectOptions{})
	if err != nil {
		return files.Entry{}, s.explain(ctx, err)
	}
	return entryOf(name, object), nil
}

func (s *store) Open(ctx context.Context, name string) (*files.File, error) {
	key := s.keyOf(name)
	entry, err := s.stat(ctx, name, key)
	if err != nil {
		return nil, err
	}
	fetch := func(into []byte, offset int64) error { return s.fetch(ctx, key, entry, into, offset) }
	return &files.File{Entry: entry, Reader: newReader(entry.Size, fetch)}, nil
}

func (s *store) Close() error {
	s.transport.CloseIdleConnections()
	return nil
}
