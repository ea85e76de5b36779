package ctl

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// rulesTimeout leaves it to the agent's sql.time_limit to end a long read.
const rulesTimeout = time.Hour

const noKeptRules = "The table has no kept rules."

func rulesCommand(a *app) *cobra.Command {
	var kept bool
	command := &cobra.Command{
		Use:     "rules TABLE",
		Short:   "Find the dependencies and orders that hold for nearly all rows, and the rows that break them",
		Example: "  aurumctl rules stays\n  aurumctl rules keep stays dependency postcode town\n  aurumctl rules stays --kept",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ask := rulesRequest(oneArg((*client.Client).Rules), "No rule was found.")
			if kept {
				ask = rulesRequest(oneArg((*client.Client).KeptRules), noKeptRules)
			}
			return ask.on(a)(command, args)
		},
	}
	command.Flags().BoolVar(&kept, "kept", false, "list only the kept rules, as last checked, without reading the table")
	command.AddCommand(
		ruleCommand(a, "keep", "Have each new read of the table check a rule (curator)", (*client.Client).KeepRule),
		ruleCommand(a, "drop", "End the checks of a kept rule (curator)", (*client.Client).DropRule),
	)
	return command
}

func ruleCommand(a *app, name, summary string, send func(*client.Client, context.Context, wire.RuleRequest) (*wire.Rules, error)) *cobra.Command {
	ask := rulesRequest(func(ctx context.Context, c *client.Client, args []string) (*wire.Rules, error) {
		return send(c, ctx, wire.RuleRequest{Table: args[0], Kind: args[1], Columns: args[2:]})
	}, noKeptRules)
	ask.needsDaemon = true
	return &cobra.Command{
		Use:     name + " TABLE dependency|order COLUMN COLUMN...",
		Short:   summary,
		Example: "  aurumctl rules " + name + " stays dependency postcode town\n  aurumctl rules " + name + " stays order starts ends",
		Args:    cobra.MinimumNArgs(4),
		RunE:    ask.on(a),
	}
}

func rulesRequest(send sender[wire.Rules], none string) request[wire.Rules] {
	table := func(to io.Writer, answer *wire.Rules) error {
		answer.Truncated = false // its warnings name the limit, and the usual advice does not fit
		return render.Rules(to, answer)
	}
	return request[wire.Rules]{send: send, table: table, csv: render.RulesCSV, none: none, timeout: rulesTimeout}
}
