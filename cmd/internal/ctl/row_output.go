package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/rowfile"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// rowOutput is where and how a command writes rows: its flags -o and --format.
type rowOutput struct{ path string }

func (o *rowOutput) addFlags(command *cobra.Command, a *app) {
	command.Flags().StringVarP(&o.path, "output", "o", "", "write the rows to this `FILE`; .csv, .xlsx, .parquet or .json chooses the format")
	command.Flags().Var(oneOf(&a.format, formatTable, formatJSON, formatCSV, formatXLSX, formatParquet), "format", "how to write the result")
}

// check settles the format. Call it before the agent is asked.
func (o *rowOutput) check(command *cobra.Command, a *app) error {
	return a.chooseFormat(command, o.path)
}

// write sends the query, and writes its rows. Follow it with concludeRows.
func (o *rowOutput) write(ctx context.Context, s *session, query client.RowQuery) (end *wire.SQLEnd, err error) {
	err = s.writeTo(o.path, func(to io.Writer) (err error) {
		end, err = writeRows(ctx, s.format, query, to)
		return err
	})
	return end, err
}

// concludeRows says what the rows lack, and where they came from.
func (s *session) concludeRows(end *wire.SQLEnd) error {
	if end.Rows == 0 {
		s.noteNoResults()
	}
	s.noteCached(end.Cached)
	// The agent's warning names the limit. A script must not take a part of the rows for all.
	answer := end.Answer
	answer.Complete, answer.Truncated = answer.Complete && !answer.Truncated, false
	return s.conclude(&answer)
}

// rowWriter is an output format.
type rowWriter interface {
	client.RowSink
	Flush() error
}

func writeRows(ctx context.Context, format string, query client.RowQuery, to io.Writer) (*wire.SQLEnd, error) {
	var out countedRows
	switch format {
	case formatJSON:
		return query.Copy(ctx, to)
	case formatTable:
		out.rowWriter = render.NewSQLTable(to)
	default:
		file, err := rowfile.Format(format).NewWriter(to, "")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		out.rowWriter = file
	}
	end, err := query.Each(ctx, &out)
	_, unfit := errors.AsType[rowfile.LimitError](err)
	switch {
	case err == nil:
		return end, out.Flush()
	case out.count > 0 && !unfit:
		return nil, fmt.Errorf("the result is incomplete: the statement failed after %s: %w", render.Plural(out.count, "row"), err)
	}
	return nil, err
}

type countedRows struct {
	rowWriter
	count int64
}

func (c *countedRows) Row(row []any) error {
	c.count++
	return c.rowWriter.Row(row)
}
