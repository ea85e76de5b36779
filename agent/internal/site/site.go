// Package site is an agent's own data: its sources, their profiles, and the version that it publishes.
package site

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/views"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/history"
	"aurum/profile/shapes"
	"aurum/profile/share"
	"aurum/profile/values"
)

// Options is what a site is made from.
type Options struct {
	Config *config.Config
	// Dir holds the profiles and the value index.
	Dir    string
	Key    values.Key
	Blobs  *blob.Store
	Logger *slog.Logger
	// HistoryDir holds the tables' history. Without it none is kept.
	HistoryDir string
	// ViewsFile holds the views' definitions. Without it none can be made.
	ViewsFile string
	// Changed, if set, is called after each publish. It must neither block nor refresh the site.
	Changed func()
	// Refreshed, if set, is told how each refresh ended.
	Refreshed func(took time.Duration, err error)
}

// Site reads its sources and publishes their signatures.
type Site struct {
	options Options
	Store   *profile.Store
	Journal *history.Journal // nil without a HistoryDir
	sources []profile.Source

	Definitions *views.Store
	readView    views.Reader
	deciding    sync.Mutex // guards views, and changes of the policy
	views       *views.Set

	settings  atomic.Pointer[config.Config]
	readWith  atomic.Pointer[config.Config] // the settings of the last refresh that published
	policy    atomic.Pointer[share.Policy]
	decided   sync.Map // tableName → *decisions
	counts    atomic.Pointer[columnCounts]
	searchers searchers

	refreshing sync.Mutex
	version    atomic.Pointer[version]
	reads      atomic.Int32 // refreshes that run or wait
}

// Open opens the stored profiles. It reads no source yet.
func Open(options Options) (*Site, error) {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Changed == nil {
		options.Changed = func() {}
	}
	store, err := profile.Open(options.Dir, profile.Options{Site: options.Config.Site, Key: options.Key, Logger: options.Logger})
	if err != nil {
		return nil, err
	}
	s := &Site{options: options, Store: store}
	if s.Definitions, err = views.Open(options.ViewsFile); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if options.HistoryDir != "" {
		if s.Journal, err = history.Open(options.HistoryDir, options.Logger); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	if err := s.Reconfigure(options.Config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Refresh reads what has changed in the sources, and makes the site's next version.
// If the share policy is new, it first publishes the stored profiles under it, so that no withdrawal waits for a read.
func (s *Site) Refresh(ctx context.Context, options profile.RefreshOptions) ([]profile.Change, error) {
	began := time.Now()
	changes, err := s.refresh(ctx, options)
	if s.options.Refreshed != nil {
		s.options.Refreshed(time.Since(began), err)
	}
	if err == nil {
		s.options.Changed()
	}
	return changes, err
}

func (s *Site) refresh(ctx context.Context, options profile.RefreshOptions) ([]profile.Change, error) {
	s.reads.Add(1)
	defer s.reads.Add(-1)
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	settings, policy := s.Settings(), s.policy.Load()
	if err := s.openSources(settings); err != nil {
		return nil, err
	}
	options, err := withSettings(options, settings)
	if err != nil {
		return nil, err
	}
	if s.mustWithdraw(policy) {
		if err := s.publish(ctx, policy); err != nil {
			return nil, err
		}
		s.options.Changed()
	}
	options.Skip = isView(settings)
	changes, err := s.Store.Refresh(ctx, s.sources, options)
	if err == nil {
		var ofViews []profile.Change
		ofViews, err = s.readViews(ctx, settings, options)
		changes, policy = append(changes, ofViews...), s.policy.Load()
	}
	if err == nil {
		s.observe(ctx)
		err = s.publish(ctx, policy)
	}
	if err != nil {
		return nil, err
	}
	s.rememberPolicy(policy)
	s.readWith.Store(settings)
	return changes, nil
}

func withSettings(options profile.RefreshOptions, settings *config.Config) (profile.RefreshOptions, error) {
	known, err := shapes.New(settings.Shapes)
	options.Shapes, options.Threshold, options.MaxAge = known, settings.Refresh.Threshold, settings.Refresh.MaxAge
	return options, err
}

// Reading is true from Open or Reconfigure until a Refresh has published, and during later ones.
func (s *Site) Reading() bool { return s.reads.Load() > 0 || s.readWith.Load() != s.Settings() }

// Problems lists the problems with their full causes, for this site's own API.
func (s *Site) Problems() []catalog.Problem {
	policy := s.policy.Load()
	return slices.DeleteFunc(s.Store.Problems(), func(problem catalog.Problem) bool {
		return s.hides(policy, problem)
	})
}

// Failures lists what the last refresh could not list or read, for this site's own API.
func (s *Site) Failures() []catalog.Problem {
	policy := s.policy.Load()
	return slices.DeleteFunc(s.Store.Failures(), func(problem catalog.Problem) bool { return s.hides(policy, problem) })
}

func (s *Site) hides(policy *share.Policy, problem catalog.Problem) bool {
	if _, isTable := s.Store.Entry(problem.Source, problem.Table); isTable {
		return policy.Hides(problem.TableID)
	}
	return problem.Table != "" && policy.HidesPlace(problem.TableID)
}

// Hides reports whether the share policy keeps a table out of the catalog.
func (s *Site) Hides(id catalog.TableID) bool { return s.policy.Load().Hides(id) }

// Describe returns a profile for this site's own API: the columns of the catalog, under its names, with all that
// is known of them.
func (s *Site) Describe(id catalog.TableID) (*catalog.Table, error) {
	table, err := s.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, err
	}
	var columns []catalog.Column
	for i, decision := range s.policy.Load().Decide(table) {
		if decision.Level != config.ShareNone {
			columns = append(columns, table.Columns[i])
			columns[len(columns)-1].Name = decision.SharedAs
		}
	}
	table.Columns = columns
	return table, nil
}
