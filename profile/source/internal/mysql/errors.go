package mysql

import (
	"database/sql/driver"
	"errors"
	"fmt"

	mysqldriver "github.com/go-sql-driver/mysql"

	"aurum/profile/source/internal/relational"
)

func explain(err error) error {
	if failure, ok := errors.AsType[*mysqldriver.MySQLError](err); ok {
		return relational.Coded(faultOf(failure.Number), fmt.Sprint("error ", failure.Number))
	}
	switch {
	case errors.Is(err, mysqldriver.ErrNoTLS):
		return relational.ErrNoTLS
	case errors.Is(err, mysqldriver.ErrInvalidConn), errors.Is(err, driver.ErrBadConn):
		return relational.ErrLost
	case errors.Is(err, mysqldriver.ErrUnknownPlugin), errors.Is(err, mysqldriver.ErrCleartextPassword), errors.Is(err, mysqldriver.ErrOldPassword):
		return relational.SafeError("the user's authentication plugin is not supported; use caching_sha2_password, mysql_native_password or ed25519")
	}
	return nil
}

func faultOf(number uint16) relational.SafeError {
	switch number {
	case 1045, 1130, 1698:
		return relational.ErrLogin
	case 1044:
		return "the database does not exist, or the user has no privilege on it; check its name in the URL, and grant SELECT on it"
	case 1049:
		return relational.ErrNoDatabase
	case 1146:
		return relational.ErrNoTable
	case 1054, 1412:
		return relational.ErrChanged
	case 1142, 1143:
		return relational.ErrDenied
	case 1205, 1213:
		return relational.ErrLocked
	case 1317, 1969, 3024:
		return relational.ErrTimeout
	case 1040, 1203, 1226:
		return relational.ErrBusy
	case 1792:
		return relational.ErrWrites
	case 1356, 1449:
		return errBrokenView
	case 3159:
		return "the server requires TLS; set tls=true in the URL"
	}
	return ""
}

const errBrokenView relational.SafeError = "the view refers to something that is gone, or that its definer may not read; repair it, or exclude it"
