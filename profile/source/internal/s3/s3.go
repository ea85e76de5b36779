// Package s3 reads the files under a prefix of a bucket, on Amazon S3 or a server that speaks its protocol.
package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/files"
)

// Limits on talking to the server.
const (
	RequestTimeout = 2 * time.Minute // for one page of a listing or one range of an object, with its retries
	MaxAttempts    = 4
	MaxObjects     = 5_000_000 // under one source's prefix
)

const amazonEndpoint = "https://s3.amazonaws.com"

// Open returns the source at s3://bucket/prefix. It does no I/O.
func Open(cfg config.Source, formats ...files.Format) (source.Source, error) {
	store, err := newStore(cfg.URL)
	if err != nil {
		return nil, err
	}
	return files.New(store, formats...), nil
}

// address is what a URL and the environment say together.
type address struct {
	bucket, key, region string
	endpoint            *url.URL
	anonymous           bool
}

func newStore(rawURL string) (*store, error) {
	at, err := parseAddress(rawURL)
	if err != nil {
		return nil, err
	}
	secure := at.endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, fmt.Errorf("set up TLS: %w", err)
	}
	options := &minio.Options{Secure: secure, Region: at.region, Transport: transport, MaxRetries: MaxAttempts}
	if options.Creds = credentials.New(&chain{region: at.region}); at.anonymous {
		options.Creds = credentials.NewStatic("", "", "", credentials.SignatureAnonymous)
	}
	client, err := minio.NewCore(at.endpoint.Host, options)
	if err != nil {
		return nil, errEndpoint
	}
	return &store{address: at, client: client, credentials: options.Creds, transport: transport}, nil
}

var errEndpoint = errors.New("the S3 endpoint must be http://host:port or https://host:port, without a user or a path")

// parseAddress quotes nothing of the URL in its errors, since a secret may have been put anywhere in it.
func parseAddress(rawURL string) (address, error) {
	parsed, err := url.Parse(rawURL)
	if err != nil || strings.Contains(rawURL, "#") {
		return address{}, errors.New("the URL is malformed: expected s3://bucket/prefix, with %, # and ? in the prefix percent-encoded")
	}
	if parsed.User != nil {
		return address{}, errors.New("an s3:// URL takes no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE")
	}
	if s3utils.CheckValidBucketName(parsed.Host) != nil || parsed.Port() != "" {
		return address{}, errors.New("the URL must start with s3:// and a bucket's name; a server goes in ?endpoint=https://host:port")
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	for name := range query {
		if name != "endpoint" && name != "region" && name != "anonymous" {
			err = errors.ErrUnsupported
		}
	}
	if err != nil {
		return address{}, errors.New("the parameters of an s3:// URL are endpoint, region and anonymous, joined by &")
	}
	at := address{
		bucket: parsed.Host,
		key:    strings.TrimPrefix(parsed.Path, "/"),
		region: cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
	if query.Has("anonymous") {
		if at.anonymous, err = strconv.ParseBool(cmp.Or(query.Get("anonymous"), "true")); err != nil {
			return address{}, errors.New("anonymous must be true or false")
		}
	}
	if query.Has("endpoint") && query.Get("endpoint") == "" { // probably an unset variable, and Amazon is not what was meant
		return address{}, errEndpoint
	}
	at.endpoint, err = parseEndpoint(cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), amazonEndpoint))
	return at, err
}

func parseEndpoint(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" ||
		endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" || endpoint.RawQuery != "" {
		return nil, errEndpoint
	}
	return endpoint, nil
}
