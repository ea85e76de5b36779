package postgres

import (
	"context"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"aurum/profile/source/internal/relational"
)

// The driver sends the server every parameter that it does not know, and the server refuses those meant for libpq.
var (
	// idleParameters change nothing that is read, and nothing about who may listen.
	idleParameters = []string{"fallback_application_name", "gssdelegation", "gsslib", "load_balance_hosts", "sslcompression", "tcp_user_timeout"}
	// unmetParameters ask for a safeguard that the driver lacks.
	unmetParameters = []string{"requirepeer", "requiressl", "sslcertmode", "sslcrl", "sslcrldir", "ssl_max_protocol_version", "ssl_min_protocol_version"}
)

// applyLibpq carries out, drops or refuses by name the parameters of libpq that the driver leaves.
func applyLibpq(settings *pgconn.Config) error {
	take := func(name string) string {
		defer delete(settings.RuntimeParams, name)
		return settings.RuntimeParams[name]
	}
	for _, name := range slices.Concat(idleParameters, unmetParameters) {
		if take(name) != "" && slices.Contains(unmetParameters, name) {
			return relational.SafeError(name + " in the URL is not supported; remove it, and use sslmode=verify-full")
		}
	}
	if !slices.Contains([]string{"", "disable", "prefer"}, take("gssencmode")) {
		return relational.SafeError("gssencmode in the URL must be disable or prefer, since GSSAPI encryption is not supported; use sslmode=verify-full")
	}
	numbers := map[string]int{"keepalives": 1, "keepalives_idle": 0, "keepalives_interval": 0, "keepalives_count": 0}
	for name := range numbers {
		if text := take(name); text != "" {
			var err error
			if numbers[name], err = strconv.Atoi(text); err != nil {
				return relational.SafeError(name + " in the URL must be a whole number")
			}
		}
	}
	dialer := net.Dialer{Timeout: settings.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: numbers["keepalives"] != 0, Count: numbers["keepalives_count"],
		Idle: time.Duration(numbers["keepalives_idle"]) * time.Second, Interval: time.Duration(numbers["keepalives_interval"]) * time.Second,
	}}
	settings.DialFunc = dialer.DialContext
	if addresses := take("hostaddr"); addresses != "" {
		return useAddresses(settings, strings.Split(addresses, ","))
	}
	return nil
}

// useAddresses connects to an address for each host, whose name then serves only its certificate and password.
func useAddresses(settings *pgconn.Config, addresses []string) error {
	hosts := []string{settings.Host}
	for _, fallback := range settings.Fallbacks {
		hosts = append(hosts, fallback.Host)
	}
	hosts = slices.Compact(hosts)
	if len(hosts) != len(addresses) || strings.HasPrefix(settings.Host, "/") || slices.ContainsFunc(addresses, func(a string) bool { return net.ParseIP(a) == nil }) {
		return relational.SafeError("hostaddr in the URL needs a host name, and one IP address for each host")
	}
	settings.LookupFunc = func(_ context.Context, host string) ([]string, error) {
		return []string{addresses[max(slices.Index(hosts, host), 0)]}, nil
	}
	return nil
}
