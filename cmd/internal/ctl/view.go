package ctl

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func viewCommand(a *app) *cobra.Command {
	return group("view", "Save a SELECT as a table, which is profiled and found like any other",
		createViewCommand(a), listViewsCommand(a), showViewCommand(a), dropViewCommand(a))
}

func createViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "create NAME SELECT",
		Short:   "Save a statement, or with - the standard input (curator, with the permission sql)",
		Example: `  aurumctl view create spending "SELECT buyer, sum(amount) AS total FROM orders GROUP BY buyer"`,
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if args[1] == "-" {
				text, err := io.ReadAll(command.InOrStdin())
				if err != nil {
					return fmt.Errorf("read the statement: %w", err)
				}
				args[1] = string(text)
			}
			return request[wire.Views]{
				send: func(ctx context.Context, c *client.Client, args []string) (*wire.Views, error) {
					return c.CreateView(ctx, wire.ViewRequest{Name: args[0], SQL: args[1]})
				},
				table: render.ViewCreated, csv: render.ViewColumnsCSV, timeout: noTimeout, needsDaemon: true,
			}.on(a)(command, args)
		},
	}
}

func listViewsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List every site's views, and why any of this site's is broken",
		Args:  cobra.NoArgs,
		RunE:  request[wire.Views]{send: oneArg((*client.Client).Views), table: render.Views, csv: render.ViewsCSV, none: "No views.", needsDaemon: true}.on(a),
	}
}

func showViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Show a view's columns and origins, and at its own site its SQL (with the permission sql)",
		Args:    cobra.ExactArgs(1),
		PreRunE: notEmpty("name the view to show"),
		RunE:    request[wire.Views]{send: oneArg((*client.Client).Views), table: render.View, csv: render.ViewColumnsCSV, needsDaemon: true}.on(a),
	}
}

func dropViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop NAME",
		Short: "Remove one of this site's views that no other uses (curator, with the permission sql)",
		Args:  cobra.ExactArgs(1),
		RunE:  change(a, oneArg((*client.Client).DropView), "Dropped the view ARG."),
	}
}
