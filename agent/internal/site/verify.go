package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/agent/internal/member"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/profile/source"
)

// pageHashes is how many hashes one answer holds.
const pageHashes = 1 << 17

// errUnreadValues stands in for a cause that may name a path.
var errUnreadValues = errors.New("the site could not read its value index; its log says why")

// Shared implements member.ValueHolder. No hash leaves, so the level signatures is enough.
func (s *Site) Shared(ctx context.Context, asker string, request member.SharedRequest) (int64, error) {
	if settings := s.Settings(); asker != settings.Site && settings.Federation != nil && settings.Federation.RefuseValueSearch {
		return 0, fmt.Errorf("%s counts values for no other site (federation.refuse_value_search): verify there", settings.Site)
	}
	a, errA := s.signed(request.A)
	b, errB := s.signed(request.B)
	if err := cmp.Or(errA, errB); err != nil {
		return 0, err
	}
	count, err := s.Store.Shared(ctx, privateID(request.A, a), privateID(request.B, b))
	return count, s.afterRead(ctx, err, request.A, request.B)
}

// Hashes implements member.ValueHolder. Another site gets them only of a column at the level exact.
func (s *Site) Hashes(ctx context.Context, asker string, request member.HashesRequest) ([]uint64, error) {
	if request.Skip < 0 {
		return nil, fmt.Errorf("cannot skip %d hashes", request.Skip)
	}
	decision, err := s.signed(request.Of)
	if err != nil {
		return nil, err
	}
	if id := request.Of.Column; asker != s.options.Config.Site {
		if request.Skip == 0 || !decision.Exact {
			s.options.Logger.Info("full set of hashes", "asker", asker, "column", id.String(), "refused", !decision.Exact)
		}
		if !decision.Exact {
			return nil, fmt.Errorf("%s needs `share: exact` from its owner", id)
		}
	}
	page, err := s.Store.Hashes(ctx, privateID(request.Of, decision), request.Skip, pageHashes)
	if err := s.afterRead(ctx, err, request.Of); err != nil {
		return nil, err
	}
	return page, nil
}

// signed returns the decision on a column that shares its signature, if its table is still in the version asked for.
// One that is hidden cannot be told from one that is gone.
func (s *Site) signed(asked member.Signed) (share.Decision, error) {
	id := asked.Column
	entry, known := s.Store.Entry(id.Source, id.Table)
	if current := s.version.Load(); known && current != nil {
		published := current.tables[tableName{id.Source, id.Table}]
		decided, err := s.decisionsOn(id.TableID)
		if err != nil && !errors.Is(err, profile.ErrUnknown) {
			s.options.Logger.Warn("cannot read a value index", "cause", err)
			return share.Decision{}, errUnreadValues
		}
		if err == nil && published.signature == asked.Signature && published.revision == entry.Revision {
			if name, open := decided.open[id.Column]; open {
				return decided.byName[name], nil
			}
		}
	}
	return share.Decision{}, fmt.Errorf("%s has changed since the snapshot, or is no longer shared", id)
}

// afterRead makes sure that no refresh replaced the tables during a read.
func (s *Site) afterRead(ctx context.Context, failure error, read ...member.Signed) error {
	for _, asked := range read {
		if _, err := s.signed(asked); err != nil {
			return err
		}
	}
	if failure == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	s.options.Logger.Warn("cannot read a value index", "cause", failure)
	return errUnreadValues
}

func privateID(asked member.Signed, decision share.Decision) catalog.ColumnID {
	return catalog.ColumnID{TableID: asked.Column.TableID, Column: decision.Column}
}

// Examples reads one of this site's tables again for the rows of suspects, which go by their shared names.
// Columns at the level none are left out. It is for the site's own API, and no peer call leads here.
func (s *Site) Examples(ctx context.Context, id catalog.TableID, suspects []profile.Suspect) (header []string, rows [][]profile.Example, err error) {
	private, err := s.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, nil, err
	}
	var shown []string
	for _, d := range s.policy.Load().Decide(private) {
		if d.Level != config.ShareNone {
			shown, header = append(shown, d.Column), append(header, d.SharedAs)
		}
	}
	suspects = slices.Clone(suspects)
	for i := range suspects {
		at := slices.Index(header, suspects[i].Column)
		if at < 0 {
			return nil, nil, profile.ErrUnknown
		}
		suspects[i].Column = shown[at]
	}
	reader := s.TupleReader()
	defer reader.Close()
	at := slices.IndexFunc(reader.settings.Sources, func(own config.Source) bool { return own.Name == id.Source })
	if at < 0 {
		return nil, nil, profile.ErrUnknown
	}
	own := reader.settings.Sources[at]
	rows, err = s.Store.Examples(ctx, id, suspects, shown, own.Reading, func() (source.Source, source.Table, error) {
		listed, err := reader.list(ctx, own)
		table, found := listed.tables[id.Table]
		if err == nil && !found {
			err = profile.ErrUnknown
		}
		return listed.source, table, err
	})
	return header, rows, err
}
