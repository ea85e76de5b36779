package ctl

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/profile/filetype"
)

const expandUsage = "list every snapshot of a family, not one for all"

func tablesCommand(a *app) *cobra.Command {
	var otherFiles bool
	command := &cobra.Command{
		Use:   "tables",
		Short: "List the tables, and warn of those that could not be read",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if otherFiles {
				return request[wire.Files]{send: noArgs((*client.Client).OtherFiles), table: render.Files, csv: render.FilesCSV, none: noResults}.on(a)(command, args)
			}
			return a.ask(command.Context(), defaultTimeout, runTables)
		},
	}
	command.Flags().BoolVar(&otherFiles, "other-files", false, "list this site's files that are of no kind that can be read")
	command.Flags().BoolVar(&a.expand, "expand", false, expandUsage)
	return command
}

func runTables(ctx context.Context, s *session) error {
	tables, err := s.client.Tables(ctx)
	if err != nil {
		return err
	}
	defer s.warnOfProblems(tables.Problems)
	if tables.OtherFiles > 0 {
		defer s.note(render.Plural(int64(tables.OtherFiles), "file") + " of other kinds not read; see 'tables --other-files'")
	}
	if slices.ContainsFunc(tables.Results, func(t wire.TableSummary) bool {
		return t.Family != nil && filetype.Of(t.Table.Table) != filetype.Unknown
	}) {
		defer s.note("a family of files can be read as one table; at its own site, 'describe' one of them for the lines to add")
	}
	list := func(to io.Writer, tables *wire.Tables) error { return render.Tables(to, tables, s.expand) }
	return request[wire.Tables]{table: list, csv: render.TablesCSV, none: noResults}.show(s, tables)
}
