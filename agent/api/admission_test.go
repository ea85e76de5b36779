package api

import (
	"context"
	"errors"
	"testing"

	"aurum/agent/internal/budget"
)

func TestHeavyRequestsTakeTurnsAndLightOnesPass(t *testing.T) {
	shared := budget.New(func() int64 { return budget.RequestBytes })
	first, second := &claim{budget: shared}, &claim{budget: shared}
	as := func(ctx context.Context, c *claim) context.Context { return context.WithValue(ctx, claimKey{}, c) }
	gone, leave := context.WithCancel(t.Context())
	leave()
	if err := errors.Join(expect(as(t.Context(), first), budget.RequestBytes), expect(as(gone, first), budget.RequestBytes), expect(as(gone, second), lightBytes)); err != nil {
		t.Fatal(err)
	}
	if err := expect(as(gone, second), lightBytes+1); !errors.Is(err, context.Canceled) || second.heavy {
		t.Errorf("a second heavy request did not wait: %v", err)
	}
	first.release()
	if err := expect(as(t.Context(), second), lightBytes+1); err != nil || !second.heavy {
		t.Errorf("it did not get its turn: %v", err)
	}
}
