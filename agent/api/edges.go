package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
)

var errExpiredMidStream = errors.New("the snapshot expired while its edges were being sent: ask again")

func streamEdges(ctx context.Context, snapshots Snapshots, values params, out *stream) error {
	var end wire.StreamEnd
	err := snapshots.Read(ctx, func(snapshot Snapshot) error {
		if out.sent {
			return errExpiredMidStream
		}
		filter, err := edgeFilter(snapshot.Engine(), values)
		if err != nil {
			return err
		}
		if values.Bool("classes") {
			filter.OnClass = out.class
		}
		out.begin()
		gaps, err := snapshot.Engine().Edges(ctx, filter, out.edge)
		end.Answer = answerOf(snapshot, gaps)
		return err
	})
	return out.finish(err, &end, &end.Answer, &end.Error)
}

func edgeFilter(engine *query.Engine, values params) (filter query.EdgeFilter, err error) {
	for _, list := range values.Values["kind"] {
		for name := range strings.SplitSeq(list, ",") {
			if err := filter.AddKind(name); err != nil {
				return filter, refuse(wire.CodeBadRequest, "%v", err)
			}
		}
	}
	filter.Min = values.Float("min")
	filter.Scope, err = scopeOf(engine, values)
	return filter, err
}

// scopeOf reads the parameters table, source and site.
func scopeOf(engine *query.Engine, values params) (query.Scope, error) {
	scope := query.Scope{Tables: map[catalog.TableID]bool{}, Sources: values.Values["source"], Sites: values.Values["site"]}
	all := engine.Catalog().Tables
	holdsAny := func(part query.Scope) bool {
		return slices.ContainsFunc(all, func(table *catalog.Table) bool { return part.Bounds(table.ID) })
	}
	for _, site := range scope.Sites {
		if !holdsAny(query.Scope{Sites: []string{site}}) {
			return scope, refuse(wire.CodeName, "no table is at a site named %q", site)
		}
	}
	for _, source := range scope.Sources {
		if !holdsAny(query.Scope{Sources: []string{source}, Sites: scope.Sites}) {
			return scope, refuse(wire.CodeName, "no table is in a source named %q", source)
		}
	}
	for _, name := range values.Values["table"] {
		number, err := engine.Names().Table(name)
		if err != nil {
			return scope, err
		}
		if !scope.Bounds(all[number].ID) {
			return scope, refuse(wire.CodeBadRequest, "%s is outside the chosen sources and sites", all[number].ID)
		}
		scope.Tables[all[number].ID] = true
	}
	return scope, nil
}
