package registry

import (
	"context"
	"errors"
	"testing"
	"time"

	"aurum/config"
	"aurum/profile/source"
)

// endless emits batches of a hundred rows until it is stopped.
type endless struct{ source.Source }

func (endless) Scan(_ context.Context, _ source.Table, _ source.ScanOptions, emit source.Emit) (source.Schema, error) {
	for {
		if err := emit(&source.Batch{Rows: 100}); err != nil {
			return source.Schema{}, err
		}
	}
}

func TestAScanKeepsItsPaceAndEndsWithItsHours(t *testing.T) {
	clock := time.Date(2024, 1, 1, 5, 59, 0, 0, time.UTC)
	p := &paced{
		Source: endless{}, limits: config.Limits{RowsPerSecond: 50, Hours: "22:00-06:00"},
		now:   func() time.Time { return clock },
		pause: func(_ context.Context, length time.Duration) error { clock = clock.Add(length); return nil },
	}
	rows := 0
	_, err := p.Scan(t.Context(), source.Table{}, source.ScanOptions{}, func(batch *source.Batch) error { rows += batch.Rows; return nil })
	if rows != 50*60 || !errors.Is(err, source.ErrOffHours) {
		t.Fatalf("read %d rows in the last minute, then %v", rows, err)
	}
	if _, err := p.List(t.Context()); !errors.Is(err, source.ErrOffHours) {
		t.Fatalf("listed outside its hours: %v", err)
	}
}

type endlessSampler struct{ endless }

func (e endlessSampler) Sample(ctx context.Context, table source.Table, _ source.SampleOptions, emit source.Emit) (source.Sample, error) {
	_, err := e.Scan(ctx, table, source.ScanOptions{}, emit)
	return source.Sample{}, err
}

func TestASampleKeepsItsPaceAndEndsWithItsHours(t *testing.T) {
	clock := time.Date(2024, 1, 1, 5, 59, 0, 0, time.UTC)
	wrapped := filtered{Source: &paced{
		Source: endlessSampler{}, limits: config.Limits{RowsPerSecond: 50, Hours: "22:00-06:00"},
		now:   func() time.Time { return clock },
		pause: func(_ context.Context, length time.Duration) error { clock = clock.Add(length); return nil },
	}}
	rows := 0
	_, err := wrapped.Sample(t.Context(), source.Table{}, source.SampleOptions{}, func(batch *source.Batch) error { rows += batch.Rows; return nil })
	if rows != 50*60 || !errors.Is(err, source.ErrOffHours) {
		t.Fatalf("sampled %d rows in the last minute, then %v", rows, err)
	}
	if _, err := (filtered{Source: endless{}}).Sample(t.Context(), source.Table{}, source.SampleOptions{}, nil); !errors.Is(err, source.ErrNoSample) {
		t.Fatalf("a source without a sampler gave %v", err)
	}
}
