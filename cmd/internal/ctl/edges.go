package ctl

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"aurum/agent/api"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/lshshard"
)

func edgesCommand(a *app) *cobra.Command {
	var filter client.EdgeFilter
	var least float64
	command := &cobra.Command{
		Use:     "edges",
		Short:   "List every edge between two columns",
		Example: "  aurumctl edges --kind pkfk\n  aurumctl edges --kind jaccard --min 0.9 --format csv",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("min") {
				filter.Min = &least
			}
			if err := checkEdgeFilter(filter.Kinds, filter.Min); err != nil {
				return err
			}
			return a.ask(command.Context(), noTimeout, func(ctx context.Context, s *session) error {
				answer, err := streamEdges(ctx, s, filter)
				if err != nil {
					return err
				}
				return s.conclude(answer)
			})
		},
	}
	command.Flags().StringSliceVar(&filter.Kinds, "kind", nil, "only this `KIND`: pkfk, overlap, jaccard, cosine, name or range; repeatable")
	offer(command, "kind", "pkfk", "overlap", "jaccard", "cosine", "name", "range")
	command.Flags().Float64Var(&least, "min", 0, "only edges of at least this `WEIGHT`; below 0.5 it adds weak guesses at foreign keys")
	command.Flags().BoolVar(&filter.Classes, "classes", false, "list each class of equal columns once, not its pairs")
	return command
}

// checkEdgeFilter repeats the agent's checks, which under --local come only after all the profiling.
func checkEdgeFilter(kinds []string, least *float64) error {
	for _, kind := range kinds {
		if _, err := lshshard.ParseKind(kind); err != nil {
			return err
		}
	}
	if inRange := least == nil || (*least >= 0 && *least <= 1); !inRange {
		return errors.New("--min must be a weight from 0 to 1")
	}
	return nil
}

func joinsCommand(a *app) *cobra.Command {
	var guesses bool
	send := func(ctx context.Context, c *client.Client, args []string) (*wire.Joins, error) {
		return c.Joins(ctx, args[0], guesses, client.Page{Limit: api.MaxPageLength})
	}
	command := &cobra.Command{
		Use:   "joins TABLE",
		Short: "List the keys that join a table to others, or to itself",
		Args:  cobra.ExactArgs(1),
		RunE:  request[wire.Joins]{send: send, table: render.Joins, csv: render.JoinsCSV, none: noResults}.on(a),
	}
	command.Flags().BoolVar(&guesses, "guesses", false, "list the unlikely keys too")
	return command
}

func streamEdges(ctx context.Context, s *session, filter client.EdgeFilter) (*wire.Answer, error) {
	var list *render.EdgeList
	switch s.format {
	case formatJSON:
		answer, err := s.client.CopyEdges(ctx, filter, s.out)
		// Flushed even on failure, since the object's last line then holds the error.
		return answer, cmp.Or(err, s.out.Flush())
	case formatCSV:
		list = render.NewEdgeCSV(s.out)
	default:
		list, filter.Labels = render.NewEdgeTable(s.out), true
	}
	empty := true
	answer, err := s.client.Edges(ctx, filter, func(item client.EdgeItem) error {
		empty = false
		return list.Add(item)
	})
	if err != nil {
		return nil, err
	}
	if empty {
		s.noteNoResults()
	}
	return answer, list.Flush()
}
