package ctl

import (
	"context"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"aurum/agent/client"
)

func sqlCommand(a *app) *cobra.Command {
	var file string
	var output rowOutput
	var noCache bool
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
			if err := output.check(command, a); err != nil {
				return err
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				if noCache {
					ctx = client.NoCache(ctx)
				}
				end, err := output.write(ctx, s, s.client.Statement(statement))
				if err != nil {
					return err
				}
				return s.concludeRows(end)
			})
		},
	}
	command.Flags().StringVarP(&file, "file", "f", "", "read the statement from this `FILE`, or from stdin if it is -")
	output.addFlags(command, a)
	command.Flags().BoolVar(&noCache, "no-cache", false, "read the sources, whatever the cache holds")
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
