package postgres

import (
	"crypto/x509"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"aurum/profile/source/internal/relational"
)

const errDenied relational.SafeError = "permission denied; grant the role CONNECT on the database, USAGE on the schema and SELECT on the table, or exclude the table"

func explain(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return relational.Coded(faultOf(failure.Code), "SQLSTATE "+failure.Code)
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return relational.ErrCertificate
	}
	// The driver has no type for this. With sslmode=prefer it is not the last attempt's error, and so not the cause.
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok && strings.HasSuffix(err.Error(), "server refused TLS connection") {
		return relational.ErrNoTLS
	}
	return nil
}

func faultOf(state string) relational.SafeError {
	switch state {
	case "28P01":
		return relational.ErrLogin
	case "28000":
		return "the database refused the login; check that the role exists and may log in, and that pg_hba.conf admits this host with this sslmode"
	case "3D000":
		return relational.ErrNoDatabase
	case "42P01", "3F000":
		return relational.ErrNoTable
	case "42704", "22023":
		return "the server does not know a setting or an object that was named; check the parameters of the URL"
	case "42703":
		return relational.ErrChanged
	case "42501":
		return errDenied
	case "55P03", "40P01":
		return relational.ErrLocked
	case "57014":
		return relational.ErrTimeout
	case "53300":
		return relational.ErrBusy
	case "25006":
		return relational.ErrWrites
	case "57P01", "57P02", "57P03":
		return "the server is starting or stopping, or an administrator ended the connection"
	case "55000":
		return "the table is not ready to be read; refresh it if it is a materialized view, or exclude it"
	case "40001":
		return "the standby cancelled the query to keep up with its primary; raise max_standby_streaming_delay, or turn on hot_standby_feedback"
	case "22021", "22P05":
		return "the table holds text that is not valid in the database's encoding; repair it, or exclude the table"
	}
	return ""
}
