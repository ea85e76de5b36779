package mysql

import (
	"context"
	"slices"

	"aurum/profile/source"
	"aurum/profile/source/internal/relational"
	"aurum/profile/source/quote"
)

// Join implements relational.JoiningSession.
func (s *session) Join(ctx context.Context, join source.Join, rows *relational.Writer) error {
	locking := false
	statement, err := relational.StartJoin(join, rows, quote.MySQLName, func(table source.JoinedTable) (relational.Select, error) {
		whole, _, flags, err := s.begin(ctx, table.Name)
		if err != nil {
			return whole, err
		}
		locking = locking || s.locking
		flags = slices.DeleteFunc(flags, func(i int) bool {
			return len(join.Selected) == 0 || !slices.Contains(table.Columns, whole.Columns[i].Name)
		})
		return whole, s.findBooleans(ctx, whole.From, whole.Columns, flags)
	})
	if err != nil {
		return err
	}
	s.locking = locking
	if err := s.read(ctx, rows.Row, statement); err != nil {
		return err
	}
	return s.exec(ctx, "ROLLBACK")
}
