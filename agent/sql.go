package agent

import (
	"context"

	"aurum/agent/api"
	"aurum/agent/auth"
	"aurum/agent/internal/rows"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query/sql"
)

func (a *Agent) openSQL() (err error) {
	a.rows, err = rows.Open(rows.Options{Site: a.site, Logger: a.options.Logger, TempDir: a.dir.Path("spill"), CacheDir: a.dir.Path("cache")})
	if err == nil {
		a.onClose(a.rows.Close)
		a.site.ReadViewsWith(a.rows.ReadView)
	}
	return err
}

func (b backend) SQL(ctx context.Context, request wire.SQLRequest, sink sql.Sink) (wire.SQLEnd, error) {
	names, err := b.tableNames(ctx)
	if err != nil {
		return wire.SQLEnd{}, err
	}
	end, err := b.rows.Run(ctx, names, auth.From(ctx).Name, request, sink)
	end.Snapshot = names.Engine().Number()
	return end, err
}

// tableNames is the catalog of one snapshot. It lies in memory, so a long statement need not hold the snapshot's files.
type tableNames struct{ api.Snapshot }

func (b backend) tableNames(ctx context.Context) (names tableNames, err error) {
	err = b.Read(ctx, func(snapshot api.Snapshot) error {
		names.Snapshot = snapshot
		return nil
	})
	return names, err
}

func (n tableNames) Resolve(name string) (catalog.TableID, error) {
	table, err := n.Engine().ResolveTable(name)
	if err != nil {
		return catalog.TableID{}, err
	}
	return n.Engine().Catalog().Tables[table].ID, nil
}
