// Package benchmark is the aurumbench program.
package benchmark

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"aurum/agent"
	"aurum/cmd/internal/bench"
)

// outcome is what one workload gave.
type outcome struct {
	Workload string         `json:"workload"`
	Figures  []bench.Figure `json:"figures,omitempty"`
	Skipped  string         `json:"skipped,omitempty"`
	Failed   string         `json:"failed,omitempty"`
}

// Main runs aurumbench, and returns its exit status. A missed target is a result, not a failure.
func Main(args []string, stdout, stderr io.Writer) int {
	env := bench.Env{Progress: stderr}
	var asJSON bool
	var plot string
	status := 2
	command := &cobra.Command{
		Use:           "aurumbench [WORKLOAD...]",
		Short:         "Measure Aurum beside other tools",
		Long:          "Measure Aurum beside other tools. Workloads:\n\n" + listing(),
		Args:          cobra.ArbitraryArgs,
		Version:       agent.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, names []string) error {
			chosen, err := choose(names)
			if err != nil {
				return err
			}
			if env.Scale <= 0 || env.Runs < 1 {
				return errors.New("--scale and --runs must be above 0")
			}
			status = 1
			findPrograms(command.Context(), &env)
			return measure(command.Context(), chosen, env, asJSON, plot, stdout)
		},
	}
	flags := command.Flags()
	flags.Float64Var(&env.Scale, "scale", 1, "multiply every size by this; targets are set for 1")
	flags.IntVar(&env.Runs, "runs", 3, "time each job this often, and keep the best")
	flags.StringVar(&env.Dir, "dir", os.TempDir(), "make the data under this `FOLDER`")
	flags.StringVar(&env.Postgres, "postgres", "", "a PostgreSQL `URL` that may create databases (default $AURUM_TEST_POSTGRES)")
	flags.StringVar(&env.Python, "python", "python3", "a Python `PROGRAM` that has datasketch")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object for each workload")
	flags.StringVar(&plot, "plot", "", "draw what growth or million measured in this SVG `FILE`")
	command.AddCommand(keysCommand())
	command.CompletionOptions.DisableDefaultCmd = true
	command.SetArgs(args)
	command.SetOut(stdout)
	command.SetErr(stderr)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := command.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(stderr, "aurumbench:", err)
		return status
	}
	return 0
}

func listing() string {
	var text strings.Builder
	for _, w := range bench.Workloads() {
		fmt.Fprintf(&text, "  %-12s %s", w.Name, w.Summary)
		if w.OnRequest {
			text.WriteString(" (only when named)")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func choose(names []string) ([]bench.Workload, error) {
	all := bench.Workloads()
	if len(names) == 0 {
		return slices.DeleteFunc(all, func(w bench.Workload) bool { return w.OnRequest }), nil
	}
	var chosen []bench.Workload
	for _, name := range names {
		i := slices.IndexFunc(all, func(w bench.Workload) bool { return w.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no workload %q; choose from\n%s", name, listing())
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func findPrograms(ctx context.Context, env *bench.Env) {
	env.Aurumctl, env.Aurumd, env.DuckDB, env.Psql = find("aurumctl"), find("aurumd"), find("duckdb"), find("psql")
	if env.Postgres == "" {
		env.Postgres = os.Getenv("AURUM_TEST_POSTGRES")
	}
	if exec.CommandContext(ctx, env.Python, "-c", "import datasketch").Run() != nil {
		env.Python = ""
	}
}

// find looks beside this program first, so that one build is measured.
func find(program string) string {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			return path
		}
	}
	path, _ := exec.LookPath(program) // empty if there is none
	return path
}

func measure(ctx context.Context, workloads []bench.Workload, env bench.Env, asJSON bool, plot string, out io.Writer) error {
	if !asJSON {
		fmt.Fprint(out, "| work | result | target | holds |\n|---|---|---|---|\n")
	}
	var failed []string
	var all []bench.Figure
	for _, w := range workloads {
		fmt.Fprintf(env.Progress, "%s: %s\n", w.Name, w.Summary)
		figures, err := w.Run(ctx, env)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		all = append(all, figures...)
		result := outcome{Workload: w.Name, Figures: figures}
		if errors.As(err, new(bench.SkipError)) {
			result.Skipped = err.Error()
		} else if err != nil {
			result.Failed = err.Error()
			failed = append(failed, w.Name)
		}
		if !asJSON {
			result.print(out)
		} else if err := json.NewEncoder(out).Encode(result); err != nil {
			return err
		}
	}
	var err error
	if plot != "" {
		err = writePlot(plot, all)
	}
	if len(failed) > 0 {
		err = errors.Join(err, fmt.Errorf("could not measure %s", strings.Join(failed, ", ")))
	}
	return err
}

func (o outcome) print(out io.Writer) {
	for _, figure := range o.Figures {
		holds := "no"
		if figure.Holds {
			holds = "yes"
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", figure.Work, figure.Result, figure.Target, holds)
	}
	if o.Skipped != "" {
		fmt.Fprintf(out, "| %s | skipped: %s | | |\n", o.Workload, o.Skipped)
	}
	if o.Failed != "" {
		fmt.Fprintf(out, "| %s | failed: %s | | |\n", o.Workload, o.Failed)
	}
}
