package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func refreshCommand(a *app) *cobra.Command {
	var full bool
	command := &cobra.Command{
		Use:     "refresh",
		Short:   "Check this site's sources for change, and wait until the graph shows it (curator)",
		Example: "  aurumctl refresh\n  aurumctl refresh --full",
		Args:    cobra.NoArgs,
		RunE: request[wire.Refreshed]{
			send: func(ctx context.Context, c *client.Client, _ []string) (*wire.Refreshed, error) {
				return c.Refresh(ctx, wire.RefreshRequest{Full: full})
			},
			table: render.Refreshed, csv: render.RefreshedCSV, timeout: noTimeout,
		}.on(a),
	}
	command.Flags().BoolVar(&full, "full", false, "read every table, even those that seem unchanged")
	return command
}
