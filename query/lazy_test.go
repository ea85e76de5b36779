package query

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestDetachedWorkSurvivesItsCallerButNotItsLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for limit, want := range map[time.Duration]error{time.Second: context.DeadlineExceeded, time.Hour: context.Canceled} {
			caller, leave := context.WithTimeout(t.Context(), limit)
			work, done := detach(caller)
			start := time.Now()
			leave()
			<-work.Done()
			done()
			if lasted := time.Since(start); lasted != min(limit, abandonedWorkLimit) || !errors.Is(work.Err(), want) {
				t.Errorf("with a limit of %s it lasted %s: %v", limit, lasted, work.Err())
			}
			late, done := detach(caller)
			if late.Err() == nil {
				t.Error("work began for a caller who had left")
			}
			done()
		}
	})
}
