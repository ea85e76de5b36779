package source

import (
	"context"
	"errors"
)

// ErrNoJoin says that a source cannot join its tables itself. It comes before any row.
var ErrNoJoin = errors.New("the source cannot join tables")

// Joiner is a source that can join tables where they are stored.
type Joiner interface {
	// Join streams rows whose cell i belongs to join.Selected[i], spelt as Select spells them.
	Join(ctx context.Context, join Join, emit Emit) error
}

// Join is a statement that Aurum wrote, but for what only the source knows: how its tables and columns are read.
type Join struct {
	Tables []JoinedTable
	// From returns the FROM clause, given what stands for each table.
	From func(relations []string) (string, error)
	// Selected is empty for a count, which is one row of one cell.
	Selected []JoinedColumn
	// Limit is the most rows to give. Zero means all.
	Limit int64
}

// JoinedTable is one mention of a table. The statement can reach only these Columns of it.
type JoinedTable struct {
	// Name is as listed. For a Trino cluster it is the quoted catalog, schema and table.
	Name    string
	Columns []string
}

// JoinedColumn is a column of Tables[Table], and the SQL that refers to it.
type JoinedColumn struct {
	Table           int
	Name, Reference string
}

// JoinAt passes a join to a source, if that is a Joiner.
func JoinAt(ctx context.Context, src Source, join Join, emit Emit) error {
	joiner, able := src.(Joiner)
	if !able {
		return ErrNoJoin
	}
	return joiner.Join(ctx, join, emit)
}
