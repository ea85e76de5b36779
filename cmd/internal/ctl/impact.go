package ctl

import (
	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func impactCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "impact TABLE|COLUMN",
		Short:   "List all that is made from a table or a column, or reads it, and whom to tell",
		Example: "  aurumctl impact orders:discount",
		Args:    cobra.ExactArgs(1),
		RunE:    request[wire.Impact]{send: oneArg((*client.Client).Impact), table: render.Impact, csv: render.ImpactCSV}.on(a),
	}
}
