// Package site is an agent's own data: its sources, their profiles, and the version that it publishes.
package site

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/views"
	"aurum/config"
	"aurum/profile"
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
	// SpoolDir holds the encrypted rows of declared tables, and must be emptied at each start. Without it none are kept.
	SpoolDir string
	// ViewsFile holds the views' definitions. Without it none can be made.
	ViewsFile string
	// Changed, if set, is called after each publish. It must neither block nor refresh the site.
	Changed func()
	// Refreshed, if set, is told how each refresh ended.
	Refreshed func(took time.Duration, err error)
}

// Site reads its sources, and has the parts that decide on, publish and answer from what was read.
type Site struct {
	*Sharing
	Publisher *Publisher
	Values    *Values
	Discloser *Discloser
	Journal   *history.Journal // nil without a HistoryDir

	options    Options
	readView   views.Reader
	surveyor   *surveyor
	refreshing sync.Mutex // guards sources, and publishing
	sources    []profile.Source
	reads      atomic.Int32                  // refreshes that run or wait
	readWith   atomic.Pointer[config.Config] // the settings of the last refresh that published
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
	sharing := &Sharing{Store: store}
	s := &Site{Sharing: sharing, Publisher: &Publisher{sharing: sharing, options: options}, options: options, surveyor: openSurveyor(options, sharing)}
	s.Values = &Values{sharing: sharing, publisher: s.Publisher, logger: options.Logger}
	s.Discloser = &Discloser{sharing: sharing, hasRead: func() bool { return s.readWith.Load() != nil }}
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
	settings, policy := s.Settings(), s.Policy()
	if err := s.openSources(settings); err != nil {
		return nil, err
	}
	options, err := withSettings(options, settings)
	if err != nil {
		return nil, err
	}
	if s.Publisher.mustWithdraw(policy) {
		if err := s.Publisher.publish(ctx, policy); err != nil {
			return nil, err
		}
		s.options.Changed()
	}
	options.Skip = isView(settings)
	changes, err := s.Store.Refresher.Refresh(ctx, s.sources, options)
	if err == nil {
		var ofViews []profile.Change
		ofViews, err = s.readViews(ctx, settings, options)
		changes, policy = append(changes, ofViews...), s.Policy()
	}
	if err == nil {
		s.observe(ctx)
		if err := s.surveyor.run(ctx, s.sources, s.Store.Refresher.Last()); err != nil && ctx.Err() == nil {
			s.options.Logger.Warn("cannot store what is known of views and queries", "cause", err)
		}
		err = s.Publisher.publish(ctx, policy)
	}
	if err != nil {
		return nil, err
	}
	s.Publisher.rememberPolicy(policy)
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

// UnmatchedRules warns of the share rules that match nothing in a source that has been read.
func (s *Site) UnmatchedRules() (warnings []string) {
	settings, current := s.readWith.Load(), s.Publisher.version.Load()
	if settings != s.Settings() {
		return nil
	}
	for _, own := range settings.Sources {
		if matched, hasTables := current.matched[own.Name]; hasTables {
			warnings = append(warnings, share.UnmatchedRules(own, matched)...)
		}
	}
	return warnings
}

// Republish stores again whatever is missing of the site's version.
func (s *Site) Republish(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	return s.Publisher.publish(ctx, s.Policy())
}
