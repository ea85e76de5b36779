package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
)

func disclosureCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "disclosure",
		Short: "Show what this site shares or would share, column by column (curator)",
		Long: `Show what this site shares with its federation, or would share, column by column.
A column is guessable if a member could recover its values by testing guesses against its hashes.

With --config no agent need run: the sources are read here, no other site is contacted,
and data_dir is left alone. --format json adds every shared count, range, shape and key.`,
		Example: "  aurumctl disclosure\n  aurumctl disclosure --config aurum.yaml\n  aurumctl disclosure --local ./exports",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.ask(command.Context(), defaultTimeout, runDisclosure)
		},
	}
	command.Flags().StringVarP(&a.configFile, "config", "c", "", "read the sources of this configuration `FILE`, with no daemon")
	return command
}

func runDisclosure(ctx context.Context, s *session) error {
	disclosure, err := s.client.Disclosure(ctx)
	if err != nil {
		return err
	}
	if s.refusesValueSearch {
		disclosure.ValueSearch = false
	}
	return show(s, disclosure, &disclosure.Answer, render.Disclosure, render.DisclosureCSV)
}
