package rows

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"aurum/agent/internal/site"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/source"
	"aurum/query/sql"
)

// read streams a selection of a table, by the columns' private names.
type read = func(context.Context, source.Selection, source.Emit) error

// ownTable is a table of one of this site's sources, as one reader may see it.
type ownTable struct {
	settings config.Source
	opened   source.Source
	stored   *profile.Rows
	columns  []sql.Column
	private  map[string]string // each column's name in the source, by its name in the catalog
}

// sourceTable returns a table of one of this site's sources, with the columns of the catalog under its names.
func (s *Scope) sourceTable(id catalog.TableID) (*sql.Table, error) {
	own, err := s.ownTable(id)
	if err != nil {
		return nil, err
	}
	rows := s.throughCache(id, own.private, fromSource(own.settings, id, own.stored))
	return &sql.Table{ID: id, Rows: own.stored.Count, Columns: own.columns, Read: renamed(id, own.private, s.whileUnchanged(own.settings, rows))}, nil
}

func (s *Scope) ownTable(id catalog.TableID) (ownTable, error) {
	home := s.service.options.Site
	settings, err := s.readableSource(id)
	if err != nil {
		return ownTable{}, err
	}
	opened, err := s.open(settings)
	if err != nil {
		return ownTable{}, unreadable(id, err)
	}
	stored, err := home.Store.Rows(opened, id.Table)
	if err != nil {
		return ownTable{}, unreadable(id, err)
	}
	decisions, err := home.Decisions(id)
	if err != nil {
		return ownTable{}, unreadable(id, err)
	}
	own := ownTable{settings: settings, opened: opened.Source, stored: stored, private: map[string]string{}}
	for i, column := range stored.Columns {
		if decision, decided := decisions[column.Name]; decided && decision.Level != config.ShareNone {
			own.columns = append(own.columns, sql.Column{Name: decision.SharedAs, Type: column.Type, Wide: stored.IsWide(i)})
			own.private[decision.SharedAs] = column.Name
		}
	}
	if len(own.columns) == 0 {
		return ownTable{}, unknownTable(id)
	}
	return own, nil
}

// readableSource returns the settings of a table's source, if its owner lets this reader read its rows.
func (s *Scope) readableSource(id catalog.TableID) (config.Source, error) {
	own, found := s.settings.Source(id.Source)
	if !found || s.service.options.Site.Hides(id) {
		return own, unknownTable(id)
	}
	if !own.SQL {
		return own, refuse(wire.CodeForbidden, "SQL is off for the source %s: its owner turns it on with `sql: true` on that source, or with `aurumd --sql PATH`", own.Name)
	}
	return own, s.reader.CheckRead(id.String(), own.Name)
}

func checkHours(own config.Source) error {
	if !own.OpenAt(time.Now()) {
		return refuse(wire.CodeRefused, "the source %s may be read only in its hours, %s", own.Name, own.Hours)
	}
	return nil
}

// checkUnchanged fails once a source has other settings, since they may withdraw what is being read.
func checkUnchanged(own config.Source, now *config.Config) error {
	if present, _ := now.Source(own.Name); !reflect.DeepEqual(present, own) {
		return refuse(wire.CodeRefused, "the settings of the source %s changed while the statement ran: run it again", own.Name)
	}
	return nil
}

func (s *Scope) open(own config.Source) (profile.Source, error) {
	opened, err := site.OpenSource(s.settings, own)
	if err == nil {
		s.keepOpen(opened)
	}
	return opened, err
}

// keepOpen leaves a source for Close.
func (s *Scope) keepOpen(opened profile.Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = append(s.opened, opened)
}

// fromSource reads the source itself, within its hours.
func fromSource(own config.Source, id catalog.TableID, stored *profile.Rows) read {
	return func(ctx context.Context, selection source.Selection, emit source.Emit) error {
		if err := checkHours(own); err != nil {
			return err
		}
		var stopped error
		err := stored.Read(ctx, selection, func(batch *source.Batch) error {
			stopped = emit(batch)
			return stopped
		})
		if err == nil || stopped != nil || ctx.Err() != nil {
			return err
		}
		return unreadable(id, err)
	}
}

// whileUnchanged ends a read once its source has other settings.
func (s *Scope) whileUnchanged(own config.Source, rows read) read {
	return func(ctx context.Context, selection source.Selection, emit source.Emit) error {
		checked := s.settings
		return rows(ctx, selection, func(batch *source.Batch) error {
			if now := s.service.options.Site.Settings(); now != checked {
				if err := checkUnchanged(own, now); err != nil {
					return err
				}
				checked = now
			}
			return emit(batch)
		})
	}
}

// renamed takes a selection by the catalog's names. No other column can be reached through it.
func renamed(id catalog.TableID, private map[string]string, rows read) read {
	return func(ctx context.Context, selection source.Selection, emit source.Emit) error {
		selection = source.Selection{Columns: slices.Clone(selection.Columns), Filters: slices.Clone(selection.Filters)}
		var names []*string
		for i := range selection.Columns {
			names = append(names, &selection.Columns[i])
		}
		for i := range selection.Filters {
			names = append(names, &selection.Filters[i].Column)
		}
		for _, name := range names {
			stored, shown := private[*name]
			if !shown {
				return refuse(wire.CodeName, "%s has no column %q", id, *name)
			}
			*name = stored
		}
		return rows(ctx, selection, emit)
	}
}

// unknownTable is the same for a table that is hidden and one that is gone.
func unknownTable(id catalog.TableID) error {
	return refuse(wire.CodeName, "unknown table %q", id.String())
}

func unreadable(id catalog.TableID, cause error) error {
	if errors.Is(cause, profile.ErrUnknown) {
		return unknownTable(id)
	}
	return refuse(wire.CodeSource, "cannot read %s: %s", id, strings.TrimPrefix(cause.Error(), id.String()+": "))
}
