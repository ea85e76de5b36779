package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
)

func tablesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "tables",
		Short: "List the tables, and warn of those that could not be read",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.ask(command.Context(), defaultTimeout, runTables)
		},
	}
}

func runTables(ctx context.Context, s *session) error {
	tables, err := s.client.Tables(ctx)
	if err != nil {
		return err
	}
	defer s.warnOfProblems(tables.Problems)
	if len(tables.Results) == 0 {
		s.noteNoResults()
	}
	return show(s, tables, &tables.Answer, render.Tables, render.TablesCSV)
}
