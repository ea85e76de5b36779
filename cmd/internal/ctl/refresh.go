package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func refreshCommand(a *app) *cobra.Command {
	var request wire.RefreshRequest
	command := &cobra.Command{
		Use:     "refresh",
		Short:   "Check this site's sources for change, and wait until the graph shows it",
		Example: "  aurumctl refresh\n  aurumctl refresh --full",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.ask(command.Context(), 0, func(ctx context.Context, s *session) error {
				report, err := s.client.Refresh(ctx, request)
				if err != nil {
					return err
				}
				return show(s, report, &report.Answer, render.Refreshed, render.RefreshedCSV)
			})
		},
	}
	command.Flags().BoolVar(&request.Full, "full", false, "read every table, even those that seem unchanged")
	return command
}
