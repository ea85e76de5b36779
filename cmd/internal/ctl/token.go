package ctl

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func tokenCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "token",
		Short: "Create, list and revoke the agent's API tokens (admin)",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(createTokenCommand(a), listTokensCommand(a), revokeTokenCommand(a))
	return command
}

func createTokenCommand(a *app) *cobra.Command {
	request := wire.TokenRequest{Role: string(auth.Reader)}
	command := &cobra.Command{
		Use:   "create NAME",
		Short: "Print a new token, which cannot be shown again",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				request.Name = args[0]
				token, err := s.client.CreateToken(ctx, request)
				if err != nil {
					return err
				}
				return show(s, token, &token.Answer, printSecret, printSecret)
			})
		},
	}
	command.Flags().Var(oneOf(&request.Role, string(auth.Reader), string(auth.Curator), string(auth.Admin)), "role", "what the token may do")
	command.Flags().BoolVar(&request.SQL, "sql", false, "let the token read rows with SQL, which no role does")
	return command
}

func printSecret(to io.Writer, token *wire.NewToken) error {
	_, err := fmt.Fprintln(to, render.Escape(token.Secret))
	return err
}

func listTokensCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the tokens' names and roles",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				tokens, err := s.client.Tokens(ctx)
				if err != nil {
					return err
				}
				if len(tokens.Results) == 0 {
					s.noteNoResults()
				}
				return show(s, tokens, &tokens.Answer, render.Tokens, render.TokensCSV)
			})
		},
	}
}

func revokeTokenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "End a token's use at once",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				answer, err := s.client.RevokeToken(ctx, args[0])
				if err != nil {
					return err
				}
				return s.confirm(answer, "Revoked "+args[0]+".")
			})
		},
	}
}
