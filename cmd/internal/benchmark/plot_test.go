package benchmark

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"aurum/cmd/internal/bench"
)

func TestThePlotShowsEachSizeOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "growth.svg")
	if err := writePlot(path, []bench.Figure{{Work: "something else"}}); err == nil {
		t.Error("a plot of nothing was written")
	}
	err := writePlot(path, []bench.Figure{
		{Values: map[string]float64{"small_columns": 10, "small_seconds": 1, "small_mb": 30, "large_columns": 100, "large_seconds": 9.5, "large_mb": 70}},
		{Values: map[string]float64{"small_columns": 100, "small_seconds": 9.5, "small_mb": 70, "large_columns": 1000, "large_seconds": 120, "large_mb": 600}},
	})
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = xml.Unmarshal(data, new(struct{}))
	}
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"<circle": 6, ">9.5 s<": 1, ">600 MB<": 1, "NaN": 0, "%!": 0} {
		if got := strings.Count(string(data), text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
}
