package bench

import (
	"errors"
	"io"
	"os"
	"testing"
)

func TestTheSearchWorkloadFindsEachTable(t *testing.T) {
	figures, err := searchWorkloads()[0].Run(t.Context(), Env{Dir: t.TempDir(), Scale: 0.004, Runs: 1, Progress: io.Discard})
	if errors.As(err, new(SkipError)) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil || len(figures) != 3 || figures[2].Values["peer_ms"] <= 0 {
		t.Fatalf("got %v, %v", figures, err)
	}
}
