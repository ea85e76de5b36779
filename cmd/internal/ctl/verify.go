package ctl

import (
	"time"

	"github.com/spf13/cobra"

	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// verifyTimeout leaves time to read a large table again for its example rows.
const verifyTimeout = time.Hour

func verifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "verify [TABLE]",
		Short:   "Replace estimates by exact figures, and report orphans and duplicates (curator)",
		Example: "  aurumctl verify\n  aurumctl verify orders",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: notEmpty("the table's name is empty: leave it out to verify every table"),
		RunE:    request[wire.Verification]{send: oneArg((*client.Client).Verify), table: render.Verification, csv: render.VerificationCSV, timeout: verifyTimeout}.on(a),
	}
}
