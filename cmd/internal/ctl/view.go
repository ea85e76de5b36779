package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func viewCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "view",
		Short: "Save a SELECT as a table, which is profiled and found like any other",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(createViewCommand(a), listViewsCommand(a), showViewCommand(a), dropViewCommand(a))
	return command
}

func createViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "create NAME SELECT",
		Short:   "Save a statement, or with - the standard input (curator, with the permission sql)",
		Example: `  aurumctl view create spending "SELECT buyer, sum(amount) AS total FROM orders GROUP BY buyer"`,
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if a.daemonless() {
				return errors.New("this command needs a running agent, not --local")
			}
			request := wire.ViewRequest{Name: args[0], SQL: args[1]}
			if request.SQL == "-" {
				text, err := io.ReadAll(command.InOrStdin())
				if err != nil {
					return fmt.Errorf("read the statement: %w", err)
				}
				request.SQL = string(text)
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				created, err := s.client.CreateView(ctx, request)
				if err != nil {
					return err
				}
				return show(s, created, &created.Answer, render.ViewCreated, render.ViewColumnsCSV)
			})
		},
	}
}

func listViewsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List every site's views, and why any of this site's is broken",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				views, err := s.client.Views(ctx, "")
				if err != nil {
					return err
				}
				if len(views.Results) == 0 {
					s.note("No views.")
				}
				return show(s, views, &views.Answer, render.Views, render.ViewsCSV)
			})
		},
	}
}

func showViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME",
		Short: "Show a view's columns and origins, and at its own site its SQL (with the permission sql)",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "" {
				return errors.New("name the view to show")
			}
			return a.administer(command, func(ctx context.Context, s *session) error {
				views, err := s.client.Views(ctx, args[0])
				if err != nil {
					return err
				}
				return show(s, views, &views.Answer, render.View, render.ViewColumnsCSV)
			})
		},
	}
}

func dropViewCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop NAME",
		Short: "Remove one of this site's views that no other uses (curator, with the permission sql)",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				answer, err := s.client.DropView(ctx, args[0])
				if err != nil {
					return err
				}
				return s.confirm(answer, "Dropped the view "+args[0]+".")
			})
		},
	}
}
