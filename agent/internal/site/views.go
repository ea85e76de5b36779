package site

import (
	"context"
	"slices"

	"aurum/agent/internal/views"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
)

// ReadViewsWith gives the site its engine for views. It must be called before the first refresh.
func (s *Site) ReadViewsWith(read views.Reader) { s.readView = read }

// RefreshViews brings the views' profiles in line with their definitions, and publishes. It checks no source for change.
func (s *Site) RefreshViews(ctx context.Context) error {
	s.reads.Add(1)
	defer s.options.Changed()
	defer s.reads.Add(-1)
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	options, err := withSettings(profile.RefreshOptions{}, s.Settings())
	if err == nil {
		_, err = s.readViews(ctx, s.Settings(), options)
	}
	if err != nil {
		return err
	}
	return s.Publisher.publish(ctx, s.Policy())
}

func isView(settings *config.Config) func(source string) bool {
	return func(source string) bool { return source == share.ViewSource && !views.Displaced(settings) }
}

// readViews profiles each view that is new, or under which a table has changed.
func (s *Site) readViews(ctx context.Context, settings *config.Config, options profile.RefreshOptions) ([]profile.Change, error) {
	s.Reassess()
	set, _ := s.Views()
	var sources []profile.Source
	switch {
	case views.Displaced(settings):
		return nil, nil
	case len(set.Views) > 0:
		sources = append(sources, profile.Source{Name: share.ViewSource, Source: views.Source{Set: set, Store: s.Definitions, Read: s.readView}})
	case len(sourceTables{s}.Entries()) == len(s.Store.Entries()) &&
		!slices.ContainsFunc(s.Store.Refresher.Last().Failures, func(p catalog.Problem) bool { return p.Source == share.ViewSource }):
		return nil, nil
	}
	defer s.Reassess()
	options.Skip = func(source string) bool { return source != share.ViewSource }
	return s.Store.Refresher.Refresh(ctx, sources, options)
}

// sourceTables is the profiles without those of views. A view has no history, which would tell of an earlier view
// of its name at the levels of the present one.
type sourceTables struct{ site *Site }

func (t sourceTables) Entries() []profile.Entry {
	isView := isView(t.site.Settings())
	return slices.DeleteFunc(t.site.Store.Entries(), func(entry profile.Entry) bool { return isView(entry.Source) })
}

func (t sourceTables) Profile(source, table string) (*catalog.Table, error) {
	return t.site.Store.Profile(source, table)
}
