package rows

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aurum/agent/auth"
	"aurum/agent/internal/cache"
	"aurum/agent/internal/views"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/share"
	"aurum/query/sql"
)

// Names is the catalog in which a statement's names are looked up.
type Names interface {
	Resolve(name string) (catalog.TableID, error)
	Contact(catalog.TableID) string
	SnapshotNumber() uint64
}

// Scope is the tables of one statement. It opens their sources for itself, so a refresh never closes one under it.
type Scope struct {
	service  *Service
	reader   auth.Caller
	names    Names
	settings *config.Config
	limits   sql.Limits
	views    *views.Set
	policy   *share.Policy
	cached   *cache.Use // nil: read only the sources

	mu      sync.Mutex
	opened  []profile.Source
	private map[catalog.TableID]map[string]string // each source table's private column names, by the catalog's
	known   map[string]bool                       // the names of tables and columns, in lower case
}

// NewScope begins a reader's statement under the present settings. It must be closed.
func (s *Service) NewScope(reader auth.Caller, names Names) *Scope {
	set, policy := s.options.Site.Views()
	return &Scope{service: s, reader: reader, views: set, policy: policy, names: names, settings: s.options.Site.Settings(), limits: s.Limits(), known: map[string]bool{}}
}

// Table is the statement's sql.Tables.
func (s *Scope) Table(ctx context.Context, name string) (*sql.Table, error) {
	id, err := s.names.Resolve(name)
	if view := s.views.Find(strings.TrimPrefix(name, share.ViewSource+"/")); err != nil && view != nil && view.Broken != "" {
		id, err = view.TableID(s.settings.Site), nil // it may have left the catalog, and its reason helps more
	}
	if err != nil {
		return nil, refuse(wire.CodeName, "%v", err)
	}
	s.learn(name)
	table, err := s.TableOf(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, column := range table.Columns {
		s.learn(column.Name)
	}
	return table, nil
}

// TableOf returns a table of the catalog, if SQL may read it here.
func (s *Scope) TableOf(_ context.Context, id catalog.TableID) (*sql.Table, error) {
	if id.Site != s.settings.Site {
		whom := "its owner, who has named no contact"
		if contact := s.names.Contact(id); contact != "" {
			whom = contact
		}
		return nil, refuse(wire.CodeForbidden, "%s is at the site %s, and rows never leave their site: ask %s", id, id.Site, whom)
	}
	if view := s.view(id); view != nil {
		return s.viewTable(view)
	}
	return s.sourceTable(id)
}

// keepTo lowers the limit on rows, unless first is zero.
func (s *Scope) keepTo(first int64) {
	if first > 0 && (s.limits.Rows == 0 || first < s.limits.Rows) {
		s.limits.Rows = first
	}
}

// conclude says what the statement did.
func (s *Scope) conclude(summary sql.Summary) wire.SQLEnd {
	end := wire.SQLEnd{Answer: wire.Done(), Rows: summary.Rows}
	if end.Truncated = summary.Truncated; end.Truncated {
		end.Warnings = append(end.Warnings, fmt.Sprintf("the result stops at the limit of %d rows (sql.max_rows)", s.limits.Rows))
	}
	for _, scan := range summary.Scans {
		end.Scans = append(end.Scans, wire.SQLScan{Table: wire.Table(scan.Table), Rows: scan.Rows})
		for _, doubt := range s.service.options.Site.Store.Warnings(scan.Table.Source, scan.Table.Table) {
			if warning := scan.Table.String() + ": " + doubt; !slices.Contains(end.Warnings, warning) {
				end.Warnings = append(end.Warnings, warning)
			}
		}
	}
	s.concludeCache(&end)
	return end
}

func (s *Scope) learn(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known[strings.ToLower(name)] = true
}

func (s *Scope) knows(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known[strings.ToLower(name)]
}

// Close closes the statement's sources.
func (s *Scope) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.opened {
		if err := open.Source.Close(); err != nil {
			s.service.options.Logger.Warn("a source did not close cleanly", "source", open.Name, "cause", err)
		}
	}
	s.opened = nil
}
