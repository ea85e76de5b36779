package ctl

import (
	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

func describeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "describe TABLE",
		Short:   "Show one table's column profiles",
		Example: "  aurumctl describe orders\n  aurumctl describe sales/customers.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    describeRequest().on(a),
	}
}

func describeRequest() request[wire.Description] {
	return request[wire.Description]{send: oneArg((*client.Client).Describe), table: render.Description, csv: render.DescriptionCSV}
}
