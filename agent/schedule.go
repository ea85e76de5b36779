package agent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"aurum/config"
	"aurum/profile"
	"aurum/query"
)

// schedule decides when the sources are read unasked.
type schedule struct {
	mu        sync.Mutex
	last      time.Time // zero: at once
	interrupt context.CancelFunc
	complaint string // about the last edit of the configuration
}

func (a *Agent) refreshOnSchedule(ctx context.Context) error {
	reading, interrupt := context.WithCancel(ctx)
	defer interrupt()
	a.schedule.mu.Lock()
	due := a.refreshIsDue(time.Now())
	a.schedule.interrupt = interrupt
	a.schedule.mu.Unlock()
	if !due {
		return nil
	}
	_, err := a.site.Refresh(reading, profile.RefreshOptions{})
	a.schedule.mu.Lock()
	if err == nil && reading.Err() == nil {
		a.schedule.last = time.Now()
	}
	a.schedule.mu.Unlock()
	if err == nil && !a.options.Ephemeral {
		err = a.site.Store.Index.Build(reading)
	}
	if reading.Err() != nil {
		return nil
	}
	return err
}

func (a *Agent) refreshIsDue(now time.Time) bool {
	settings, last := a.site.Settings(), a.schedule.last
	if last.IsZero() {
		return true
	}
	// A new version would void the probes of the last, so a source that keeps changing could hold the graph back for ever.
	if t := a.replica.Load(); !t.servesOwnVersion() && t.obstacle() == nil {
		return false
	}
	if interval := settings.Refresh.Interval; interval > 0 && now.Sub(last) >= interval {
		return true
	}
	deferred := a.site.LastRefresh().Deferred
	return slices.ContainsFunc(settings.Sources, func(s config.Source) bool { return slices.Contains(deferred, s.Name) && s.OpenAt(now) })
}

// Reload applies an edit of the configuration: sources, refresh, glossary, shapes, functions and the limits on value search.
// If the edit is broken, or needs a restart, the agent keeps its settings, and its status says why.
func (a *Agent) Reload(load func() (*config.Config, error)) {
	next, err := load()
	if err == nil {
		err = needsRestart(a.config, next)
	}
	var vocabulary query.Vocabulary
	if err == nil {
		vocabulary, err = query.LoadVocabulary(next)
	}
	a.schedule.mu.Lock()
	defer a.schedule.mu.Unlock()
	if err == nil {
		err = a.site.Reconfigure(next)
	}
	if err != nil {
		a.schedule.complaint = "the edited configuration is not in use: " + err.Error()
		a.options.Logger.Error("keeping the old configuration", "cause", err)
		return
	}
	a.vocabulary.Store(&vocabulary)
	a.schedule.complaint, a.schedule.last = "", time.Time{}
	if a.schedule.interrupt != nil {
		a.schedule.interrupt()
	}
	a.rows.SchedulePrune()
	a.reconcilers.Wake()
	a.options.Logger.Info("reloaded the configuration", "sources", len(next.Sources))
}

func (s *schedule) complaints() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.complaint == "" {
		return nil
	}
	return []string{s.complaint}
}

func needsRestart(running, next *config.Config) (err error) {
	fixed := func(f *config.Federation) any {
		if f == nil {
			return nil
		}
		return []any{f.Listen, f.Advertise, f.Secret, f.Bootstrap, f.Join, f.Admit == config.AdmitApproved}
	}
	for _, key := range []struct {
		name       string
		was, would any
	}{
		{"site", running.Site, next.Site}, {"data_dir", running.DataDir, next.DataDir},
		{"api", running.API, next.API}, {"federation", fixed(running.Federation), fixed(next.Federation)},
	} {
		if !reflect.DeepEqual(key.was, key.would) {
			err = errors.Join(err, fmt.Errorf("a change of %s needs a restart", key.name))
		}
	}
	return err
}
