package ctl

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func linkCommand(a *app) *cobra.Command {
	return decideCommand(a, "link", "Confirm that a column refers to a key; a reader proposes it", (*client.Client).Link)
}

func unlinkCommand(a *app) *cobra.Command {
	return decideCommand(a, "unlink", "Remove a false join; a reader proposes it", (*client.Client).Unlink)
}

func decideCommand(a *app, name, summary string, send func(*client.Client, context.Context, wire.JoinRequest) (*wire.Decisions, error)) *cobra.Command {
	var reason string
	var forms, keyForms []string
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
		RunE: decisionsRequest(func(ctx context.Context, c *client.Client, args []string) (*wire.Decisions, error) {
			join := wire.JoinRequest{Reason: reason}
			if pairs := len(args) / 2; max(len(forms), len(keyForms)) > pairs {
				return nil, errors.New("give --form and --key-form at most once for each pair of columns")
			}
			at := func(given []string, i int) string { return append(slices.Clip(given), make([]string, len(args))...)[i] }
			for i := range len(args) / 2 {
				join.Pairs = append(join.Pairs, wire.JoinNames{From: args[2*i], To: args[2*i+1], Forms: wire.Forms{FromForm: at(forms, i), ToForm: at(keyForms, i)}})
			}
			return send(c, ctx, join)
		}).on(a),
	}
	command.Flags().StringVar(&reason, "reason", "", "say why, in this `TEXT`")
	if name == "link" {
		command.Example += "\n  aurumctl link shipments:client customers:id --form 'drop 5, integer'"
		command.Flags().StringArrayVar(&forms, "form", nil, "reduce the column by these `STEPS`; repeat it for each pair")
		command.Flags().StringArrayVar(&keyForms, "key-form", nil, "reduce the key by these `STEPS`")
	}
	return command
}

func proposalsCommand(a *app) *cobra.Command {
	var doubtful int
	command := &cobra.Command{
		Use:   "proposals",
		Short: "List the open proposals, and the most doubtful inferred joins",
		Args:  cobra.NoArgs,
		RunE: request[wire.Proposals]{
			send: func(ctx context.Context, c *client.Client, _ []string) (*wire.Proposals, error) {
				return c.Proposals(ctx, doubtful)
			},
			table: render.Proposals, csv: render.ProposalsCSV, none: "No open proposals.",
		}.on(a),
	}
	command.Flags().IntVar(&doubtful, "doubtful", 10, "offer up to `N` doubtful joins")
	command.AddCommand(
		reviewCommand(a, "accept", "Give a proposal effect (curator)", (*client.Client).Accept),
		reviewCommand(a, "reject", "Close a proposal with no effect (curator)", (*client.Client).Reject),
	)
	return command
}

func undoCommand(a *app) *cobra.Command {
	return reviewCommand(a, "undo", "End a decision, or open a rejected proposal again (curator)", (*client.Client).Undo)
}

func reviewCommand(a *app, name, summary string, send func(*client.Client, context.Context, string) (*wire.Decisions, error)) *cobra.Command {
	return &cobra.Command{
		Use:   name + " ID",
		Short: summary,
		Args:  cobra.ExactArgs(1),
		RunE:  decisionsRequest(oneArg(send)).on(a),
	}
}

func decisionsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "decisions",
		Short: "List every proposal and decision on a join, and the proposed notes",
		Args:  cobra.NoArgs,
		RunE:  decisionsRequest(noArgs((*client.Client).Decisions)).on(a),
	}
}

func decisionsRequest(send sender[wire.Decisions]) request[wire.Decisions] {
	return request[wire.Decisions]{send: send, table: render.Decisions, csv: render.DecisionsCSV, none: noResults, needsDaemon: true}
}

// curationCommands are those by which people add to the catalog.
func curationCommands(a *app) []*cobra.Command {
	return []*cobra.Command{noteCommand(a), linkCommand(a), unlinkCommand(a), proposalsCommand(a), decisionsCommand(a), undoCommand(a), accessCommand(a), rulesCommand(a)}
}
