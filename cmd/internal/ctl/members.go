package ctl

import (
	"context"

	"github.com/spf13/cobra"

	"aurum/cmd/internal/render"
)

func membersCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "members",
		Short: "List the federation's sites, and each one's share of the work",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.connect(command.Context(), defaultTimeout, func(ctx context.Context, s *session) error {
				members, err := s.client.Members(ctx)
				if err != nil {
					return err
				}
				return show(s, members, &members.Answer, render.Members, render.MembersCSV)
			})
		},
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
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				answer, err := s.client.RemoveMember(ctx, args[0])
				if err != nil {
					return err
				}
				return s.confirm(answer, "Removed "+args[0]+".")
			})
		},
	}
}
