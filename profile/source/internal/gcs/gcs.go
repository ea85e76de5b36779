// Package gcs reads a bucket of Google Cloud Storage.
//
// It makes its three requests to the JSON API itself. Google's client, also through gocloud.dev, would add 29 MB to each program.
package gcs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"aurum/profile/source/files"
	"aurum/profile/source/internal/objects"
)

const (
	googleEndpoint = "https://storage.googleapis.com"
	readScope      = "https://www.googleapis.com/auth/devstorage.read_only"
	tokenTimeout   = 15 * time.Second
	firstPause     = 200 * time.Millisecond
	// maxPageBytes is far more than a listing's page of 1,000 objects takes.
	maxPageBytes = 32 << 20
)

var (
	bucketName = regexp.MustCompile(`^[a-z\d][a-z\d._-]{2,221}$`)

	errIdentity = errors.New("no Google credentials were found, or they were refused; set GOOGLE_APPLICATION_CREDENTIALS, or add ?anonymous=true for a public bucket")
)

// bucket implements objects.Bucket.
type bucket struct {
	name      string
	endpoint  *url.URL
	anonymous bool
	client    *http.Client

	mu     sync.Mutex
	tokens oauth2.TokenSource // nil until credentials are found
}

// Open returns the store at gs://bucket/prefix. It does no I/O.
func Open(rawURL string) (*objects.Store, error) {
	at, err := objects.ParseAddress(rawURL, "gs://bucket/prefix")
	if err != nil {
		return nil, err
	}
	if at.User != nil || !bucketName.MatchString(at.Host) {
		return nil, errors.New("the URL must start with gs:// and a bucket's name, and takes no credentials; set GOOGLE_APPLICATION_CREDENTIALS")
	}
	b := &bucket{name: at.Host, anonymous: at.Anonymous, client: &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}}
	if b.endpoint, err = objects.ParseEndpoint(cmp.Or(at.Options.Get("endpoint"), googleEndpoint), false); err != nil {
		return nil, err
	}
	return &objects.Store{Bucket: b, Name: b.name, Key: at.Key, Endpoint: b.endpoint}, nil
}

// authorize keeps what a provider says out of errors.
func (b *bucket) authorize(ctx context.Context, request *http.Request) error {
	if b.anonymous {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tokens == nil {
		lasting := context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, &http.Client{Timeout: tokenTimeout})
		tokens, err := google.DefaultTokenSource(lasting, readScope)
		if err != nil {
			return errIdentity
		}
		b.tokens = tokens
	}
	token, err := b.tokens.Token()
	if err != nil {
		b.tokens = nil // the file may hold new ones by the next try
		return errIdentity
	}
	token.SetAuthHeader(request)
	return nil
}

// refusal is the status of an answer.
type refusal int

func (r refusal) Error() string { return fmt.Sprint(int(r), " ", http.StatusText(int(r))) }

// get asks about the bucket's objects, or about one.
func (b *bucket) get(ctx context.Context, key string, query url.Values, header http.Header) (*http.Response, error) {
	address := strings.TrimSuffix(b.endpoint.String(), "/")
	if query.Has("alt") {
		address += "/download"
	}
	address += strings.TrimSuffix("/storage/v1/b/"+b.name+"/o/"+url.PathEscape(key), "/") + "?" + query.Encode()
	for attempt := 1; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		request.Header = header.Clone()
		if err := b.authorize(ctx, request); err != nil {
			return nil, err
		}
		answer, err := b.client.Do(request)
		if err == nil {
			if answer.StatusCode < http.StatusMultipleChoices {
				return answer, nil
			}
			_ = answer.Body.Close() // only read
			if err = refusal(answer.StatusCode); answer.StatusCode < http.StatusInternalServerError && answer.StatusCode != http.StatusTooManyRequests {
				return nil, err
			}
		}
		if attempt == objects.MaxAttempts {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(firstPause << (attempt - 1)):
		}
	}
}

var errNoJSON = errors.New("its answer is not that of Cloud Storage")

func (b *bucket) decode(ctx context.Context, key string, query url.Values, into any) error {
	answer, err := b.get(ctx, key, query, http.Header{})
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if json.NewDecoder(io.LimitReader(answer.Body, maxPageBytes)).Decode(into) != nil {
		return cmp.Or(ctx.Err(), errNoJSON)
	}
	return nil
}

type object struct {
	Name             string
	Size, Generation json.Number
}

func (o object) entry() files.Entry {
	size, _ := o.Size.Int64() // a folder has none
	return files.Entry{Name: o.Name, Size: size, Version: o.Generation.String()}
}

var errNoBucket = errors.New("no such bucket")

func (b *bucket) List(ctx context.Context, prefix string, visit func(files.Entry) error) error {
	for query := (url.Values{"prefix": {prefix}, "fields": {"nextPageToken,items(name,size,generation)"}}); ; {
		var page struct {
			Items         []object
			NextPageToken string
		}
		if err := b.decode(ctx, "", query, &page); errors.Is(err, refusal(http.StatusNotFound)) {
			return errNoBucket
		} else if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := visit(item.entry()); err != nil {
				return err
			}
		}
		if query.Set("pageToken", page.NextPageToken); page.NextPageToken == "" {
			return nil
		}
	}
}

func (b *bucket) Stat(ctx context.Context, key string) (files.Entry, error) {
	var found object
	err := b.decode(ctx, key, url.Values{}, &found)
	return found.entry(), err
}

func (b *bucket) OpenRange(ctx context.Context, key, version string, offset, length int64) (io.ReadCloser, error) {
	// Accepting gzip gets the bytes as they are stored. The server would otherwise unpack them, and ignore the range.
	header := http.Header{"Range": {fmt.Sprintf("bytes=%d-%d", offset, offset+length-1)}, "Accept-Encoding": {"gzip"}}
	answer, err := b.get(ctx, key, url.Values{"alt": {"media"}, "ifGenerationMatch": {version}}, header) //nolint:bodyclose // the caller's
	if err != nil {
		return nil, err
	}
	return objects.Ranged(answer.Body, answer.Header.Get("Content-Range"), offset)
}

func (b *bucket) Explain(err error) error {
	status, answered := errors.AsType[refusal](err)
	switch {
	case errors.Is(err, errIdentity):
		return errIdentity
	case errors.Is(err, errNoBucket):
		return fmt.Errorf("%s has no bucket %q; check its name", b.endpoint, b.name)
	case !answered:
		return nil
	case status == http.StatusNotFound:
		return objects.ErrNoObject
	case status == http.StatusPreconditionFailed:
		return files.ErrChanged
	case status == http.StatusForbidden || status == http.StatusUnauthorized:
		return fmt.Errorf("%w; check the credentials, and grant them the role Storage Object Viewer", objects.ErrDenied)
	}
	return fmt.Errorf("%s answered %w; check that it is a Cloud Storage endpoint and in good health", b.endpoint, status)
}

func (b *bucket) Close() error {
	b.client.CloseIdleConnections()
	return nil
}
