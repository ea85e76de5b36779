// Package relationaltest holds the tests that every transactional SQL database passes.
package relationaltest

import (
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/quote"
	"aurum/profile/source/sourcetest"
)

// Server is an empty database on a real server.
type Server struct {
	T    *testing.T
	URL  url.URL
	Open func(config.Source) (source.Source, error)
	// Exec runs standard SQL as the administrator, always on one connection, and returns the first cell of its result.
	Exec func(statement string) string
	// Prefix starts the listed name of a table that Exec made.
	Prefix   string
	TextType string
	// Sleep is an expression that takes a minute.
	Sleep string
	// Connections and Running count the source's connections, and its queries of the view "slow".
	Connections, Running string
	// Lock takes an exclusive lock on "orders", and Unlock drops it.
	Lock, Unlock string
}

// UniqueName names a database or a user.
func UniqueName() string { return "aurum_" + strings.ToLower(rand.Text()[:12]) }

// Source opens the database, at the server's own URL unless cfg has one.
func (s Server) Source(cfg config.Source) source.Source {
	s.T.Helper()
	if cfg.URL == "" {
		cfg.URL = s.URL.String()
	}
	src, err := s.Open(cfg)
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _ = src.Close() })
	return src
}

// As returns the URL with another login.
func (s Server) As(user, password string) string {
	s.URL.User = url.UserPassword(user, password)
	return s.URL.String()
}

// Fixture serves the conformance suite.
func (s Server) Fixture() sourcetest.Fixture {
	drop := func(name string) { s.Exec("DROP TABLE IF EXISTS " + quote.Name(name)) }
	return sourcetest.Fixture{Source: s.Source(config.Source{}), Drop: drop, Put: func(name string, table sourcetest.Table) string {
		drop(name)
		columns := list(table.Columns, func(column string) string { return quote.Name(column) + " " + s.TextType })
		s.Exec("CREATE TABLE " + quote.Name(name) + columns)
		var rows []string
		for _, row := range table.Rows {
			rows = append(rows, list(row, quote.Text))
		}
		if len(rows) > 0 {
			s.Exec("INSERT INTO " + quote.Name(name) + " VALUES " + strings.Join(rows, ","))
		}
		return s.Prefix + name
	}}
}

func list(items []string, spell func(string) string) string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return "(" + strings.Join(spelled, ",") + ")"
}

// Await repeats a query until it gives the wanted answer.
func (s Server) Await(query, want string) {
	s.T.Helper()
	ticks := time.NewTicker(10 * time.Millisecond)
	defer ticks.Stop()
	for deadline := time.Now().Add(20 * time.Second); s.Exec(query) != want; {
		if (<-ticks.C).After(deadline) {
			s.T.Fatalf("%s never gave %s", query, want)
		}
	}
}

// Read returns a table that must be readable.
func Read(t *testing.T, src source.Source, name string) ([][]string, source.Schema) {
	t.Helper()
	table, schema, err := sourcetest.Read(t.Context(), src, source.Table{Name: name})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return table.Rows, schema
}

// WantTables checks the whole listing.
func WantTables(t *testing.T, src source.Source, want ...string) {
	t.Helper()
	var got []string
	for name := range sourcetest.List(t, src) {
		got = append(got, name)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
}

// Value is a value of some type, and what must be read for it. Want joins the items of a list with |.
type Value struct {
	Type, Literal, Want string
	Hint                source.Hint
}

// CheckValues stores the values in one row, with a row of nulls after it, and reads them back.
func (s Server) CheckValues(values []Value) {
	s.T.Helper()
	var columns, literals, nulls []string
	for _, value := range values {
		columns = append(columns, UniqueName()+" "+value.Type)
		literals, nulls = append(literals, value.Literal), append(nulls, "NULL")
	}
	s.Exec("CREATE TABLE typed (" + strings.Join(columns, ",") + ")")
	s.Exec("INSERT INTO typed VALUES (" + strings.Join(literals, ",") + "), (" + strings.Join(nulls, ",") + ")")
	got := make([]string, len(values))
	schema, err := s.Source(config.Source{}).Scan(s.T.Context(), source.Table{Name: s.Prefix + "typed"}, source.ScanOptions{}, func(batch *source.Batch) error {
		for i, value := range values {
			got[i] = string(batch.Cell(0, i)) + string(batch.Cell(1, i))
			if batch.Binary[i] != (value.Hint == source.HintBinary) {
				s.T.Errorf("%s: binary is %v", value.Type, batch.Binary[i])
			}
		}
		for _, item := range batch.Items {
			got[item.Column] += "|" + string(batch.Data[item.Start:item.End])
		}
		return nil
	})
	if err != nil {
		s.T.Fatal(err)
	}
	for i, value := range values {
		if got[i] != value.Want || schema.Columns[i].Hint != value.Hint {
			s.T.Errorf("%s %s: got %q with hint %d, want %q with %d", value.Type, value.Literal, got[i], schema.Columns[i].Hint, value.Want, value.Hint)
		}
	}
}
