package datadir

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEachFile(t *testing.T) {
	visits := make([]int, 1000)
	must(t, EachFile(t.Context(), len(visits), func(i int) error { visits[i]++; return nil }))
	if slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("files were handled from %d to %d times, want once", slices.Min(visits), slices.Max(visits))
	}
	if err := EachFile(t.Context(), len(visits), func(int) error { return ErrDamaged }); !errors.Is(err, ErrDamaged) {
		t.Errorf("failing work gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := EachFile(ctx, 1, func(int) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}
