package ctl

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// defaultFound is how many tables a search shows in the terminal.
const defaultFound = 10

func searchCommand(a *app) *cobra.Command {
	var asked wire.SearchRequest
	send := func(ctx context.Context, c *client.Client, args []string) (*wire.Search, error) {
		asked.Text, asked.Fold = strings.Join(args, " "), a.format == formatTable && !a.expand
		if asked.Limit == 0 && a.format == formatTable {
			asked.Limit = defaultFound
		}
		found, err := c.Search(ctx, asked)
		if err == nil && a.format == formatTable {
			found.Truncated = false // the list says how many more there are
		}
		return found, err
	}
	command := &cobra.Command{
		Use:   "search TEXT...",
		Short: "Ask in plain words, and get the tables that answer",
		Example: `  aurumctl search payments by customer country
  aurumctl search "Kestrelby Roasters"
  aurumctl search invoices --site finance --tag certified`,
		Args: cobra.MinimumNArgs(1),
		RunE: request[wire.Search]{send: send, table: render.Search, csv: render.SearchCSV, none: "No table matches."}.on(a),
	}
	flags := command.Flags()
	flags.IntVar(&asked.Limit, "limit", 0, "show up to `N` tables (default 10, or 50 as JSON or CSV)")
	flags.StringVar(&asked.Site, "site", "", "only the tables of this `SITE`")
	flags.StringVar(&asked.Source, "source", "", "only the tables of this `SOURCE`")
	flags.StringVar(&asked.Tag, "tag", "", "only the tables with this `TAG`")
	flags.StringVar(&asked.Owner, "owner", "", "only the tables of this `OWNER`")
	flags.StringVar(&asked.TableKind, "kind", "", "only tables of this `KIND`: original, copy, summary, lookup, family or view")
	flags.BoolVar(&a.expand, "expand", false, "list every member of a family")
	return command
}
