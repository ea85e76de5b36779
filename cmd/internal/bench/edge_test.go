package bench

import (
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestEdgesFindsTheTrueNeighbours(t *testing.T) {
	env := Env{Dir: t.TempDir(), Scale: 0.02, Runs: 1, Progress: io.Discard}
	if exec.CommandContext(t.Context(), "python3", "-c", "import datasketch").Run() == nil {
		env.Python = "python3"
	}
	figures, err := measureEdges(t.Context(), env)
	if skipped := errors.As(err, new(SkipError)); skipped != (env.Python == "") || err != nil && !skipped {
		t.Fatalf("with Python %q: %v", env.Python, err)
	}
	if values := figures[0].Values; values["recall"] < 0.95 || env.Python != "" && values["peer_recall"] < 0.5 {
		t.Errorf("the recall is too low: %v", values)
	}
}

func TestRecallCountsOnlyTrueNeighboursUpToTheCap(t *testing.T) {
	lake := newSetLake(hubColumns) // all equal
	lake = append(lake, poolSubset{family: 99, has: lake[0].has})
	found := make([][]uint32, len(lake))
	for column := range hubColumns {
		found[column] = []uint32{uint32(column), hubColumns}
		for step := 1; step <= 16; step++ {
			found[column] = append(found[column], uint32((column+step)%hubColumns))
		}
	}
	if got := lake.recall(found); got != 0.25 {
		t.Errorf("16 of 64 neighbours give a recall of %v", got)
	}
}

func TestGrowthFindsThePlantedEdges(t *testing.T) {
	env := Env{Dir: t.TempDir(), Aurumd: filepath.Join(t.TempDir(), "aurumd"), Scale: 0.01, Runs: 1, Progress: io.Discard}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", env.Aurumd, "aurum/cmd/aurumd").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	figures, err := growthOver(10_000, 100_000)(t.Context(), env)
	if errors.As(err, new(SkipError)) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	if v := figures[0].Values; v["small_columns"] != 100 || v["large_columns"] != 1000 || v["recall"] < plantedRecall || v["large_mb"] < 1 {
		t.Errorf("got %v", v)
	}
}

func BenchmarkJaccardEdges(b *testing.B) {
	cat := newSetLake(edgeColumns).catalog()
	for b.Loop() {
		if _, err := newJaccardGraph(b.Context(), cat); err != nil {
			b.Fatal(err)
		}
	}
}
