package budget

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestStatementsAndRequestsShareOneBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(func() int64 { return 2048 << 20 })
		var grants []int64
		var releases []func()
		for range 4 {
			granted, release, err := b.ForStatement(t.Context(), 1024<<20)
			if err != nil {
				t.Fatal(err)
			}
			grants, releases = append(grants, granted>>20), append(releases, release)
		}
		if !slices.Equal(grants, []int64{1024, 384, 192, 128}) {
			t.Errorf("four statements got %v MiB", grants)
		}
		if _, err := b.ForRequest(t.Context()); !errors.Is(err, ErrSpent) {
			t.Errorf("a request beside them: %v", err)
		}
		time.AfterFunc(Wait/2, releases[0])
		if _, err := b.ForRequest(t.Context()); err != nil {
			t.Errorf("a request that waits for one to end: %v", err)
		}
	})
}

func TestOneRequestRunsHoweverSmallTheBudget(t *testing.T) {
	if _, err := New(func() int64 { return 1 }).ForRequest(t.Context()); err != nil {
		t.Error(err)
	}
}
