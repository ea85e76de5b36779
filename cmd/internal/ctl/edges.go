package ctl

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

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
		names, err := s.names(ctx)
		if err != nil {
			return nil, err
		}
		list = render.NewEdgeTable(s.out, names)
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
