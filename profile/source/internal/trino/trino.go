// Package trino reads one catalog of a Trino cluster, and through it Hive, Iceberg and other databases.
package trino

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	_ "time/tzdata" // the driver looks up named zones, of which Windows and the container image have no files

	trinodriver "github.com/trinodb/trino-go-client/trino"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

const plainPort, securePort = "8080", "443"

// target is what a URL says.
type target struct {
	server          url.URL
	catalog, schema string // an empty schema is all of them
	authorities     string
	skipVerify      bool
}

// Open returns the catalog at trino://user@host:port/catalog, or one schema of it with /schema added. It does no I/O.
func Open(cfg config.Source) (source.Source, error) { return open(cfg, "") }

func open(cfg config.Source, user string) (source.Source, error) {
	at, err := parseTarget(cfg.URL)
	if err != nil {
		return nil, err
	}
	return relational.New(relational.Driver{
		Connect: func(context.Context) (relational.Session, error) { return connect(at, cfg, user) },
		Explain: explain,
	}, cfg.Limits), nil
}

func parseTarget(text string) (target, error) {
	address, err := relational.ParseURL(text, "tls", "tls_ca")
	if err != nil {
		return target{}, err
	}
	mode := address.Query().Get("tls")
	at := target{authorities: address.Query().Get("tls_ca"), skipVerify: mode == "skip-verify"}
	at.catalog, at.schema, _ = strings.Cut(strings.ToLower(strings.Trim(address.Path, "/")), "/")
	_, password := address.User.Password()
	switch {
	case address.Hostname() == "" || at.catalog == "":
		return target{}, relational.SafeError("the URL needs a host and a catalog, as in trino://user@host:8080/catalog or trino://user@host:8080/catalog/schema")
	case !slices.Contains([]string{"", "true", "skip-verify", "false"}, mode):
		return target{}, relational.SafeError("tls in the URL must be true, skip-verify or false")
	case mode == "false" && (password || at.authorities != ""):
		return target{}, relational.SafeError("a password and tls_ca need TLS; remove tls=false from the URL")
	}
	scheme, port := "http", plainPort
	if mode != "false" && (mode != "" || password || at.authorities != "" || address.Port() == securePort) {
		scheme, port = "https", securePort
	}
	at.server = url.URL{
		Scheme: scheme, User: cmp.Or(address.User, url.User(relational.ClientName)),
		Host: net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), port)),
	}
	return at, nil
}

func connect(at target, cfg config.Source, user string) (relational.Session, error) {
	trust, err := relational.VerifyingTLS(at.server.Hostname(), at.authorities)
	if err != nil {
		return nil, err
	}
	trust.InsecureSkipVerify = at.skipVerify && at.authorities == ""
	trust.ServerName = "" // each request's own, since results may be fetched from a store
	polls := &pollTracker{transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: relational.ConnectTimeout}).DialContext,
		TLSClientConfig:     trust,
		TLSHandshakeTimeout: relational.ConnectTimeout,
	}}
	retries := relational.StopTimeout
	connector, err := trinodriver.NewConnector(&trinodriver.Config{
		ServerURI: at.server.String(), Source: relational.ClientName, TimeZone: "UTC",
		SessionProperties:   map[string]string{"query_max_run_time": fmt.Sprint(max(cfg.Timeout().Milliseconds(), 1), "ms")},
		HTTPClient:          &http.Client{Transport: onBehalf{user, polls}},
		RequestRetryTimeout: &retries,
	})
	if err != nil {
		return nil, relational.ErrURL
	}
	return &session{target: at, db: sql.OpenDB(connector), polls: polls, views: cfg.Views}, nil
}

const userHeader = "X-Trino-User"

// onBehalf names the user of each query apart from the login. The cluster decides whether the login may act for them.
type onBehalf struct {
	user string // empty for the login itself
	next http.RoundTripper
}

func (o onBehalf) RoundTrip(request *http.Request) (*http.Response, error) {
	if o.user != "" && request.Header.Get(userHeader) != "" {
		request = request.Clone(request.Context())
		request.Header.Set(userHeader, o.user)
	}
	return o.next.RoundTrip(request)
}
