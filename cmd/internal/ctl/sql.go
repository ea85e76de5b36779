package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/parquetfile"
	"aurum/cmd/internal/render"
)

const formatParquet = "parquet"

func sqlCommand(a *app) *cobra.Command {
	var file, output string
	var noCache bool
	formats := []string{formatTable, formatJSON, formatCSV, formatParquet}
	command := &cobra.Command{
		Use:   "sql {STATEMENT | -f FILE}",
		Short: "Run a SELECT over this site's tables",
		Example: `  aurumctl --local ./exports sql 'SELECT country, count(*) FROM customers GROUP BY 1'
  aurumctl sql -f report.sql -o report.parquet`,
		RunE: func(command *cobra.Command, args []string) error {
			statement, err := readStatement(args, file, command.InOrStdin())
			if err != nil {
				return err
			}
			ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(output), "."))
			if !command.Flags().Changed("format") && slices.Contains(formats, ending) {
				a.format = ending
			}
			if err := a.checkNoParquetOnTerminal(output); err != nil {
				return err
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				if noCache {
					ctx = client.NoCache(ctx)
				}
				return runSQL(ctx, s, statement, output)
			})
		},
	}
	command.Flags().StringVarP(&file, "file", "f", "", "read the statement from this `FILE`, or from stdin if it is -")
	command.Flags().StringVarP(&output, "output", "o", "", "write the result to this `FILE`; .csv, .json or .parquet chooses the format")
	command.Flags().BoolVar(&noCache, "no-cache", false, "read the sources, whatever the cache holds")
	command.Flags().Var(oneOf(&a.format, formats...), "format", "how to write the result")
	return command
}

func readStatement(args []string, file string, stdin io.Reader) (string, error) {
	if len(args) > 1 || (file == "") == (len(args) == 0) {
		return "", errors.New("give one statement, in quotes, or -f FILE")
	}
	statement, err := readProgram(args, file, stdin)
	if err == nil && !utf8.ValidString(statement) {
		err = errors.New("the statement is not UTF-8 text")
	}
	return statement, err
}

func runSQL(ctx context.Context, s *session, statement, output string) error {
	var end *wire.SQLEnd
	write := func(to io.Writer) (err error) {
		end, err = writeRows(ctx, s, statement, to)
		return err
	}
	if err := s.writeTo(output, write); err != nil {
		return err
	}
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

func writeRows(ctx context.Context, s *session, statement string, to io.Writer) (*wire.SQLEnd, error) {
	var out countedRows
	switch s.format {
	case formatJSON:
		return s.client.CopySQL(ctx, statement, to)
	case formatCSV:
		out.rowWriter = render.NewSQLCSV(to)
	case formatParquet:
		file, err := parquetfile.NewWriter(to)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		out.rowWriter = file
	default:
		out.rowWriter = render.NewSQLTable(to)
	}
	end, err := s.client.SQL(ctx, statement, &out)
	switch {
	case err == nil:
		return end, out.Flush()
	case out.count > 0:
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
