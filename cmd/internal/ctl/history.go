package ctl

import (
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
