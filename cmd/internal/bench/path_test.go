package bench

import (
	"errors"
	"io"
	"os"
	"slices"
	"testing"
)

func TestPathsAgreeWithPostgres(t *testing.T) {
	url := os.Getenv("AURUM_TEST_POSTGRES")
	if url == "" && os.Getenv("CI") != "true" {
		t.Skip("AURUM_TEST_POSTGRES is not set")
	}
	figures, err := measurePaths(t.Context(), Env{Dir: t.TempDir(), Postgres: url, Scale: 0.005, Runs: 1, Progress: io.Discard})
	if err != nil || len(figures) != 8 {
		t.Fatalf("got %d figures: %v", len(figures), err)
	}
	for _, figure := range figures[4:] {
		if figure.Values["paths"] < 1 {
			t.Errorf("%s: no paths were compared", figure.Work)
		}
	}
}

func TestPathsWithoutPostgresStillSizeTheIndex(t *testing.T) {
	figures, err := measurePaths(t.Context(), Env{Dir: t.TempDir(), Scale: 0.005, Runs: 1, Progress: io.Discard})
	if _, skipped := errors.AsType[SkipError](err); !skipped || len(figures) != 4 || !figures[1].Holds {
		t.Fatalf("got %+v, %v", figures, err)
	}
}

func TestPathCheckRefusesWrongAnswers(t *testing.T) {
	short, long := pathColumns{0, 10}, pathColumns{0, 20, 20, 10}
	for name, ours := range map[string][]pathColumns{"unknown": {{0, 30}}, "twice": {short, short}, "not the best": {long}} {
		if checkBestPaths(ours, []pathColumns{long, short}) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	if all := []pathColumns{short, long}; checkBestPaths(slices.Clone(all), all) != nil {
		t.Error("the right answer is refused")
	}
}
