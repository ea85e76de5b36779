package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
)

func historyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "history TABLE",
		Short:   "Show how a table's columns, rows and nulls have changed",
		Example: "  aurumctl history orders",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.ask(command.Context(), defaultTimeout, func(ctx context.Context, s *session) error {
				history, err := s.client.History(ctx, args[0])
				if err != nil {
					return err
				}
				if len(history.Results) == 0 && history.Complete {
					s.note("No history: an agent records it from one refresh to the next.")
				}
				return show(s, history, &history.Answer, render.History, render.HistoryCSV)
			})
		},
	}
}
