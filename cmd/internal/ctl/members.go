package ctl

import (
	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func membersCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "members",
		Short: "List the federation's sites, and each one's share of the work",
		Args:  cobra.NoArgs,
		RunE:  request[wire.Members]{send: noArgs((*client.Client).Members), table: render.Members, csv: render.MembersCSV}.on(a),
	}
	command.AddCommand(removeMemberCommand(a))
	return command
}

func removeMemberCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "remove SITE",
		Short: "Retire a site and its tables (admin)",
		Long: `Retire a site: it loses its vote and its share of the work, and its tables leave the graph.

The site keeps the federation's secret, and can rejoin once its data_dir/log folder is deleted.
To shut it out for good, change the secret.`,
		Args: cobra.ExactArgs(1),
		RunE: change(a, oneArg((*client.Client).RemoveMember), "Removed ARG."),
	}
}
