package postgres

import (
	"context"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// Join implements relational.JoiningSession.
func (s *session) Join(ctx context.Context, join source.Join, rows *relational.Writer) error {
	return s.transact(ctx, func() error {
		statement, err := relational.StartJoin(join, rows, quote.Name, func(table source.JoinedTable) (relational.Select, error) {
			whole, _, err := s.describe(ctx, table.Name)
			return whole, err
		})
		if err != nil {
			return err
		}
		// Someone waits for a join, so it gets the workers that the role's own queries get.
		if err := s.conn.Exec(ctx, "SET LOCAL max_parallel_workers_per_gather TO DEFAULT").Close(); err != nil {
			return err
		}
		return s.stream(ctx, rows, statement)
	})
}
