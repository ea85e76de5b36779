package ctl

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/auth"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/cmd/internal/tokenflags"
)

func tokenCommand(a *app) *cobra.Command {
	return group("token", "Create, list and revoke the agent's API tokens (admin)", createTokenCommand(a), listTokensCommand(a), revokeTokenCommand(a))
}

func createTokenCommand(a *app) *cobra.Command {
	token := wire.TokenRequest{Role: string(auth.Reader)}
	command := &cobra.Command{
		Use:   "create NAME",
		Short: "Print a new token, which cannot be shown again",
		Args:  cobra.ExactArgs(1),
		RunE: request[wire.NewToken]{
			send: func(ctx context.Context, c *client.Client, args []string) (*wire.NewToken, error) {
				token.Name = args[0]
				return c.CreateToken(ctx, token)
			},
			table: printSecret, csv: printSecret, needsDaemon: true,
		}.on(a),
	}
	command.Flags().Var(oneOf(&token.Role, string(auth.Reader), string(auth.Curator), string(auth.Admin)), "role", "what the token may do")
	tokenflags.Add(command.Flags(), &token)
	return command
}

func printSecret(to io.Writer, token *wire.NewToken) error {
	_, err := fmt.Fprintln(to, render.Escape(token.Secret))
	return err
}

func listTokensCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the tokens, with their limits and last use",
		Args:  cobra.NoArgs,
		RunE:  request[wire.Tokens]{send: noArgs((*client.Client).Tokens), table: render.Tokens, csv: render.TokensCSV, none: noResults, needsDaemon: true}.on(a),
	}
}

func revokeTokenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "End a token's use at once",
		Args:  cobra.ExactArgs(1),
		RunE:  change(a, oneArg((*client.Client).RevokeToken), "Revoked ARG."),
	}
}
