package ctl

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func topicsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "topics",
		Short: "List the tables in labelled groups",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.ask(command.Context(), defaultTimeout, runTopics)
		},
	}
	command.Flags().BoolVar(&a.expand, "expand", false, "list every table of each topic and family")
	return command
}

func runTopics(ctx context.Context, s *session) error {
	topics, err := s.client.Topics(ctx)
	if err != nil {
		return err
	}
	if len(topics.Results) == 0 {
		s.noteNoResults()
	}
	outline := func(to io.Writer, topics *wire.Topics) error {
		names, err := s.names(ctx)
		if err != nil {
			return err
		}
		return render.Topics(to, topics.Results, names, s.expand)
	}
	return show(s, topics, &topics.Answer, outline, render.TopicsCSV)
}
