package drills

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"aurum/agent"
	"aurum/cmd/internal/daemon"
	"aurum/config"
)

// The environment of the test binary when it runs as an agent.
const (
	runAsDaemon = "AURUM_TEST_DAEMON"
	// trapFolder makes the agent run at the short tick, and die at an epoch step that has a file in this folder.
	trapFolder = "AURUM_TEST_TRAPS"
)

var (
	tick     = 200 * time.Millisecond * slowdown()
	patience = time.Minute * slowdown()
)

func slowdown() time.Duration {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 3
	}
	return 1
}

func TestMain(m *testing.M) {
	switch {
	case os.Getenv(runAsDaemon) == "":
		// Drills mostly wait, so more of them than there are cores can run at once.
		_ = flag.Set("test.parallel", "4")
		os.Exit(m.Run())
	case os.Getenv(trapFolder) == "":
		os.Exit(daemon.Main(os.Args[1:], os.Stdout, os.Stderr))
	default:
		fmt.Fprintln(os.Stderr, "aurumd:", serveWithTraps(os.Args[len(os.Args)-1], os.Getenv(trapFolder)))
		os.Exit(1)
	}
}

func serveWithTraps(configFile, traps string) error {
	settings, err := config.Load(configFile)
	if err != nil {
		return err
	}
	logger := slog.New(trapHandler{slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}), traps})
	running, err := agent.Start(context.Background(), settings, agent.Options{Logger: logger, Tick: tick})
	if err != nil {
		return err
	}
	return errors.Join(running.Serve(context.Background()), running.Close())
}

// trapHandler kills the process when it logs a trapped step. Removing the file makes the trap spring only once.
type trapHandler struct {
	slog.Handler
	traps string
}

func (h trapHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return trapHandler{h.Handler.WithAttrs(attrs), h.traps}
}

func (h trapHandler) Handle(ctx context.Context, record slog.Record) error {
	err := h.Handler.Handle(ctx, record)
	if record.Message != "epoch step" {
		return err
	}
	for attr := range record.Attrs {
		if attr.Key == "step" && os.Remove(filepath.Join(h.traps, attr.Value.String())) == nil {
			_ = must(os.FindProcess(os.Getpid())).Kill()
			select {}
		}
	}
	return err
}
