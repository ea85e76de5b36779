package ctl

import (
	"context"

	"github.com/spf13/cobra"
)

func recoverCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "recover",
		Short: "Bring a survivor back from a lost quorum (admin)",
		Long: `Make this member the only voter of a federation that has lost most of its voters for good.
The other members follow it when they return, and voters are promoted again.

Run it on ONE survivor only: two recovered members would each lead a history of their own.
What the lost voters logged and this member never received is lost. It is refused while
there is a leader. If the voters can be started again, do that instead.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				answer, err := s.client.Recover(ctx)
				if err != nil {
					return err
				}
				return s.confirm(answer, "Recovered: this member is the only voter, and the others follow it when they return.")
			})
		},
	}
}
