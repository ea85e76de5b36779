// Package site is an agent's own data: its sources, their profiles, and the version that it publishes.
package site

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source/registry"
	"aurum/profile/values"
	"aurum/query"
)

// Options is what a site is made from.
type Options struct {
	Config *config.Config
	// Dir holds the profiles and the value index.
	Dir    string
	Key    values.Key
	Blobs  *blob.Store
	Logger *slog.Logger
}

// Site reads its sources and publishes their signatures.
type Site struct {
	options Options
	Store   *profile.Store
	sources []profile.Source

	refreshing sync.Mutex
	published  map[tableName]publishedTable
	version    atomic.Pointer[record.Publish]
}

// Open opens the stored profiles. It reads no source yet.
func Open(options Options) (*Site, error) {
	store, err := profile.Open(options.Dir, profile.Options{Site: options.Config.Site, Key: options.Key, Logger: options.Logger})
	if err != nil {
		return nil, err
	}
	s := &Site{options: options, Store: store}
	for _, settings := range options.Config.Sources {
		opened, err := registry.Open(settings, registry.Options{Skip: []string{options.Config.DataDir}})
		if err != nil {
			return nil, errors.Join(fmt.Errorf("source %s: %w", settings.Name, err), s.Close())
		}
		s.sources = append(s.sources, profile.Source{Name: settings.Name, Config: settings, Source: opened})
	}
	return s, nil
}

// Refresh reads what has changed in the sources, and makes the site's next version.
func (s *Site) Refresh(ctx context.Context, options profile.RefreshOptions) ([]profile.Change, error) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	changes, err := s.Store.Refresh(ctx, s.sources, options)
	if err != nil {
		return nil, err
	}
	return changes, s.publish(ctx)
}

// Version is the record that announces the site's newest version. It is nil until the sources have been read.
func (s *Site) Version() *record.Publish { return s.version.Load() }

// Search implements member.ValueHolder.
func (s *Site) Search(ctx context.Context, _ string, hashes []uint64) ([]query.ValueHit, error) {
	found, err := s.Store.Search(ctx, hashes)
	hits := make([]query.ValueHit, len(found))
	for i, hit := range found {
		hits[i] = query.ValueHit{ID: hit.ID, Hash: hit.Hash, Whole: hit.Whole}
	}
	return hits, err
}

// Intersect implements join.KeyIndex. A key that has gone since the catalog was made holds nothing.
func (s *Site) Intersect(ctx context.Context, column catalog.ColumnID, hashes []uint64, found func(int)) error {
	if err := s.Store.Intersect(ctx, column, hashes, found); !errors.Is(err, profile.ErrUnknown) {
		return err
	}
	return nil
}

// Close closes the sources and the store.
func (s *Site) Close() error {
	var err error
	for _, source := range s.sources {
		err = errors.Join(err, source.Source.Close())
	}
	return errors.Join(err, s.Store.Close())
}
