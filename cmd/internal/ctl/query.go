package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/query/srql"
)

func queryCommand(a *app) *cobra.Command {
	var query wire.Query
	var file, with string
	command := &cobra.Command{
		Use:   "query {SRQL | -f FILE} [--with FILE]",
		Short: "Run an SRQL program",
		Example: `  aurumctl query 'schemaSearch("email")'
  aurumctl query 'path(table("tickets"), table("products"), pkfkCandidate())'
  aurumctl query --with leads.csv
  aurumctl query --with leads.csv --sql auto 'route("leads", "invoices")'`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if with != "" {
				if query.With, err = readBrought(with); err != nil {
					return err
				}
				if len(args) == 0 && file == "" {
					return bring(a, *query.With)(command, args)
				}
			}
			if query.SRQL, err = readProgram(args, file, command.InOrStdin()); err != nil {
				return err
			}
			if !utf8.ValidString(query.SRQL) {
				return errors.New("the program is not UTF-8 text")
			}
			if len(a.local) > 0 { // a slip should not cost a whole profile
				if _, err := srql.Parse(query.SRQL); err != nil {
					a.started = true
					return err
				}
			}
			return a.ask(command.Context(), defaultTimeout, func(ctx context.Context, s *session) error {
				return runQuery(ctx, s, query)
			})
		},
	}
	command.Flags().StringVarP(&file, "file", "f", "", "read the program from this `FILE`, or from stdin if it is -")
	command.Flags().StringVar(&with, "with", "", "make this `FILE` of your own a table for this query; without a program, show what joins it, completes it or is like it")
	command.Flags().Var(oneOf(&query.View, wire.ViewColumns, wire.ViewTables, wire.ViewPaths), "view", "how to show the results (default: as the program's value suggests)")
	command.Flags().Var(oneOf(&query.Rank, wire.RankCertainty, wire.RankCoverage), "rank", "the order of the results (default: as the program chooses)")
	command.Flags().Var(oneOf(&query.SQL, append(api.Dialects(), wire.AutoDialect)...), "sql", "write each result of route, path or viewSearch as a join for this engine")
	command.Flags().BoolVar(&query.Why, "why", false, "show the inputs behind each result, and the evidence for each edge")
	command.Flags().BoolVar(&query.How, "how", false, "show the chain of primitives that gave each result")
	command.Flags().BoolVar(&a.expand, "expand", false, expandUsage)
	return command
}

func readProgram(args []string, file string, from io.Reader) (string, error) {
	switch {
	case file == "" && len(args) == 1:
		return args[0], nil
	case file == "" || len(args) > 0:
		return "", errors.New("give one SRQL program, in quotes, or -f FILE")
	case file != "-":
		opened, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer func() { _ = opened.Close() }()
		from = opened
	}
	program, err := io.ReadAll(io.LimitReader(from, api.MaxRequestBytes+1))
	if len(program) > api.MaxRequestBytes {
		return "", fmt.Errorf("%s is over the limit of %d MiB", file, api.MaxRequestBytes>>20)
	}
	return strings.TrimPrefix(string(program), "\uFEFF"), err
}

func runQuery(ctx context.Context, s *session, query wire.Query) error {
	result, err := s.client.Query(ctx, query)
	if err != nil {
		return err
	}
	table := func(to io.Writer, result *wire.Result) error {
		if len(result.Columns)+len(result.Tables)+len(result.Paths) == 0 {
			s.noteNoResults()
			return nil
		}
		if query.SQL != "" {
			return render.JoinSQL(to, result)
		}
		return render.Result(to, result, s.expand)
	}
	if query.SQL == "" {
		return request[wire.Result]{table: table, csv: render.ResultCSV}.show(s, result)
	}
	if len(result.Paths) > 0 && !slices.ContainsFunc(result.Paths, func(path wire.Path) bool { return path.SQL != nil && path.SQL.Statement != "" }) {
		s.warn("no result can be written for --sql " + query.SQL)
	}
	return request[wire.Result]{table: table, csv: render.JoinSQLCSV}.show(s, result)
}
