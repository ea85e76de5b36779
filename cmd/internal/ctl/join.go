package ctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// defaultRoutes is how many routes the terminal shows, where the first is nearly always the one.
const defaultRoutes = 3

func joinCommand(a *app) *cobra.Command {
	var asked wire.RunRequest
	var output rowOutput
	send := func(ctx context.Context, c *client.Client, args []string) (*wire.Routes, error) {
		if asked.Tables = args; asked.Limit == 0 && a.format == formatTable && asked.RouteID == "" {
			asked.Limit = defaultRoutes
		}
		if asked.Run {
			return c.RunJoin(ctx, asked)
		}
		return c.Join(ctx, asked.RouteRequest)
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
	table := list(func(to io.Writer, result *wire.Result) error { return render.Result(to, result, false) }, render.JoinSQL)
	routes := request[wire.Routes]{
		send: send, csv: list(render.ResultCSV, render.JoinSQLCSV),
		table: func(to io.Writer, routes *wire.Routes) error {
			at := slices.IndexFunc(routes.Results, func(path wire.Path) bool { return path.Run != nil })
			if err := table(to, routes); err != nil || at < 0 {
				return err
			}
			return render.JoinRun(to, at+1, routes.Results[at])
		},
		none: "No keys or shared values lead from one of these tables to the others.",
	}
	command := &cobra.Command{
		Use:   "join TABLE TABLE...",
		Short: "Show the ways to join tables, best first",
		Example: `  aurumctl join tickets products
  aurumctl join orders customers products --sql auto --limit 1
  aurumctl join staff staff
  aurumctl join orders customers --run -o orders.xlsx`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if !asked.Run {
				if output.path != "" || asked.Route != 0 || asked.RouteID != "" || isBinary(a.format) {
					return errors.New("-o, --route, --route-id and the formats xlsx and parquet are for a route's rows: add --run")
				}
				return routes.on(a)(command, args)
			}
			if err := output.check(command, a); err != nil {
				return err
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				if output.path == "" && (a.format == formatTable || a.format == formatJSON) {
					return routes.run(ctx, s, args...)
				}
				asked.Tables = args
				return writeRoute(ctx, s, asked, &output)
			})
		},
	}
	flags := command.Flags()
	flags.Var(oneOf(&asked.SQL, append(api.Dialects(), wire.AutoDialect)...), "sql", "write each as a statement for this engine; auto takes the first that you can run")
	flags.IntVar(&asked.Limit, "limit", 0, "show up to `N` ways (default 3, or 10 as JSON or CSV)")
	flags.IntVar(&asked.Hops, "hops", 0, "reach each table in up to `N` joins (default 6)")
	flags.BoolVar(&asked.Why, "why", false, "show the evidence for each hop")
	flags.BoolVar(&asked.Run, "run", false, "run a route where its tables lie, count its rows and show the first; with -o or as CSV, write them all")
	flags.IntVar(&asked.Route, "route", 0, "run route `N` (default 1)")
	flags.StringVar(&asked.RouteID, "route-id", "", "run the route that has this `ID` in the JSON, whatever its place is now")
	output.addFlags(command, a)
	return command
}

func writeRoute(ctx context.Context, s *session, asked wire.RunRequest, output *rowOutput) error {
	end, err := output.write(ctx, s, s.client.JoinRows(asked))
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(s.stderr, "note: the route ran on %s, and gave %s\n", render.Escape(end.RanOnText), render.Plural(end.Rows, "row"))
	return s.concludeRows(end)
}
