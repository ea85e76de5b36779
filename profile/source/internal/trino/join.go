package trino

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// OpenCluster returns the cluster at trino://user@host:port, for joins between its catalogs. They run as user,
// or as the URL's own if that is empty. It does no I/O.
func OpenCluster(address, user string, limits config.Limits) (source.Source, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, relational.ErrURL
	}
	parsed.Path = "/system" // every cluster has it, and a join names its own catalogs
	return open(config.Source{URL: parsed.String(), Limits: limits}, user)
}

// Join implements relational.JoiningSession.
func (s *session) Join(ctx context.Context, join source.Join, rows *relational.Writer) error {
	statement, err := relational.StartJoin(join, rows, quote.Name, func(table source.JoinedTable) (relational.Select, error) {
		whole, err := s.describe(ctx, table.Name)
		// Trino lists names in lower case, and takes them in any.
		for i, column := range whole.Columns {
			if at := slices.IndexFunc(table.Columns, func(name string) bool { return strings.EqualFold(name, column.Name) }); at >= 0 {
				whole.Columns[i].Name, whole.Columns[i].Expression = table.Columns[at], column.Of(quote.Name(table.Columns[at]), quote.Name)
			}
		}
		return whole, err
	})
	if err != nil {
		return err
	}
	return s.stream(ctx, statement, rows.Row)
}
