package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func lineageCommand(a *app) *cobra.Command {
	var upstream, downstream bool
	command := &cobra.Command{
		Use:   "lineage COLUMN|TABLE",
		Short: "Show what a column or a table is made from, and what it goes into",
		Example: `  aurumctl lineage spend:total
  aurumctl lineage orders --downstream`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			direction := ""
			switch {
			case upstream && !downstream:
				direction = wire.Upstream
			case downstream && !upstream:
				direction = wire.Downstream
			}
			return request[wire.Lineage]{
				send: func(ctx context.Context, c *client.Client, args []string) (*wire.Lineage, error) {
					return c.Lineage(ctx, args[0], direction)
				},
				table: render.Lineage, csv: render.LineageCSV,
			}.on(a)(command, args)
		},
	}
	command.Flags().BoolVar(&upstream, "upstream", false, "show only what it is made from")
	command.Flags().BoolVar(&downstream, "downstream", false, "show only what it goes into")
	return command
}
