package site

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"aurum/config"
	"aurum/profile"
	"aurum/profile/source/registry"
)

// OpenSource opens one of a configuration's sources, without any I/O.
func OpenSource(settings *config.Config, own config.Source) (profile.Source, error) {
	return openSource(settings, own, "")
}

func openSource(settings *config.Config, own config.Source, spool string) (profile.Source, error) {
	opened, err := registry.Open(own, registry.Options{Skip: []string{settings.DataDir}, Spool: spool})
	if err != nil {
		return profile.Source{}, &config.Error{Message: fmt.Sprintf("source %s: %v", own.Name, err)}
	}
	return profile.Source{Name: own.Name, Config: own, Source: opened}, nil
}

// Reconfigure adopts new settings, unless one of their sources cannot be opened. Their share levels hold for
// searches and probes at once; the next Refresh reads their sources.
func (s *Site) Reconfigure(settings *config.Config) error {
	for _, own := range settings.Sources {
		trial, err := OpenSource(settings, own)
		if err == nil {
			err = trial.Source.Close()
		}
		if err != nil {
			return err
		}
	}
	s.adopt(settings)
	return nil
}

// openSources brings the open sources in line with settings. Those that did not change stay open.
func (s *Site) openSources(settings *config.Config) error {
	same := func(open profile.Source, own config.Source) bool { return reflect.DeepEqual(open.Config, own) }
	s.sources = slices.DeleteFunc(s.sources, func(open profile.Source) bool {
		if slices.ContainsFunc(settings.Sources, func(own config.Source) bool { return same(open, own) }) {
			return false
		}
		if err := open.Source.Close(); err != nil {
			s.options.Logger.Warn("a source did not close cleanly", "source", open.Name, "cause", err)
		}
		return true
	})
	for _, own := range settings.Sources {
		if slices.ContainsFunc(s.sources, func(open profile.Source) bool { return same(open, own) }) {
			continue
		}
		opened, err := openSource(settings, own, s.options.SpoolDir)
		if err != nil {
			return err
		}
		s.sources = append(s.sources, opened)
	}
	return nil
}

// Close closes the sources and the store.
func (s *Site) Close() error {
	err := s.Store.Close()
	for _, open := range s.sources {
		err = errors.Join(err, open.Source.Close())
	}
	return err
}
