package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/vmihailenco/msgpack/v5"

	"aurum/config"
	"aurum/config/datadir"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/knowledge"
	"aurum/query/lineage"
	"aurum/query/survey"
)

// surveyFile, beside the profiles, holds the last surveys, for a source that is down at the next start.
const (
	surveyFile   = "surveys"
	surveyFormat = 1
)

// surveyed is the private surveys of a site's sources. It is never changed.
type surveyed struct {
	Surveys []knowledge.Survey `msgpack:"Surveys"`
	// Columns names all those of each view, by its id.
	Columns  []catalog.Table `msgpack:"Columns"`
	problems []catalog.Problem
}

// surveyor learns how the sources are used, after each refresh. One goroutine at a time runs it.
type surveyor struct {
	path   string
	site   string
	last   *atomic.Pointer[surveyed]
	values siteValues
	// counters stay for as long as the site's names do.
	counters map[string]*survey.Counter
	folders  map[string]countedFolder
	stored   []byte
}

func openSurveyor(options Options, sharing *Sharing) *surveyor {
	s := &surveyor{path: filepath.Join(options.Dir, surveyFile), site: options.Config.Site, last: &sharing.surveyed, values: siteValues{store: sharing.Store}}
	last := &surveyed{}
	if sealed, err := os.ReadFile(s.path); err == nil {
		// What is damaged, or of a site with another name, is made again at the next refresh.
		if payload, _, err := datadir.Unseal(sealed, surveyFormat); err != nil || msgpack.Unmarshal(payload, last) != nil ||
			slices.ContainsFunc(last.Surveys, func(own knowledge.Survey) bool { return own.Source.Site != s.site }) {
			last = &surveyed{}
		}
	}
	s.last.Store(last)
	return s
}

// run keeps what it knew of a source that cannot be asked. It fails only if its own file cannot be written.
func (s *surveyor) run(ctx context.Context, sources []profile.Source, outcome profile.Outcome) error {
	last, next := s.last.Load(), &surveyed{}
	fail := func(own *knowledge.Survey, what string, cause error) {
		next.problems = append(next.problems, catalog.Problem{TableID: own.Source.TableID(), Message: what + " were not read: " + cause.Error()})
	}
	definitions, away := map[string][]source.View{}, map[string]bool{}
	for _, src := range sources {
		own := knowledge.Survey{Source: knowledge.Place{Site: s.site, Source: src.Name}}
		if at := slices.IndexFunc(last.Surveys, func(old knowledge.Survey) bool { return old.Source == own.Source }); at >= 0 {
			own = last.Surveys[at]
		}
		away[src.Name] = slices.Contains(outcome.Deferred, src.Name) ||
			slices.ContainsFunc(outcome.Failures, func(p catalog.Problem) bool { return p.Source == src.Name && p.Table == "" })
		if !away[src.Name] {
			views, err := source.ViewsOf(ctx, src.Source)
			if own.ViewsFailed = err != nil; err == nil {
				definitions[src.Name], own.Views = views, nil
			} else if !errors.Is(err, source.ErrNotOffered) {
				fail(&own, "its views' definitions", err)
			}
		}
		next.Surveys = append(next.Surveys, own)
		next.keepColumns(last, own.Source, definitions)
	}
	var tables *survey.Tables
	if len(next.Columns) > 0 || slices.ContainsFunc(sources, func(src profile.Source) bool { return src.Config.Queries != "" }) {
		var changed bool
		if tables, changed = s.values.tables(s.site, next.Columns); changed {
			s.counters, s.folders = map[string]*survey.Counter{}, map[string]countedFolder{}
		}
	}
	for i, src := range sources {
		own := &next.Surveys[i]
		for _, view := range definitions[src.Name] {
			own.Views = append(own.Views, tables.View(catalog.TableID{Site: s.site, Source: src.Name, Table: view.Name}, view))
		}
		if src.Config.Queries == "" {
			own.Usage, own.QueriesFailed = knowledge.Usage{}, false
		} else if !away[src.Name] || src.Config.Queries != config.ServerQueries {
			err := s.countQueries(ctx, src, tables, &own.Usage)
			if own.QueriesFailed = err != nil; err != nil {
				fail(own, "some or all of its queries", err)
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	next.Surveys = slices.DeleteFunc(next.Surveys, func(own knowledge.Survey) bool { return own.IsEmpty() })
	slices.SortFunc(next.Surveys, func(a, b knowledge.Survey) int { return strings.Compare(a.Source.Source, b.Source.Source) })
	s.last.Store(next)
	return s.save(next, len(last.Surveys) > 0)
}

// keepColumns adds the columns of a source's views: from their definitions if those were read, and else as they were.
func (s *surveyed) keepColumns(last *surveyed, of knowledge.Place, definitions map[string][]source.View) {
	views, read := definitions[of.Source]
	for _, old := range last.Columns {
		if !read && old.ID.Source == of.Source {
			s.Columns = append(s.Columns, old)
		}
	}
	slices.SortFunc(views, func(a, b source.View) int { return strings.Compare(a.Name, b.Name) })
	for _, view := range views {
		outline := catalog.Table{ID: catalog.TableID{Site: of.Site, Source: of.Source, Table: view.Name}}
		for _, name := range view.Columns {
			outline.Columns = append(outline.Columns, catalog.Column{Name: name})
		}
		s.Columns = append(s.Columns, outline)
	}
}

func (s *surveyor) save(next *surveyed, hadAny bool) error {
	encoded, err := msgpack.Marshal(next)
	if err != nil || slices.Equal(encoded, s.stored) || len(next.Surveys) == 0 && !hadAny {
		return err
	}
	if err = datadir.WriteDerived(s.path, datadir.Seal(surveyFormat, encoded)); err == nil {
		s.stored = encoded
	}
	return err
}

// countQueries replaces usage, unless nothing could be read.
func (s *surveyor) countQueries(ctx context.Context, src profile.Source, tables *survey.Tables, usage *knowledge.Usage) error {
	onServer := src.Config.Queries == config.ServerQueries
	key := fmt.Sprintf("%q%q%q", src.Name, src.Config.URL, src.Config.Queries)
	counter := s.counters[key]
	if counter == nil {
		counter = &survey.Counter{Tables: tables, Home: survey.Home{Site: s.site, Source: src.Name, Within: onServer}, Dialects: []lineage.Dialect{lineage.Postgres, lineage.MySQL}}
		if scheme := strings.ToLower(src.Config.URL); strings.HasPrefix(scheme, "mysql:") || strings.HasPrefix(scheme, "mariadb:") {
			slices.Reverse(counter.Dialects)
		}
		s.counters[key] = counter
	}
	var counted countedFolder
	if onServer {
		statements, err := source.StatementsOf(ctx, src.Source)
		if err != nil {
			return err
		}
		for _, statement := range statements {
			counter.Add(statement)
		}
		counted.usage = counter.Take()
	} else {
		var err error
		if counted, err = countFolder(ctx, src.Config.Queries, counter, s.folders[key]); err != nil {
			return err
		}
		s.folders[key] = counted
	}
	joins, err := survey.Measure(counted.usage.Joins, s.values.measuring(ctx))
	if err != nil {
		return err
	}
	counted.usage.Joins = joins
	*usage = counted.usage
	return counted.partly
}
