package ctl

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func cacheCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "cache",
		Short: "Keep columns as Parquet, so that SQL spares their source (curator)",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(addToCacheCommand(a), listCacheCommand(a), dropFromCacheCommand(a))
	return command
}

func addToCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "add TABLE [COLUMN]...",
		Short:   "Read these columns, or all, in place of the table's former copy",
		Example: "  aurumctl cache add suppliers name address.city",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if a.daemonless() {
				return errors.New("this command needs a running agent, not --local")
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				added, err := s.client.AddToCache(ctx, wire.CacheRequest{Table: args[0], Columns: args[1:]})
				if err != nil {
					return err
				}
				return show(s, added, &added.Answer, render.CacheAdded, render.CacheCSV)
			})
		},
	}
}

func listCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the cached tables, with their age and state",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				cache, err := s.client.Cache(ctx)
				if err != nil {
					return err
				}
				if len(cache.Results) == 0 {
					s.noteNoResults()
				}
				return show(s, cache, &cache.Answer, render.Cache, render.CacheCSV)
			})
		},
	}
}

func dropFromCacheCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop TABLE",
		Short: "Delete a table's cached copy",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.administer(command, func(ctx context.Context, s *session) error {
				answer, err := s.client.DropFromCache(ctx, args[0])
				if err != nil {
					return err
				}
				return s.confirm(answer, "Dropped the cached copy of "+args[0]+".")
			})
		},
	}
}

// noteCached tells of cached rows in every format, since CSV and Parquet have no place for it.
func (s *session) noteCached(reads []wire.CachedRead) {
	for _, read := range reads {
		_, _ = fmt.Fprintln(s.stderr, "note:", render.CachedRead(read))
	}
}
