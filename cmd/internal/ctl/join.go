package ctl

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// defaultRoutes is how many routes the terminal shows, where the first is nearly always the one.
const defaultRoutes = 3

func joinCommand(a *app) *cobra.Command {
	var asked wire.RouteRequest
	send := func(ctx context.Context, c *client.Client, args []string) (*wire.Routes, error) {
		if asked.Tables = args; asked.Limit == 0 && a.format == formatTable {
			asked.Limit = defaultRoutes
		}
		return c.Join(ctx, asked)
	}
	list := func(plain, withSQL func(io.Writer, *wire.Result) error) func(io.Writer, *wire.Routes) error {
		return func(to io.Writer, routes *wire.Routes) error {
			result := &wire.Result{Answer: routes.Answer, View: wire.ViewPaths, Paths: routes.Results}
			if asked.SQL != "" {
				return withSQL(to, result)
			}
			return plain(to, result)
		}
	}
	command := &cobra.Command{
		Use:   "join TABLE TABLE...",
		Short: "Show the ways to join tables, best first",
		Example: `  aurumctl join tickets products
  aurumctl join orders customers products --sql auto --limit 1
  aurumctl join staff staff`,
		Args: cobra.MinimumNArgs(2),
		RunE: request[wire.Routes]{
			send: send, csv: list(render.ResultCSV, render.JoinSQLCSV),
			table: list(func(to io.Writer, result *wire.Result) error { return render.Result(to, result, false) }, render.JoinSQL),
			none:  "No keys or shared values lead from one of these tables to the others.",
		}.on(a),
	}
	flags := command.Flags()
	flags.Var(oneOf(&asked.SQL, append(api.Dialects(), wire.AutoDialect)...), "sql", "write each as a statement for this engine; auto takes the first that you can run")
	flags.IntVar(&asked.Limit, "limit", 0, "show up to `N` ways (default 3, or 10 as JSON or CSV)")
	flags.IntVar(&asked.Hops, "hops", 0, "reach each table in up to `N` joins (default 6)")
	flags.BoolVar(&asked.Why, "why", false, "show the evidence for each hop")
	return command
}
