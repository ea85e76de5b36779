// Package rows runs SQL over a site's own sources: who may read what, within which limits, and on the record.
package rows

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/budget"
	"aurum/agent/internal/cache"
	"aurum/agent/internal/site"
	"aurum/agent/wire"
	"aurum/query/sql"
)

// Options is what a service is made from.
type Options struct {
	Site *site.Site
	// Names returns the catalog of the snapshot that is being served.
	Names  func(context.Context) (Names, error)
	Logger *slog.Logger
	Budget *budget.Budget
	// TempDir is where statements spill. It is emptied at the start.
	TempDir string
	// CacheDir holds the cached copies.
	CacheDir string
}

// Service runs a site's statements.
type Service struct {
	options Options
	alive   context.Context
	end     context.CancelFunc
	active  sync.WaitGroup

	cache       *cache.Store
	cachePruned atomic.Bool

	mu      sync.Mutex
	running atomic.Int32 // rises only under mu
}

// Open starts a service.
func Open(options Options) (*Service, error) {
	if err := errors.Join(os.RemoveAll(options.TempDir), os.MkdirAll(options.TempDir, 0o700)); err != nil {
		return nil, err
	}
	s := &Service{options: options}
	var err error
	if s.cache, err = cache.Open(options.CacheDir, s.versionOf, options.Logger); err != nil {
		return nil, err
	}
	s.alive, s.end = context.WithCancel(context.Background())
	return s, nil
}

// Close stops the running statements, and waits for them.
func (s *Service) Close() error {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.active.Wait()
	return nil
}

// Limits are those of a statement that starts now.
func (s *Service) Limits() sql.Limits {
	set := s.options.Site.Settings().SQL.OrDefaults()
	return sql.Limits{Time: set.TimeLimit, MemoryBytes: int64(set.MemoryMiB) << 20, Rows: int64(set.MaxRows), TempDir: s.options.TempDir}
}

// SQL runs the caller's statement, and logs it.
func (s *Service) SQL(ctx context.Context, request wire.SQLRequest, sink sql.Sink) (wire.SQLEnd, error) {
	return s.builtIn(ctx, request, 0, sink)
}

// builtIn gives only the first rows, if that is not zero.
func (s *Service) builtIn(ctx context.Context, request wire.SQLRequest, first int64, sink sql.Sink) (wire.SQLEnd, error) {
	names, err := s.options.Names(ctx)
	if err != nil {
		return wire.SQLEnd{}, err
	}
	scope, began := s.NewScope(auth.From(ctx), names), time.Now()
	defer scope.Close()
	scope.keepTo(first)
	if !request.NoCache {
		scope.cached = s.cache.Use()
	}
	summary, err := s.run(ctx, scope, request.SQL, sink)
	end := scope.conclude(summary)
	end.Snapshot = names.SnapshotNumber()
	s.log(scope, request.SQL, summary, err, began)
	return end, err
}

// log puts a statement on the record, without its literals.
func (s *Service) log(scope *Scope, statement string, summary sql.Summary, err error, began time.Time, more ...any) {
	outcome := "done"
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		outcome = refusal.Code // its message may quote the statement
	} else if err != nil {
		outcome = "abandoned"
	}
	s.options.Logger.With(more...).Info("sql", "by", scope.reader.Name, "statement", sql.Mask(statement, scope.knows), "outcome", outcome,
		"rows", summary.Rows, "truncated", summary.Truncated, "took", time.Since(began).Round(time.Millisecond))
}

func (s *Service) run(ctx context.Context, scope *Scope, statement string, sink sql.Sink) (sql.Summary, error) {
	running, leave, err := s.enter(ctx)
	if err != nil {
		return sql.Summary{}, err
	}
	defer leave()
	most := scope.limits.MemoryBytes
	granted, giveBack, err := s.options.Budget.ForStatement(running, most)
	if err != nil {
		return sql.Summary{}, err
	}
	defer giveBack()
	scope.limits.MemoryBytes = granted
	summary, err := sql.Run(running, scope.Table, statement, scope.limits, sink)
	limit, limited := errors.AsType[*sql.LimitError](err)
	switch {
	case err == nil:
		return summary, nil
	case ctx.Err() != nil:
		return summary, ctx.Err()
	case s.alive.Err() != nil:
		return summary, errStopping
	case limited && limit.Resource == sql.Memory && granted < most:
		return summary, refuse(wire.CodeBusy, "%v, which is all that the agent could spare (memory_mib): try again later, or narrow it", err)
	}
	return summary, Refusal(err)
}

var errStopping = refuse(wire.CodeRefused, "the agent is stopping")

// enter takes the place of one statement, until leave is called. The context also ends when the service closes.
func (s *Service) enter(ctx context.Context) (running context.Context, leave func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.alive.Err() != nil {
		return nil, nil, errStopping
	}
	if most := s.options.Site.Settings().SQL.OrDefaults().MaxStatements; int(s.running.Load()) >= most {
		return nil, nil, refuse(wire.CodeBusy, "the agent already runs as many statements as it may (sql.max_statements: %d): try again later", most)
	}
	s.running.Add(1)
	s.active.Add(1)
	running, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.alive, cancel)
	return running, func() {
		stop()
		cancel()
		s.running.Add(-1)
		s.active.Done()
	}, nil
}

// Refusal turns the engine's error into one for the statement's author. It may quote values, so it is never logged.
func Refusal(err error) *wire.Error {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal
	}
	if limit, ok := errors.AsType[*sql.LimitError](err); ok {
		switch limit.Resource {
		case sql.Time:
			return refuse(wire.CodeTimeLimit, "%v: narrow it, or raise sql.time_limit", err)
		case sql.Memory:
			return refuse(wire.CodeRefused, "%v: narrow it, or raise sql.memory_mib", err)
		default:
			return refuse(wire.CodeRefused, "%v: narrow it", err)
		}
	}
	if _, ok := errors.AsType[*sql.StatementError](err); ok {
		return refuse(wire.CodeSQL, "%v", err)
	}
	return refuse(wire.CodeInternal, "%v", err)
}

func refuse(code, format string, args ...any) *wire.Error {
	return &wire.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
