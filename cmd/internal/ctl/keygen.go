package ctl

import (
	"fmt"

	"github.com/spf13/cobra"

	"aurum/agent"
)

func keygenCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "keygen",
		Short: "Print a new federation secret",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			a.started = true
			_, err := fmt.Fprintln(a.stdout, agent.NewSecret())
			return err
		},
	}
}
