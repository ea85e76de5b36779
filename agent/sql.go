package agent

import (
	"context"

	"aurum/agent/api"
	"aurum/agent/internal/budget"
	"aurum/agent/internal/rows"
	"aurum/profile/catalog"
)

func (a *Agent) openSQL() (err error) {
	a.budget = budget.New(func() int64 { return a.site.Settings().MemoryBytes() })
	a.rows, err = rows.Open(rows.Options{
		Budget: a.budget,
		Site:   a.site, Names: backend{a}.tableNames, Logger: a.options.Logger, TempDir: a.dir.Path("spill"), CacheDir: a.dir.Path("cache"),
	})
	if err == nil {
		a.rules = rows.NewRules(a.rows)
		a.onClose(a.rows.Close)
		a.site.ReadViewsWith(a.rows.ReadView)
	}
	return err
}

// tableNames is the catalog of one snapshot. It lies in memory, so a long statement need not hold the snapshot's files.
type tableNames struct{ api.Snapshot }

func (b backend) tableNames(ctx context.Context) (names rows.Names, err error) {
	err = b.Read(ctx, func(snapshot api.Snapshot) error {
		names = tableNames{snapshot}
		return nil
	})
	return names, err
}

func (n tableNames) SnapshotNumber() uint64 { return n.Engine().Number() }

func (n tableNames) Resolve(name string) (catalog.TableID, error) {
	table, err := n.Engine().Names().Table(name)
	if err != nil {
		return catalog.TableID{}, err
	}
	return n.Engine().Catalog().Tables[table].ID, nil
}
