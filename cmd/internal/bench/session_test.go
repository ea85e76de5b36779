package bench

import (
	"io"
	"testing"
)

func TestTheSessionWorkloadSignsIn(t *testing.T) {
	figures, err := sessionWorkloads()[0].Run(t.Context(), Env{Dir: t.TempDir(), Scale: 0.001, Runs: 1, Progress: io.Discard})
	if err != nil || len(figures) != 1 || len(figures[0].Values) != 3 {
		t.Fatalf("got %v, %v", figures, err)
	}
}
