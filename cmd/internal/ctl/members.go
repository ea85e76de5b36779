package ctl

import (
	"context"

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
	command.AddCommand(approveMemberCommand(a), removeMemberCommand(a))
	return command
}

func removeMemberCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "remove SITE",
		Short: "Retire a site and its tables (admin)",
		Long: `Retire a site: it loses its vote and its share of the work, and its tables leave the graph.

The members shut it out at once. It still holds the secret, so from then on every new site waits for "members approve".`,
		Args: cobra.ExactArgs(1),
		RunE: change(a, oneArg((*client.Client).RemoveMember), "Removed ARG."),
	}
}

func approveMemberCommand(a *app) *cobra.Command {
	var key string
	approve := func(ctx context.Context, c *client.Client, args []string) (*wire.Approved, error) {
		return c.ApproveMember(ctx, wire.Approval{Site: args[0], Key: key})
	}
	command := &cobra.Command{
		Use:   "approve SITE",
		Short: "Let a waiting site in (admin)",
		Long: `Let a site in that waits: a new one, or a member that has lost its key.

Anyone with the secret can wait under any name. Ask that site's operator for the key that "aurumctl status" shows there, and give it with --key.`,
		Args: cobra.ExactArgs(1),
		RunE: request[wire.Approved]{send: approve, table: render.Approved, csv: render.Approved, needsDaemon: true}.on(a),
	}
	command.Flags().StringVar(&key, "key", "", "approve only the key with this `fingerprint`")
	return command
}
