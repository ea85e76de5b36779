package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/cache"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

// versionOf is the cache.VersionFunc.
func (s *Service) versionOf(id catalog.TableID, columns []string) (profile.DataVersion, error) {
	home := s.options.Site
	refusal := func(why string) (profile.DataVersion, error) {
		return profile.DataVersion{}, fmt.Errorf("%w: %s", cache.ErrNotAllowed, why)
	}
	settings := home.Settings()
	own, found := settings.Source(id.Source)
	version, known := home.Store.DataVersion(own, id.Table)
	switch {
	case id.Site != settings.Site || !found || !known || home.Hides(id):
		return refusal("this site no longer has it")
	case !own.Cache || !own.SQL:
		return refusal("that puts rows in the data folder, which the owner allows with `sql: true` and `cache: true` on the source " + own.Name)
	}
	decisions, err := home.Decisions(id)
	if err != nil {
		return profile.DataVersion{}, err
	}
	hidden := func(name string) bool {
		decision, decided := decisions[name]
		return !decided || decision.Level == config.ShareNone
	}
	if slices.ContainsFunc(columns, hidden) {
		return refusal("one of the columns is hidden or gone")
	}
	return version, nil
}

// throughCache sends a source table's reads to its copy, if the statement uses the cache. A copy goes by private
// names, since a name such as column_2 passes to another column when one is hidden.
func (s *Scope) throughCache(id catalog.TableID, private map[string]string, rows read) read {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.private == nil {
		s.private = map[catalog.TableID]map[string]string{}
	}
	s.private[id] = private
	if s.cached == nil {
		return rows
	}
	return s.cached.Wrap(sql.Table{ID: id, Read: rows}).Read
}

// concludeCache adds what the statement took from the cache.
func (s *Scope) concludeCache(end *wire.SQLEnd) {
	if s.cached == nil {
		return
	}
	copies, warnings := s.cached.Outcome()
	for _, c := range copies {
		end.Cached = append(end.Cached, cachedRead(c))
	}
	end.Warnings = append(end.Warnings, warnings...)
}

func cachedRead(c cache.Copy) wire.CachedRead {
	return wire.CachedRead{Source: c.Table.Source, Table: c.Table.Table, ReadAt: c.ReadAt, AgeSeconds: max(int64(time.Since(c.ReadAt).Seconds()), 0)}
}

func (s *Service) cacheAnswer(copies ...cache.Copy) wire.Cache {
	answer := wire.Cache{Answer: wire.Done(), Results: make([]wire.CachedCopy, len(copies))}
	for i, c := range copies {
		answer.Results[i] = wire.CachedCopy{
			CachedRead: cachedRead(c), Columns: s.shownNames(c), Rows: c.Rows, Bytes: c.Bytes, Author: c.Author, State: string(c.State),
		}
	}
	return answer
}

// shownNames gives a copy's columns as the catalog names them, or none if the profile cannot be read.
func (s *Service) shownNames(c cache.Copy) []string {
	decisions, _ := s.options.Site.Decisions(c.Table)
	names := []string{}
	for _, column := range c.Columns {
		if decision, decided := decisions[column]; decided {
			names = append(names, decision.SharedAs)
		}
	}
	return names
}

// AddToCache reads columns of a table from its source into the cache. It takes the place of one statement.
func (s *Service) AddToCache(ctx context.Context, request wire.CacheRequest) (wire.Cache, error) {
	names, err := s.options.Names(ctx)
	if err != nil {
		return wire.Cache{}, err
	}
	running, leave, err := s.enter(ctx)
	if err != nil {
		return wire.Cache{}, err
	}
	defer leave()
	scope := s.NewScope(auth.From(ctx), names)
	defer scope.Close()
	table, err := scope.Table(running, request.Table)
	if err != nil {
		return wire.Cache{}, Refusal(err)
	}
	private, stored := scope.private[table.ID]
	if !stored {
		return wire.Cache{}, refuse(wire.CodeRefused, "%s is a view: cache the tables that it reads, which aurumctl view show lists", table.ID)
	}
	columns, err := chosenColumns(table, request.Columns)
	if err != nil {
		return wire.Cache{}, err
	}
	var selection source.Selection
	for i, column := range columns {
		selection.Columns, columns[i].Name = append(selection.Columns, column.Name), private[column.Name]
	}
	author := auth.From(ctx).Name
	added, err := s.cache.Add(table.ID, columns, author, func(emit source.Emit) error { return table.Read(running, selection, emit) })
	switch {
	case err == nil:
		s.options.Logger.Info("cached", "by", author, "table", table.ID, "columns", len(columns), "rows", added.Rows)
		return s.cacheAnswer(added), nil
	case s.alive.Err() != nil:
		err = errStopping
	case errors.Is(err, cache.ErrNotAllowed):
		err = refuse(wire.CodeForbidden, "%s: %v", table.ID, err)
	case errors.Is(err, cache.ErrChanged), errors.Is(err, cache.ErrTooLarge):
		err = refuse(wire.CodeRefused, "%s was not cached: %v", table.ID, err)
	}
	return wire.Cache{}, err
}

// chosenColumns finds columns as SQL does, whatever their case, and keeps the table's order.
func chosenColumns(table *sql.Table, names []string) ([]sql.Column, error) {
	if len(names) == 0 {
		return slices.Clone(table.Columns), nil
	}
	chosen := map[string]bool{}
	for _, name := range names {
		at := slices.IndexFunc(table.Columns, func(c sql.Column) bool { return c.Name == name })
		if at < 0 {
			at = slices.IndexFunc(table.Columns, func(c sql.Column) bool { return strings.EqualFold(c.Name, name) })
		}
		if at < 0 {
			return nil, refuse(wire.CodeName, "%s has no column %q; give each as an argument of its own, as aurumctl describe names it", table.ID, name)
		}
		chosen[table.Columns[at].Name] = true
	}
	return slices.DeleteFunc(slices.Clone(table.Columns), func(c sql.Column) bool { return !chosen[c.Name] }), nil
}

// Cache lists the cached copies that the caller may read.
func (s *Service) Cache(ctx context.Context) (wire.Cache, error) {
	copies, err := s.cache.List()
	copies = slices.DeleteFunc(copies, func(c cache.Copy) bool { return !auth.From(ctx).MayRead(c.Table.Source) })
	return s.cacheAnswer(copies...), err
}

// DropFromCache deletes a table's copy.
func (s *Service) DropFromCache(ctx context.Context, request wire.CacheDrop) error {
	names, err := s.options.Names(ctx)
	if err != nil {
		return err
	}
	id, err := names.Resolve(request.Table)
	if err != nil {
		return refuse(wire.CodeName, "%v", err)
	}
	if err := auth.From(ctx).CheckRead(id.String(), id.Source); err != nil {
		return err
	}
	found, err := s.cache.Drop(id)
	if err != nil {
		return err
	}
	if !found {
		return refuse(wire.CodeName, "%s is not cached; see aurumctl cache list", id)
	}
	s.options.Logger.Info("dropped from the cache", "by", auth.From(ctx).Name, "table", id)
	return nil
}

// SchedulePrune has the next PruneCache look at every copy. It does not block.
func (s *Service) SchedulePrune() { s.cachePruned.Store(false) }

// PruneCache deletes the rows that may no longer be kept or used.
func (s *Service) PruneCache(context.Context) error {
	if s.cachePruned.Swap(true) {
		return nil
	}
	err := s.cache.Prune()
	if err != nil {
		s.SchedulePrune()
	}
	return err
}
