package ctl

import (
	"context"
	"errors"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"aurum/agent"
	"aurum/agent/api"
	"aurum/agent/mcp"
)

func mcpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the catalog to an assistant, over MCP on stdin and stdout",
		Long: `Serve the catalog to an assistant, over the Model Context Protocol on stdin and stdout.
The assistant starts this command. Its tools are search, describe, join_paths and srql; none writes, or reads a row.
--timeout limits each call (default ` + mcp.DefaultCallLimit.String() + `).`,
		Example: "  aurumctl mcp\n  aurumctl mcp --local ./exports",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options := mcp.Options{Version: agent.Version, Dialects: api.Dialects(), CallLimit: a.timeout, AwaitReady: a.daemonless()}
			if !a.timeoutGiven {
				options.CallLimit = mcp.DefaultCallLimit
			}
			a.timeout, a.startsAtOnce = noTimeout, true
			return a.connect(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				transport := &sdk.IOTransport{Reader: io.NopCloser(command.InOrStdin()), Writer: keptOpen{a.stdout}}
				err := mcp.New(s.client, options).Run(ctx, transport)
				if errors.Is(err, context.Canceled) {
					return nil // a signal is one of the ways in which an assistant ends its session
				}
				return err
			})
		},
	}
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
