// Package daemon is the aurumd program.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"aurum/agent"
	"aurum/agent/client"
	"aurum/agent/wire"
	"aurum/cmd/internal/render"
	"aurum/config"
)

// The exit statuses other than success.
const (
	exitFailure = 1
	exitUsage   = 2
)

type flags struct {
	config, listen, dataDir string
	logFormat               string
	logLevel                slog.Level
	check, sql, attached    bool
	accepted                bool // the command line was accepted, so a later error is not one of usage
}

// Main runs aurumd until it is signalled to stop, and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	var f flags
	command := &cobra.Command{
		Use:               "aurumd {--config FILE | PATH...}",
		Short:             "Profile a site's sources, and answer questions about them",
		Example:           "  aurumd ./exports shop.db\n  aurumd --config aurum.yaml",
		Version:           agent.Version,
		Args:              cobra.ArbitraryArgs,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		SilenceErrors:     true,
		SilenceUsage:      true,
		RunE: func(command *cobra.Command, paths []string) error {
			options, err := f.output(stdout, stderr)
			if err != nil {
				return err
			}
			loaded := stampOf(f.config)
			settings, err := f.settings(paths)
			if err != nil {
				return err
			}
			f.accepted = true
			if f.check {
				return check(command.Context(), settings, stdout)
			}
			return f.serve(command.Context(), settings, loaded, options)
		},
	}
	command.PersistentFlags().StringVarP(&f.config, "config", "c", "", "read the settings from this `FILE`")
	command.Flags().StringVar(&f.listen, "listen", "", "serve the API on this `HOST:PORT`, in place of api.listen (default "+config.DefaultAPIListen+")")
	command.PersistentFlags().StringVar(&f.dataDir, "data-dir", "", "keep profiles and the graph in this `FOLDER`, in place of data_dir (default for PATHs: one under aurum in your cache folder)")
	command.Flags().TextVar(&f.logLevel, "log-level", slog.LevelInfo, "log from this `LEVEL` up: debug, info, warn or error")
	command.Flags().StringVar(&f.logFormat, "log-format", "text", "write the log in this `FORMAT`: text or json")
	command.Flags().BoolVar(&f.check, "check", false, "validate the settings, try each source, and exit")
	command.Flags().BoolVar(&f.sql, "sql", false, "let SQL read the rows of the PATHs")
	command.Flags().BoolVar(&f.attached, "attached", false, "stop when standard input closes; with PATHs and no --data-dir, keep nothing")
	command.AddCommand(tokenCommand(&f))
	command.SetArgs(args)
	command.SetOut(stdout)
	command.SetErr(stderr)
	err := command.Execute()
	if err == nil {
		return 0
	}
	if f.logFormat == "json" {
		slog.New(slog.NewJSONHandler(stderr, nil)).Error("cannot go on", "error", err)
	} else {
		_, _ = fmt.Fprintln(stderr, "aurumd:", render.EscapeLines(strings.TrimSpace(err.Error())))
	}
	if _, misconfigured := errors.AsType[*config.Error](err); misconfigured || !f.accepted || client.HasCode(err, wire.CodeBadRequest) {
		return exitUsage
	}
	return exitFailure
}

func (f *flags) settings(paths []string) (settings *config.Config, err error) {
	switch {
	case (f.config == "") == (len(paths) == 0):
		return nil, errors.New("give either --config FILE, or the files and folders to read; see 'aurumd --help'")
	case f.config != "" && f.sql:
		return nil, errors.New("--sql goes with paths; in a configuration, set `sql: true` on each source")
	case f.config != "":
		settings, err = config.Load(f.config)
	default:
		settings, err = config.ForPaths(paths)
	}
	if err != nil {
		return nil, err
	}
	if f.sql {
		settings.AllowSQL()
	}
	if f.listen != "" {
		if err := settings.OverrideListen("--listen", f.listen); err != nil {
			return nil, err
		}
	}
	if f.dataDir != "" {
		settings.DataDir, err = filepath.Abs(f.dataDir)
	} else if f.config == "" && !f.attached {
		settings.DataDir, err = agent.DefaultDataDir(settings)
	}
	return settings, err
}

func (f *flags) serve(ctx context.Context, settings *config.Config, loaded stamp, options agent.Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)                          // a second signal kills
	if _, err := settings.API.Certificate(); err != nil { // a site that cannot serve should not join first
		return err
	}
	if f.attached {
		ctx = untilClosed(ctx, os.Stdin)
		options.Ephemeral = f.config == "" && f.dataDir == ""
	}
	hangups := make(chan os.Signal, 1)
	if f.config != "" {
		signal.Notify(hangups, syscall.SIGHUP)
		defer signal.Stop(hangups)
	}
	functions := stampOf(settings.Functions)
	running, err := agent.Start(ctx, settings, options)
	if err != nil {
		return err
	}
	if f.config != "" {
		go watch(ctx, f.config, settings.Functions, stamps{loaded, functions}, hangups, func() string {
			running.Reload(func() (*config.Config, error) {
				next, err := f.settings(nil)
				if err == nil {
					settings = next
				}
				return next, err
			})
			return settings.Functions
		})
	}
	return errors.Join(running.Serve(ctx), running.Close())
}
