package ctl

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"aurum/agent/wire"
	"aurum/cmd/internal/render"
)

// verifyTimeout leaves time to read a large table again for its example rows.
const verifyTimeout = time.Hour

func verifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "verify [TABLE]",
		Short:   "Replace estimates by exact figures, and report orphans and duplicates",
		Example: "  aurumctl verify\n  aurumctl verify orders",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			table := ""
			if len(args) > 0 {
				if table = args[0]; table == "" {
					return errors.New("the table's name is empty: leave it out to verify every table")
				}
			}
			return a.ask(command.Context(), verifyTimeout, func(ctx context.Context, s *session) error {
				report, err := s.client.Verify(ctx, table)
				if err != nil {
					return err
				}
				return show(s, report, &report.Answer, func(to io.Writer, report *wire.Verification) error {
					names, err := s.names(ctx)
					if err != nil {
						return err
					}
					return render.Verification(to, report, names)
				}, render.VerificationCSV)
			})
		},
	}
}
