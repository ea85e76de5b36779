package registry

import (
	"context"
	"sync"
	"time"

	"aurum/config"
	"aurum/profile/source"
)

// paced holds any kind of source to its hours, and to its rows per second over all its scans together.
type paced struct {
	source.Source
	limits config.Limits
	now    func() time.Time
	pause  func(context.Context, time.Duration) error

	mu   sync.Mutex
	paid time.Time // when the rows read so far will have been earned
}

func pace(inner source.Source, limits config.Limits) source.Source {
	if limits.Hours == "" && limits.RowsPerSecond == 0 {
		return inner
	}
	return &paced{Source: inner, limits: limits, now: time.Now, pause: func(ctx context.Context, length time.Duration) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(length):
			return nil
		}
	}}
}

func (p *paced) List(ctx context.Context) (source.Listing, error) {
	if !p.limits.OpenAt(p.now()) {
		return source.Listing{}, source.ErrOffHours
	}
	return p.Source.List(ctx)
}

func (p *paced) Scan(ctx context.Context, table source.Table, options source.ScanOptions, emit source.Emit) (source.Schema, error) {
	if !p.limits.OpenAt(p.now()) {
		return source.Schema{}, source.ErrOffHours
	}
	return p.Source.Scan(ctx, table, options, p.metered(ctx, emit))
}

func (p *paced) Sample(ctx context.Context, table source.Table, options source.SampleOptions, emit source.Emit) (source.Sample, error) {
	if !p.limits.OpenAt(p.now()) {
		return source.Sample{}, source.ErrOffHours
	}
	return source.SampleOf(ctx, p.Source, table, options, p.metered(ctx, emit))
}

func (p *paced) Select(ctx context.Context, table source.Table, selection source.Selection, emit source.Emit) error {
	if !p.limits.OpenAt(p.now()) {
		return source.ErrOffHours
	}
	return source.Select(ctx, p.Source, table, selection, p.metered(ctx, emit))
}

func (p *paced) Join(ctx context.Context, join source.Join, emit source.Emit) error {
	if !p.limits.OpenAt(p.now()) {
		return source.ErrOffHours
	}
	return source.JoinAt(ctx, p.Source, join, p.metered(ctx, emit))
}

func (p *paced) Views(ctx context.Context) ([]source.View, error) {
	if !p.limits.OpenAt(p.now()) {
		return nil, source.ErrOffHours
	}
	return source.ViewsOf(ctx, p.Source)
}

func (p *paced) Statements(ctx context.Context) ([]string, error) {
	if !p.limits.OpenAt(p.now()) {
		return nil, source.ErrOffHours
	}
	return source.StatementsOf(ctx, p.Source)
}

func (p *paced) metered(ctx context.Context, emit source.Emit) source.Emit {
	return func(batch *source.Batch) error {
		if !p.limits.OpenAt(p.now()) {
			return source.ErrOffHours
		}
		debt := p.charge(batch.Rows)
		if err := emit(batch); err != nil {
			return err
		}
		return p.pause(ctx, debt)
	}
}

// charge returns how long to wait before more rows are read.
func (p *paced) charge(rows int) time.Duration {
	if p.limits.RowsPerSecond == 0 {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	if p.paid.Before(now) {
		p.paid = now
	}
	p.paid = p.paid.Add(time.Duration(rows) * time.Second / time.Duration(p.limits.RowsPerSecond))
	return p.paid.Sub(now)
}
