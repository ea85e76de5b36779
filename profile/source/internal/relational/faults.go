package relational

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
)

// SafeError is an error that is safe to show: it holds no cell, and no part of the URL, where a password may have strayed.
type SafeError string

func (f SafeError) Error() string { return string(f) }

// The faults that every database has.
const (
	ErrURL         SafeError = "the URL is not valid; expected scheme://user:password@host:port/database, with characters such as @ / ? # % in the password percent-encoded"
	ErrLogin       SafeError = "the database refused the login; check the user and the password in the URL, and that the user may connect from this host"
	ErrNoDatabase  SafeError = "the database does not exist; check its name in the URL"
	ErrNoTable     SafeError = "the table no longer exists"
	ErrChanged     SafeError = "the table's columns changed while it was read; it is read again at the next refresh"
	ErrDenied      SafeError = "permission denied; grant the user SELECT on the table, or exclude it"
	ErrLocked      SafeError = "another client holds a lock on the table; it is read again at the next refresh"
	ErrTimeout     SafeError = "the query ran longer than statement_timeout, or was cancelled on the server; raise statement_timeout or rows_per_second, or exclude the table"
	ErrBusy        SafeError = "the database has no connection to spare; lower max_connections, or raise the user's limit on the server"
	ErrLost        SafeError = "the connection to the database was lost; check that the server is up, and that the port in the URL is this kind of database's"
	ErrWrites      SafeError = "reading the view would write to the database; exclude it"
	ErrNoHost      SafeError = "the database's host name is not known; check the host in the URL"
	ErrUnreachable SafeError = "the database is unreachable; check the host and the port in the URL, that the server is up, and any firewall"
	ErrCertificate SafeError = "the server's TLS certificate is not trusted for this host; name its authority's file in the URL (sslrootcert for PostgreSQL, else tls_ca), and use the host name that it holds"
	ErrNoTLS       SafeError = "the TLS handshake failed; turn TLS on at the server, or change the TLS setting in the URL"
)

// explainConnection words the errors that arise below the database's protocol.
func explainConnection(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return ErrNoHost
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return ErrCertificate
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return ErrNoTLS
	}
	failed, network := errors.AsType[*net.OpError](err)
	switch {
	case network && failed.Op == "dial", errors.Is(err, context.DeadlineExceeded):
		return ErrUnreachable
	case network && failed.Op == "remote error":
		return ErrNoTLS
	case network, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return ErrLost
	}
	return fmt.Errorf("the database's driver failed (%T); check the URL's scheme, port and TLS setting, and see the server's log", err)
}
