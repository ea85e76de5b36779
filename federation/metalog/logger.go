package metalog

import (
	"log/slog"

	"github.com/hashicorp/go-hclog"
)

// raftLogger sends raft's chatter to the debug level. The agent reports what matters in its own words.
func raftLogger(logger *slog.Logger) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{
		Name:        "raft",
		Level:       hclog.Info,
		DisableTime: true,
		Output:      slog.NewLogLogger(logger.Handler(), slog.LevelDebug).Writer(),
	})
}
