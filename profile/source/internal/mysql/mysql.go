// Package mysql reads MySQL and MariaDB databases.
package mysql

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
)

const defaultPort = "3306"

// Open returns the database at a mysql:// or mariadb:// URL, or all of the server's if it names none. It does no I/O.
func Open(cfg config.Source) (source.Source, error) {
	address, err := relational.ParseURL(cfg.URL, "tls", "tls_ca", "socket")
	if err != nil {
		return nil, err
	}
	query := address.Query()
	if address.Hostname() == "" && query.Get("socket") == "" {
		return nil, relational.ErrURL
	}
	if !slices.Contains([]string{"", "preferred", "true", "skip-verify", "false"}, query.Get("tls")) {
		return nil, relational.SafeError("tls in the URL must be true, skip-verify, preferred or false")
	}
	return relational.New(relational.Driver{
		Connect: func(ctx context.Context) (relational.Session, error) {
			settings, err := driverSettings(address)
			if err != nil {
				return nil, err
			}
			return connect(ctx, settings, cfg)
		},
		Explain: explain,
	}, cfg.Limits), nil
}

func driverSettings(address *url.URL) (settings *mysqldriver.Config, err error) {
	query := address.Query()
	settings = mysqldriver.NewConfig()
	settings.User = address.User.Username()
	settings.Passwd, _ = address.User.Password()
	settings.DBName = strings.Trim(address.Path, "/")
	settings.Net, settings.Addr = "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), defaultPort))
	if socket := query.Get("socket"); socket != "" {
		settings.Net, settings.Addr = "unix", socket
	}
	settings.InterpolateParams = true
	settings.ConnectionAttributes = "program_name:" + relational.ClientName
	settings.Logger = &mysqldriver.NopLogger{}
	settings.TLSConfig = cmp.Or(query.Get("tls"), "preferred")
	if authorities := query.Get("tls_ca"); authorities != "" {
		settings.TLS, err = relational.VerifyingTLS(address.Hostname(), authorities)
	}
	return settings, err
}
