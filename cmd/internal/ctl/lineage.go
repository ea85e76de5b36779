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
		Short: "Show what a column or a table is made from, and which views it goes into",
		Example: `  aurumctl lineage spend:total
  aurumctl lineage orders --downstream`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			direction, none := "", "It is made from no other table, and no view uses it."
			switch {
			case upstream && !downstream:
				direction, none = wire.Upstream, "It is made from no other table."
			case downstream && !upstream:
				direction, none = wire.Downstream, "No view uses it."
			}
			return request[wire.Lineage]{
				send: func(ctx context.Context, c *client.Client, args []string) (*wire.Lineage, error) {
					return c.Lineage(ctx, args[0], direction)
				},
				table: render.Lineage, csv: render.LineageCSV, none: none,
			}.on(a)(command, args)
		},
	}
	command.Flags().BoolVar(&upstream, "upstream", false, "show only what it is made from")
	command.Flags().BoolVar(&downstream, "downstream", false, "show only what it goes into")
	return command
}
