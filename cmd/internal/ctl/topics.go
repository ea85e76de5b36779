package ctl

import (
	"io"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func topicsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "topics",
		Short: "List the tables in labelled groups",
		Args:  cobra.NoArgs,
		RunE:  topicsRequest(a).on(a),
	}
	command.Flags().BoolVar(&a.expand, "expand", false, "list every table of each topic and family")
	return command
}

func topicsRequest(a *app) request[wire.Topics] {
	outline := func(to io.Writer, topics *wire.Topics) error { return render.Topics(to, topics, a.expand) }
	return request[wire.Topics]{send: noArgs((*client.Client).Topics), table: outline, csv: render.TopicsCSV, none: noResults}
}
