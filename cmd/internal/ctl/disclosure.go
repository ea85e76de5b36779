package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func disclosureCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "disclosure",
		Short: "Show what this site shares or would share, column by column (curator)",
		Long: `Show what this site shares with its federation, or would share, column by column.
A column is guessable if a member could recover its values by testing guesses against its hashes.

With --config no agent need run: the sources are read here, no other site is contacted,
and data_dir is left alone, so notes and decisions are not listed: the running agent lists them.
--format json adds every shared count, range, shape and key.`,
		Example: "  aurumctl disclosure\n  aurumctl disclosure --config aurum.yaml\n  aurumctl disclosure --local ./exports",
		Args:    cobra.NoArgs,
		RunE: request[wire.Disclosure]{
			send: func(ctx context.Context, c *client.Client, _ []string) (*wire.Disclosure, error) {
				disclosure, err := c.Disclosure(ctx)
				if err == nil && a.refusesValueSearch {
					disclosure.ValueSearch = false
				}
				return disclosure, err
			},
			table: render.Disclosure, csv: render.DisclosureCSV,
		}.on(a),
	}
	command.Flags().StringVarP(&a.configFile, "config", "c", "", "read the sources of this configuration `FILE`, with no daemon")
	return command
}
