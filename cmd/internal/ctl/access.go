package ctl

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func accessCommand(a *app) *cobra.Command {
	return group("access", "Ask the owners of tables for access, and answer such requests", accessRequestCommand(a), accessListCommand(a), accessAnswerCommand(a))
}

func accessRequestCommand(a *app) *cobra.Command {
	var ask wire.AccessAsk
	command := &cobra.Command{
		Use:   "request [TABLE...] --reason TEXT",
		Short: "Ask each owning site for the columns that join the tables, or for one whole table",
		Example: `  aurumctl access request tickets payments --need payments:amount --reason "Refunds by kind of complaint"
  aurumctl access request payroll --reason "The yearly audit"`,
		RunE: accessRequests(func(ctx context.Context, c *client.Client, args []string) (*wire.AccessRequests, error) {
			if len(args) == 1 {
				ask.Needs = append(ask.Needs, args[0])
			} else {
				ask.Tables = args
			}
			if len(args) < 2 && ask.Route+ask.Hops != 0 {
				return nil, errors.New("--route and --hops choose among the routes between two tables or more")
			}
			return c.RequestAccess(ctx, ask)
		}).on(a),
	}
	flags := command.Flags()
	flags.StringVar(&ask.Reason, "reason", "", "say what you need them for, in this `TEXT`")
	flags.StringArrayVar(&ask.Needs, "need", nil, "also ask for this column or whole table, by its `NAME`; repeatable")
	flags.IntVar(&ask.Route, "route", 0, "take route `N` of those that join lists (default 1)")
	flags.IntVar(&ask.Hops, "hops", 0, "reach each table in up to `N` joins (default 6)")
	flags.BoolVar(&ask.DryRun, "dry-run", false, "only show what would be asked of whom")
	return command
}

func accessListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List your requests with their answers and, for a curator, those to this site",
		Args:  cobra.NoArgs,
		RunE:  accessRequests(allAccessRequests).on(a),
	}
}

func allAccessRequests(ctx context.Context, c *client.Client, _ []string) (*wire.AccessRequests, error) {
	all, err := c.AccessRequests(ctx, 0, api.MaxPageLength)
	for err == nil && all.Truncated {
		var next *wire.AccessRequests
		if next, err = c.AccessRequests(ctx, len(all.Results), api.MaxPageLength); err == nil {
			all.Results, all.Truncated = append(all.Results[:next.Offset], next.Results...), next.Truncated
			all.Limit, all.Total = len(all.Results), next.Total
		}
	}
	return all, err
}

func accessAnswerCommand(a *app) *cobra.Command {
	states := map[string]string{"approve": wire.AccessApproved, "decline": wire.AccessDeclined}
	return &cobra.Command{
		Use:     "answer ID approve|decline [TEXT]",
		Short:   "Answer a request to this site; this changes no permission (curator)",
		Example: `  aurumctl access answer ID approve "Ana will send you a token today"`,
		Args: cobra.MatchAll(cobra.RangeArgs(2, 3), func(_ *cobra.Command, args []string) error {
			if states[args[1]] == "" {
				return fmt.Errorf("the answer is approve or decline, not %q", args[1])
			}
			return nil
		}),
		RunE: accessRequests(func(ctx context.Context, c *client.Client, args []string) (*wire.AccessRequests, error) {
			return c.AnswerAccess(ctx, wire.AccessReply{ID: args[0], State: states[args[1]], Text: append(args, "")[2]})
		}).on(a),
	}
}

func accessRequests(send sender[wire.AccessRequests]) request[wire.AccessRequests] {
	return request[wire.AccessRequests]{send: send, table: render.AccessRequests, csv: render.AccessRequestsCSV, none: "No requests for access.", needsDaemon: true}
}
