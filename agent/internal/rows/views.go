package rows

import (
	"context"
	"errors"
	"slices"

	"aurum/agent/auth"
	"aurum/agent/internal/views"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/source"
	"aurum/query/sql"
)

// Define checks an author's view against the tables that they may read, and logs it as a statement.
func (s *Service) Define(ctx context.Context, names Names, author auth.Caller, name, statement string) (views.Definition, error) {
	running, leave, err := s.enter(ctx)
	if err != nil {
		return views.Definition{}, err
	}
	defer leave()
	scope := s.NewScope(author, names)
	defer scope.Close()
	// The view would take that name from every statement that uses it now.
	if id, err := names.Resolve(name); err == nil && id.Site == scope.settings.Site && scope.view(id) == nil {
		return views.Definition{}, refuse(wire.CodeRefused, "%q already names the table %s/%s: choose another name", name, id.Source, id.Table)
	}
	definition, err := views.Define(running, name, statement, scope.Table, scope.privateNames)
	s.options.Logger.Info("view defined", "by", author.Name, "statement", sql.Mask(statement, scope.knows), "valid", err == nil)
	if err != nil {
		return definition, Refusal(err)
	}
	return definition, nil
}

// ReadView is the profiler's views.Reader.
func (s *Service) ReadView(ctx context.Context, view *views.View, emit source.Emit) ([]catalog.Type, error) {
	// The site itself reads, whoever's request set that off.
	scope := s.NewScope(auth.Caller{SQL: true}, nil) // a view's tables are known by id, and are all this site's
	defer scope.Close()
	var columns []string
	for _, column := range view.Columns {
		columns = append(columns, column.Name)
	}
	types, err := view.Read(ctx, scope.inputsOf(view), scope.limits, columns, emit)
	if err == nil || ctx.Err() != nil {
		return types, err
	}
	if refusal := Refusal(err); refusal.Code != wire.CodeSQL {
		return nil, refusal
	}
	// The engine's error may quote the statement, and every reader sees a problem.
	return nil, errors.New("its statement failed; run it with aurumctl sql to see why")
}

// view returns the view that an id names, or nil.
func (s *Scope) view(id catalog.TableID) *views.View {
	if id.Source != share.ViewSource || views.Displaced(s.settings) {
		return nil
	}
	return s.views.Find(id.Table)
}

// viewTable returns a view with the columns of the catalog, under its names.
func (s *Scope) viewTable(view *views.View) (*sql.Table, error) {
	if err := s.reader.CheckRead("the view "+view.Name, s.views.Sources(view)...); err != nil {
		return nil, err
	}
	if view.Broken != "" {
		return nil, refuse(wire.CodeRefused, "the view %s is broken: %s", view.Name, view.Broken)
	}
	id := view.TableID(s.settings.Site)
	table, private, decided := &sql.Table{ID: id}, map[string]string{}, s.views.Decide(id, s.policy)
	if view.Profile != nil {
		table.Rows = view.Profile.Rows
	}
	for _, column := range view.Columns {
		if name := decided[column.Name].SharedAs; name != "" {
			table.Columns = append(table.Columns, sql.Column{Name: name, Type: column.Type})
			private[name] = column.Name
		}
	}
	if len(table.Columns) == 0 {
		return nil, unknownTable(id)
	}
	table.Read = renamed(id, private, func(ctx context.Context, selection source.Selection, emit source.Emit) error {
		_, err := view.Read(ctx, s.inputsOf(view), s.limits, selection.Columns, emit)
		return err
	})
	return table, nil
}

// privateNames gives the name at this site of each of a table's columns, by its name in the catalog.
func (s *Scope) privateNames(id catalog.TableID) (map[string]string, error) {
	var decided map[string]share.Decision
	var err error
	if s.view(id) != nil {
		decided = s.views.Decide(id, s.policy)
	} else if decided, err = s.service.options.Site.Decisions(id); err != nil {
		return nil, unreadable(id, err)
	}
	private := map[string]string{}
	for _, decision := range decided {
		private[decision.SharedAs] = decision.Column
	}
	return private, nil
}

// inputsOf shows a view's statement its tables as they were named when it was made, without their later columns.
func (s *Scope) inputsOf(view *views.View) sql.Tables {
	return func(ctx context.Context, name string) (*sql.Table, error) {
		input := view.Input(name)
		if input == nil {
			return nil, errors.New("the view names a table that it was not made with")
		}
		id := catalog.TableID{Site: s.settings.Site, Source: input.Source, Table: input.Table}
		present, err := s.TableOf(ctx, id)
		if err != nil {
			return nil, err
		}
		private, err := s.privateNames(id)
		if err != nil {
			return nil, err
		}
		table, now := &sql.Table{ID: id, Rows: present.Rows}, map[string]string{}
		for _, was := range input.Columns {
			if at := slices.IndexFunc(present.Columns, func(c sql.Column) bool { return private[c.Name] == was.Private }); at >= 0 {
				table.Columns = append(table.Columns, sql.Column{Name: was.Named, Type: present.Columns[at].Type})
				now[was.Named] = present.Columns[at].Name
			}
		}
		table.Read = renamed(id, now, present.Read)
		return table, nil
	}
}
