package trino

import (
	"errors"
	"fmt"
	"net/http"

	trinodriver "github.com/trinodb/trino-go-client/trino"

	"aurum/profile/source/internal/relational"
)

const (
	errNoCatalog relational.SafeError = "the catalog does not exist; check its name in the URL"
	errNoSchema  relational.SafeError = "the schema does not exist, or is hidden from the user; check its name in the URL"
)

func explain(err error) error {
	if failure, ok := errors.AsType[*trinodriver.ErrTrino](err); ok {
		return relational.Coded(faultOf(failure.ErrorName), failure.ErrorName)
	}
	if errors.Is(err, trinodriver.ErrQueryCancelled) {
		return relational.ErrTimeout
	}
	failure, ok := errors.AsType[*trinodriver.ErrQueryFailed](err)
	if !ok || failure.StatusCode < http.StatusMultipleChoices {
		return nil
	}
	fault := relational.SafeError("the server did not take the query; check that the URL's host, port and tls setting are those of a Trino coordinator")
	if failure.StatusCode == http.StatusUnauthorized || failure.StatusCode == http.StatusForbidden {
		fault = relational.ErrLogin
	}
	return relational.Coded(fault, fmt.Sprint("HTTP ", failure.StatusCode))
}

func faultOf(name string) relational.SafeError {
	switch name {
	case "CATALOG_NOT_FOUND":
		return errNoCatalog
	case "TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND":
		return relational.ErrNoTable
	case "COLUMN_NOT_FOUND":
		return relational.ErrChanged
	case "PERMISSION_DENIED":
		return relational.ErrDenied
	case "EXCEEDED_TIME_LIMIT", "ADMINISTRATIVELY_KILLED":
		return relational.ErrTimeout
	case "QUERY_QUEUE_FULL":
		return relational.ErrBusy
	case "SERVER_STARTING_UP", "NO_NODES_AVAILABLE":
		return "the cluster is starting, or has no workers"
	}
	return ""
}
