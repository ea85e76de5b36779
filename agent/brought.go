package agent

import (
	"context"
	"slices"

	"aurum/agent/api"
	"aurum/agent/internal/brought"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/joinsql"
)

// withFile is a snapshot that has a brought file's tables too.
type withFile struct {
	apiSnapshot
	visit *brought.Visit
}

func (v apiSnapshot) With(ctx context.Context, file wire.Upload, use func(api.Snapshot, []*catalog.Table) error) error {
	a := v.agent
	read, err := brought.Read(ctx, file, brought.Options{Settings: a.site.Settings(), Key: a.key, Dir: a.dir.Path("spill"), Catalog: v.engine.Catalog()})
	if err != nil {
		return err
	}
	defer read.Close()
	visit := &brought.Visit{File: read, Served: v.Served, Home: a.site.Values, Cluster: a.replica.Load().cluster}
	if v.engine, err = v.engine.WithGuest(ctx, visit.Guest()); err != nil {
		return err
	}
	return use(withFile{v, visit}, read.Tables)
}

func (v withFile) Gaps() []query.Gap {
	gaps := slices.Concat(v.apiSnapshot.Gaps(), v.visit.Gaps())
	for _, warning := range v.visit.File.Warnings {
		gaps = append(gaps, query.Gap{Site: v.Site(), Reason: warning, Withheld: true})
	}
	return gaps
}

func (v withFile) Place(id catalog.TableID) joinsql.Place {
	if id.Source == v.visit.File.Source {
		return v.visit.File.Place(id)
	}
	return v.apiSnapshot.Place(id)
}
