package ctl

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func statusCommand(a *app) *cobra.Command {
	var wait bool
	var members int
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show the agent's health",
		Example: "  aurumctl status --wait --timeout 10m",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if members < 1 {
				return errors.New("--members must be at least 1")
			}
			if members > 1 && len(a.local) > 0 {
				return errors.New("--local has one member only")
			}
			timeout := defaultTimeout
			if wait {
				timeout = noTimeout
			}
			return a.connect(command.Context(), timeout, func(ctx context.Context, s *session) error {
				return runStatus(ctx, s, wait, members)
			})
		},
	}
	command.Flags().BoolVar(&wait, "wait", false, "keep trying until the agent answers and its snapshot covers every source")
	command.Flags().IntVar(&members, "members", 1, "count as ready only with `N` members alive")
	return command
}

func runStatus(ctx context.Context, s *session, wait bool, members int) (err error) {
	var status *wire.Status
	if wait {
		status, err = s.wait(ctx, client.WaitOptions{Members: members, RetryUnreachable: true})
	} else {
		status, err = s.client.Status(ctx, members)
	}
	if err != nil {
		return err
	}
	return request[wire.Status]{table: render.Status, csv: render.StatusCSV}.show(s, status)
}
