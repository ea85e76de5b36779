// Package s3 reads a bucket on Amazon S3, or on a server that speaks its protocol.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"aurum/profile/source/files"
	"aurum/profile/source/internal/objects"
)

const amazonEndpoint = "https://s3.amazonaws.com"

// bucket implements objects.Bucket.
type bucket struct {
	name        string
	endpoint    *url.URL
	anonymous   bool
	client      *minio.Core
	credentials *credentials.Credentials
	transport   *http.Transport
}

// Open returns the store at s3://bucket/prefix. It does no I/O.
func Open(rawURL string) (*objects.Store, error) {
	at, err := objects.ParseAddress(rawURL, "s3://bucket/prefix", "region")
	switch {
	case at.URL != nil && at.User != nil:
		return nil, errors.New("an s3:// URL takes no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE")
	case err != nil:
		return nil, err
	case s3utils.CheckValidBucketName(at.Host) != nil || at.Port() != "":
		return nil, errors.New("the URL must start with s3:// and a bucket's name; a server goes in ?endpoint=https://host:port")
	}
	b := &bucket{name: at.Host, anonymous: at.Anonymous}
	b.endpoint, err = objects.ParseEndpoint(cmp.Or(at.Options.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), amazonEndpoint), false)
	if err != nil {
		return nil, err
	}
	secure, region := b.endpoint.Scheme == "https", cmp.Or(at.Options.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	if b.transport, err = minio.DefaultTransport(secure); err != nil {
		return nil, fmt.Errorf("set up TLS: %w", err)
	}
	if b.credentials = credentials.New(&chain{region: region}); at.Anonymous {
		b.credentials = credentials.NewStatic("", "", "", credentials.SignatureAnonymous)
	}
	b.client, err = minio.NewCore(b.endpoint.Host, &minio.Options{Secure: secure, Region: region, Transport: b.transport, MaxRetries: objects.MaxAttempts, Creds: b.credentials})
	if err != nil {
		return nil, objects.ErrEndpoint
	}
	return &objects.Store{Bucket: b, Name: b.name, Key: at.Key, Endpoint: b.endpoint}, nil
}

func (b *bucket) List(ctx context.Context, prefix string, visit func(files.Entry) error) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			return object.Err
		}
		if err := visit(entryOf(object)); err != nil {
			return err
		}
	}
	return ctx.Err() // the iterator may end without a word
}

func entryOf(object minio.ObjectInfo) files.Entry {
	return files.Entry{Name: object.Key, Size: object.Size, Version: strings.Trim(object.ETag, `"`)}
}

func (b *bucket) Stat(ctx context.Context, key string) (files.Entry, error) {
	object, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
	return entryOf(object), err
}

func (b *bucket) OpenRange(ctx context.Context, key, version string, offset, length int64) (io.ReadCloser, error) {
	var options minio.GetObjectOptions
	options.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	if version != "" {
		options.Set("If-Match", `"`+version+`"`)
	}
	body, object, header, err := b.client.GetObject(ctx, b.name, key, options)
	if err != nil {
		return nil, err
	}
	if entryOf(object).Version != version { // a server may ignore If-Match
		_ = body.Close() // only read
		return nil, files.ErrChanged
	}
	return objects.Ranged(body, header.Get("Content-Range"), offset)
}

func (b *bucket) Close() error {
	b.transport.CloseIdleConnections()
	return nil
}
