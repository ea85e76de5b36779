package objects

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Address is a source's URL. No error about it quotes any of it, since a secret may have been put anywhere.
type Address struct {
	*url.URL
	Key       string
	Options   url.Values
	Anonymous bool
}

// ErrEndpoint refuses a server's address.
var ErrEndpoint = errors.New("the endpoint must be http://host:port or https://host:port, without a user or a path")

// PlainWord is what may be repeated of a server's answer. Its message may quote the request's key and token.
var PlainWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,39}$`)

// ParseAddress reads a URL of a form such as s3://bucket/prefix. It takes endpoint, anonymous and some more parameters.
func ParseAddress(rawURL, form string, more ...string) (at Address, err error) {
	if at.URL, err = url.Parse(rawURL); err != nil || strings.Contains(rawURL, "#") {
		return at, fmt.Errorf("the URL is malformed: expected %s, with %%, # and ? in the prefix percent-encoded", form)
	}
	known := slices.Concat([]string{"endpoint"}, more)
	at.Options, err = url.ParseQuery(at.RawQuery)
	for name := range at.Options {
		if name != "anonymous" && !slices.Contains(known, name) {
			err = errors.ErrUnsupported
		}
	}
	if err != nil {
		return at, fmt.Errorf("the parameters of the URL are %s and anonymous, joined by &", strings.Join(known, ", "))
	}
	if at.Key = strings.TrimPrefix(at.Path, "/"); at.Options.Has("anonymous") {
		if at.Anonymous, err = strconv.ParseBool(cmp.Or(at.Options.Get("anonymous"), "true")); err != nil {
			return at, errors.New("anonymous must be true or false")
		}
	}
	if at.Options.Has("endpoint") && at.Options.Get("endpoint") == "" { // probably an unset variable, and the cloud is not what was meant
		return at, ErrEndpoint
	}
	return at, nil
}

// ParseEndpoint reads a server's address, which is HTTPS unless it says otherwise. Only an emulator's has a path.
func ParseEndpoint(text string, withPath bool) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	endpoint, err := url.Parse(text)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" ||
		endpoint.User != nil || !withPath && strings.Trim(endpoint.Path, "/") != "" || endpoint.RawQuery != "" {
		return nil, ErrEndpoint
	}
	return endpoint, nil
}
