package ctl

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func linkCommand(a *app) *cobra.Command {
	return joinCommand(a, "link", "Confirm that a column refers to a key; a reader proposes it", (*client.Client).Link)
}

func unlinkCommand(a *app) *cobra.Command {
	return joinCommand(a, "unlink", "Remove a false join; a reader proposes it", (*client.Client).Unlink)
}

func joinCommand(a *app, name, summary string, send func(*client.Client, context.Context, wire.JoinRequest) (*wire.Decisions, error)) *cobra.Command {
	var request wire.JoinRequest
	command := &cobra.Command{
		Use:     name + " COLUMN KEY [COLUMN KEY]...",
		Short:   summary,
		Example: "  aurumctl " + name + " orders:customer_id customers:id",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args)%2 != 0 {
				return errors.New("give a column and its key, or several such pairs for a composite key")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			for pair := range slices.Chunk(args, 2) {
				request.Pairs = append(request.Pairs, wire.JoinNames{From: pair[0], To: pair[1]})
			}
			return a.administer(command, func(ctx context.Context, s *session) error {
				made, err := send(s.client, ctx, request)
				if err != nil {
					return err
				}
				return s.showDecisions(ctx, made)
			})
		},
	}
	command.Flags().StringVar(&request.Reason, "reason", "", "say why, in this `TEXT`")
	return command
}

func proposalsCommand(a *app) *cobra.Command {
	var doubtful int
	command := &cobra.Command{
		Use:   "proposals",
		Short: "List the open proposals, and the most doubtful inferred joins",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.ask(command.Context(), defaultTimeout, func(ctx context.Context, s *session) error { return runProposals(ctx, s, doubtful) })
		},
	}
	command.Flags().IntVar(&doubtful, "doubtful", 10, "offer up to `N` doubtful joins")
	command.AddCommand(
		reviewCommand(a, "accept", "Give a proposal effect (curator)", (*client.Client).Accept),
		reviewCommand(a, "reject", "Close a proposal with no effect (curator)", (*client.Client).Reject),
	)
	return command
}

func runProposals(ctx context.Context, s *session, doubtful int) error {
	proposals, err := s.client.Proposals(ctx, doubtful)
	if err != nil {
		return err
	}
	if len(proposals.Results) == 0 {
		s.note("No open proposals.")
	}
	table := func(to io.Writer, proposals *wire.Proposals) error {
		names, err := s.names(ctx)
		if err != nil {
			return err
		}
		return render.Proposals(to, proposals, names)
	}
	return show(s, proposals, &proposals.Answer, table, render.ProposalsCSV)
}

func undoCommand(a *app) *cobra.Command {
	return reviewCommand(a, "undo", "End a decision, or open a rejected proposal again (curator)", (*client.Client).Undo)
}

func reviewCommand(a *app, name, summary string, send func(*client.Client, context.Context, string) (*wire.Decisions, error)) *cobra.Command {
	return &cobra.Command{
		Use:   name + " ID",
		Short: summary,
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				changed, err := send(s.client, ctx, args[0])
				if err != nil {
					return err
				}
				return s.showDecisions(ctx, changed)
			})
		},
	}
}

func decisionsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "decisions",
		Short: "List every proposal and decision on a join",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				decisions, err := s.client.Decisions(ctx)
				if err != nil {
					return err
				}
				if len(decisions.Results) == 0 {
					s.noteNoResults()
				}
				return s.showDecisions(ctx, decisions)
			})
		},
	}
}

func (s *session) showDecisions(ctx context.Context, decisions *wire.Decisions) error {
	table := func(to io.Writer, decisions *wire.Decisions) error {
		names, err := s.names(ctx)
		if err != nil {
			return err
		}
		return render.Decisions(to, decisions.Results, names)
	}
	return show(s, decisions, &decisions.Answer, table, render.DecisionsCSV)
}
