package daemon

import (
	"fmt"
	"io"
	"log/slog"

	"aurum/agent"
)

// output returns the options by which an agent reports: its log, and for a person, where the web catalog is.
func (f *flags) output(stdout, stderr io.Writer) (agent.Options, error) {
	levels := &slog.HandlerOptions{Level: f.logLevel}
	switch f.logFormat {
	case "json":
		return agent.Options{Logger: slog.New(slog.NewJSONHandler(stderr, levels))}, nil
	case "text":
		return agent.Options{
			Logger:  slog.New(slog.NewTextHandler(stderr, levels)),
			Serving: func(url string) { fmt.Fprintf(stdout, "\n  Open the web catalog at %s\n\n", url) },
		}, nil
	}
	return agent.Options{}, fmt.Errorf("--log-format is text or json, not %q", f.logFormat)
}
