package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
)

func describeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "describe TABLE",
		Short:   "Show one table's column profiles",
		Example: "  aurumctl describe orders\n  aurumctl describe sales/customers.csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.ask(command.Context(), defaultTimeout, func(ctx context.Context, s *session) error {
				description, err := s.client.Describe(ctx, args[0])
				if err != nil {
					return err
				}
				return show(s, description, &description.Answer, render.Description, render.DescriptionCSV)
			})
		},
	}
}
