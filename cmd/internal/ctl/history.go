package ctl

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func historyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "history TABLE",
		Short:   "Show how a table's columns, rows and nulls have changed",
		Example: "  aurumctl history orders",
		Args:    cobra.ExactArgs(1),
		RunE: request[wire.History]{
			send: oneArg((*client.Client).History), table: render.History, csv: render.HistoryCSV,
			none: "No history: an agent records it from one refresh to the next.",
		}.on(a),
	}
}

func changesCommand(a *app) *cobra.Command {
	var since string
	var page client.Page
	command := &cobra.Command{
		Use:     "changes",
		Short:   "List what has changed at all sites, newest first, and what it affects",
		Example: "  aurumctl changes --since 24h",
		Args:    cobra.NoArgs,
		RunE: request[wire.Changes]{
			send: func(ctx context.Context, c *client.Client, _ []string) (*wire.Changes, error) {
				changes, err := c.Changes(ctx, since, page)
				if err == nil && changes.Truncated && a.format != formatJSON {
					changes.Truncated = false
					changes.Warnings = append(changes.Warnings, fmt.Sprintf("there are older changes: give --offset %d", page.Offset+len(changes.Results)))
				}
				return changes, err
			},
			table: render.Changes, csv: render.ChangesCSV, none: "No changes.", needsDaemon: true,
		}.on(a),
	}
	command.Flags().StringVar(&since, "since", "", "only those within this `DURATION`, such as 12h or 7d, or from this date")
	command.Flags().IntVar(&page.Limit, "limit", 200, "list at most this `NUMBER`, up to 1000")
	command.Flags().IntVar(&page.Offset, "offset", 0, "skip this `NUMBER` of the newest")
	return command
}
