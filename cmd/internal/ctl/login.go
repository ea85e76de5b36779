package ctl

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func loginCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "login",
		Short: "Sign in through your company's provider",
		Long: `Sign in through your company's provider, by confirming a code in any browser.
Later commands use the session with that agent's address only, unless they are given a token.`,
		Example: "  aurumctl login --addr https://finance.example.org:7420",
		Args:    cobra.NoArgs,
		RunE:    request[wire.Caller]{send: a.login, table: render.SignedIn, csv: render.SignedIn, timeout: noTimeout, needsDaemon: true}.on(a),
	}
}

// login answers with the caller, so that no format prints the session's secret.
func (a *app) login(ctx context.Context, c *client.Client, _ []string) (*wire.Caller, error) {
	if !c.Private() {
		return nil, errors.New("a session is never sent over plain HTTP off loopback: give an https:// address")
	}
	session, err := c.SignIn(ctx, func(link, code string) {
		fmt.Fprintf(a.stderr, "Open %s\nand confirm the code %s\n", render.Escape(link), render.Escape(code))
	})
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return nil, errors.New(refusal.Message) // without the advice to sign in
	} else if err != nil {
		return nil, err
	}
	_ = a.endKeptSession(ctx, c.Address()) // nobody holds it once it is replaced, and it expires by itself
	if a.token != "" {
		fmt.Fprintln(a.stderr, "warning: $AURUM_TOKEN or --token comes before the session, so unset it")
	}
	return &session.Caller, keepSession(c.Address(), session.Secret)
}

func logoutCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "logout [PERSON]",
		Short: "End your session, or all of another person's (admin)",
		Args:  cobra.MatchAll(cobra.MaximumNArgs(1), notEmpty("the person's name is empty")),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return change(a, oneArg((*client.Client).EndSessions), "Ended the sessions of ARG.")(command, args)
			}
			return change(a, a.logout, "Signed out.")(command, args)
		},
	}
}

// logout keeps the file if the agent cannot be told, so that it can be tried again.
func (a *app) logout(ctx context.Context, c *client.Client, _ []string) (*wire.Answer, error) {
	if keptSession(c.Address()) == "" {
		return nil, fmt.Errorf("you are not signed in at %s", c.Address())
	}
	if err := a.endKeptSession(ctx, c.Address()); err != nil {
		return nil, fmt.Errorf("the session has not ended: %w", err)
	}
	return new(wire.Done()), forgetSession(c.Address())
}

// endKeptSession succeeds if there is no session, or if it has ended already.
func (a *app) endKeptSession(ctx context.Context, address string) error {
	secret := keptSession(address)
	if secret == "" {
		return nil
	}
	holder, err := client.New(address, client.Options{Token: secret, CACert: a.caCert})
	if err != nil {
		return err
	}
	if _, err := holder.SignOut(ctx); !client.HasCode(err, wire.CodeUnauthorized) {
		return err
	}
	return nil
}
