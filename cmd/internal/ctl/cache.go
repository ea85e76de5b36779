package ctl

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func cacheCommand(a *app) *cobra.Command {
	return group("cache", "Keep columns as Parquet, so that SQL spares their source (curator, with the permission sql)",
		addToCacheCommand(a), listCacheCommand(a), dropFromCacheCommand(a))
}

func addToCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "add TABLE [COLUMN]...",
		Short:   "Read these columns, or all, in place of the table's former copy",
		Example: "  aurumctl cache add suppliers name address.city",
		Args:    cobra.MinimumNArgs(1),
		RunE: request[wire.Cache]{
			send: func(ctx context.Context, c *client.Client, args []string) (*wire.Cache, error) {
				return c.AddToCache(ctx, wire.CacheRequest{Table: args[0], Columns: args[1:]})
			},
			table: render.CacheAdded, csv: render.CacheCSV, timeout: noTimeout, needsDaemon: true,
		}.on(a),
	}
}

func listCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the cached tables, with their age and state",
		Args:  cobra.NoArgs,
		RunE:  request[wire.Cache]{send: noArgs((*client.Client).Cache), table: render.Cache, csv: render.CacheCSV, none: noResults, needsDaemon: true}.on(a),
	}
}

func dropFromCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop TABLE",
		Short: "Delete a table's cached copy",
		Args:  cobra.ExactArgs(1),
		RunE:  change(a, oneArg((*client.Client).DropFromCache), "Dropped the cached copy of ARG."),
	}
}

// noteCached tells of cached rows in every format, since CSV and Parquet have no place for it.
func (s *session) noteCached(reads []wire.CachedRead) {
	for _, read := range reads {
		_, _ = fmt.Fprintln(s.stderr, "note:", render.CachedRead(read))
	}
}
