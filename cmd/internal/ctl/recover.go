package ctl

import (
	"github.com/spf13/cobra"

	"aurum/agent/client"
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
		RunE: change(a, noArgs((*client.Client).Recover), "Recovered: this member is the only voter, and the others follow it when they return."),
	}
}
