package daemon

import (
	"context"
	"fmt"
	"io"

	"aurum/agent"
	"aurum/cmd/internal/render"
	"aurum/config"
)

// check tries each source, and prints what is wrong.
func check(ctx context.Context, settings *config.Config, out io.Writer) error {
	if _, err := settings.API.Certificate(); err != nil {
		return err
	}
	if _, err := settings.API.SignIn.Authorities(); err != nil {
		return err
	}
	if err := agent.CheckFunctions(settings); err != nil {
		return err
	}
	fmt.Fprintln(out, "The configuration is valid.")
	for _, fault := range settings.UnknownSQLSources() {
		fmt.Fprintln(out, "warning:", render.Escape(fault))
	}
	failed := 0
	for _, source := range agent.Check(ctx, settings) {
		verdict, summary := "ok", render.Plural(int64(source.Tables), "table")
		if len(source.Faults) > 0 {
			verdict = "FAILED"
			failed++
		}
		if source.Checked < source.Tables {
			summary += fmt.Sprintf(", of which %d were opened", source.Checked)
		}
		if source.OtherFiles > 0 {
			summary += ", and " + render.Plural(int64(source.OtherFiles), "file") + " of other kinds"
		}
		fmt.Fprintf(out, "%-7s%s: %s\n", verdict, render.Escape(source.Name), summary)
		for _, fault := range source.Faults {
			fmt.Fprintf(out, "       %s\n", render.Escape(fault))
		}
		for _, doubt := range source.Doubts {
			fmt.Fprintf(out, "       warning: %s\n", render.Escape(doubt))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s cannot be read in full", failed, render.Plural(int64(len(settings.Sources)), "source"))
	}
	return ctx.Err()
}
