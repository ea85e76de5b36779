package rows

import (
	"context"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile"
	"aurum/profile/catalog"
)

// Examples returns the rows of suspects in one of this site's tables, under the rules of a statement: the caller's
// permission, the source's `sql: true` and hours, and the limit on running statements. It is logged like one.
// Suspects is called only if the rows may be read, since it may ask other sites for hashes.
func (s *Service) Examples(ctx context.Context, id catalog.TableID, suspects func() ([]profile.Suspect, error)) (header []string, rows [][]profile.Example, err error) {
	caller := auth.From(ctx)
	if err := caller.CheckSQL(); err != nil {
		return nil, nil, err
	}
	scope := s.NewScope(caller, nil)
	defer scope.Close()
	if scope.view(id) != nil {
		return nil, nil, refuse(wire.CodeRefused, "it is a view: verify the tables that it reads")
	}
	own, err := scope.readableSource(id)
	if err != nil {
		return nil, nil, err
	}
	if err := checkHours(own); err != nil {
		return nil, nil, err
	}
	running, leave, err := s.enter(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	wanted, err := suspects()
	if err != nil {
		return nil, nil, err
	}
	if header, rows, err = s.options.Site.Examples(running, id, wanted); err != nil {
		return nil, nil, err
	}
	if err := checkUnchanged(own, s.options.Site.Settings()); err != nil {
		return nil, nil, err
	}
	s.options.Logger.Info("example rows", "by", caller.Name, "table", id)
	return header, rows, nil
}
