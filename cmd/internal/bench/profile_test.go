package bench

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestProfileWorkloads(t *testing.T) {
	programs := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", programs, "aurum/cmd/aurumctl", "aurum/cmd/aurumd").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	env := Env{Dir: t.TempDir(), Aurumctl: filepath.Join(programs, "aurumctl"), Postgres: os.Getenv("AURUM_TEST_POSTGRES"), Scale: 0.004, Runs: 1, Progress: io.Discard}
	env.Aurumd = filepath.Join(programs, "aurumd")
	env.Psql, _ = exec.LookPath("psql")
	env.DuckDB, _ = exec.LookPath("duckdb") // empty if there is none
	for _, w := range append(profileWorkloads(), sqlWorkloads()...) {
		t.Run(w.Name, func(t *testing.T) {
			figures, err := w.Run(t.Context(), env)
			if errors.As(err, new(SkipError)) && os.Getenv("CI") != "true" {
				t.Skip(err)
			}
			if err != nil || len(figures) == 0 {
				t.Fatalf("got %v, %v", figures, err)
			}
			for _, figure := range figures {
				if figure.Values["ratio"] <= 0 {
					t.Errorf("no ratio in %+v", figure)
				}
			}
		})
	}
	t.Run("a wrong count fails", func(t *testing.T) {
		table, err := writeSales(filepath.Join(t.TempDir(), "sales.csv"), salesColumnsWithUnique(100), 100, 0)
		if err != nil {
			t.Fatal(err)
		}
		table.distinct["receipt"]--
		if err := table.profileWith(env.describeSales(t.Context(), table.path)); err == nil || !strings.Contains(err.Error(), "100 distinct values in receipt") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("the memory cap binds", func(t *testing.T) {
		if !canConfine {
			t.Skip("needs Linux")
		}
		start := func(limit int64) error {
			_, err := underMemoryCap(exec.CommandContext(t.Context(), env.Aurumctl, "--help"), limit, (*exec.Cmd).Run)
			return err
		}
		if roomy, tight := start(profileCapBytes), start(8<<20); roomy != nil || tight == nil {
			t.Errorf("with room: %v; without: %v", roomy, tight)
		}
	})
}
