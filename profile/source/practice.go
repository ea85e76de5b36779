package source

import (
	"context"
	"errors"
)

// OwnMark stands in every statement with which Aurum reads a table, so that it is not taken for a person's.
const OwnMark = "aurum_read"

// ErrNotOffered says that a kind of source does not give its views' definitions, or its statements.
var ErrNotOffered = errors.New("this kind of source does not give them")

// View is the definition of one of a database's views. Its SQL may hold values, so it is never stored.
type View struct {
	Name    string // as a listing would give it
	Dialect string // postgres, mysql or sqlite
	// SQL is empty if the role may not see it.
	SQL          string
	Columns      []string
	Materialized bool
	// Prefix starts the listed names of the tables beside it, in a source of several databases.
	Prefix string
	// Schema is its database's name, if the listing leaves that out.
	Schema string
}

// Definer is a source that can give its views' definitions without reading their rows.
type Definer interface {
	Views(ctx context.Context) ([]View, error)
}

// Recorder is a server that keeps statistics of the statements that it has run.
type Recorder interface {
	// Statements returns one text for each kind of statement.
	Statements(ctx context.Context) ([]string, error)
}

// ViewsOf passes the request to a source or a session, if that is a Definer.
func ViewsOf(ctx context.Context, src any) ([]View, error) {
	if definer, able := src.(Definer); able {
		return definer.Views(ctx)
	}
	return nil, ErrNotOffered
}

// StatementsOf passes the request to a source or a session, if that is a Recorder.
func StatementsOf(ctx context.Context, src any) ([]string, error) {
	if recorder, able := src.(Recorder); able {
		return recorder.Statements(ctx)
	}
	return nil, ErrNotOffered
}
