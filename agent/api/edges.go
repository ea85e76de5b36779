package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/query"
)

var errExpiredMidStream = errors.New("the snapshot expired while its edges were being sent: ask again")

func streamEdges(ctx context.Context, snapshots Snapshots, values params, out *stream) error {
	filter, err := edgeFilter(values)
	if err != nil {
		return err
	}
	var end wire.StreamEnd
	err = snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		if out.sent {
			return errExpiredMidStream
		}
		scope, err := graphScopeOf(snapshot.Engine(), values)
		if err != nil {
			return err
		}
		out.begin()
		var gaps []query.Gap
		if values.Bool("classes") {
			gaps, err = snapshot.Engine().Classes(ctx, filter, scope.classes(out.class), scope.edges(out.edge))
		} else {
			gaps, err = snapshot.Engine().Edges(ctx, filter, scope.edges(out.edge))
		}
		end.Answer = answerOf(snapshot, gaps)
		return err
	})
	return out.finish(err, &end, &end.Answer, &end.Error)
}

func edgeFilter(values params) (query.EdgeFilter, error) {
	filter := query.EdgeFilter{Min: values.Float("min")}
	for _, list := range values.Values["kind"] {
		for name := range strings.SplitSeq(list, ",") {
			kind, err := lshshard.ParseKind(name)
			if err != nil {
				return filter, refuse(wire.CodeBadRequest, "%v", err)
			}
			if !slices.Contains(filter.Kinds, kind) {
				filter.Kinds = append(filter.Kinds, kind)
			}
		}
	}
	return filter, nil
}

func edgeOf(edge query.Edge) wire.Edge {
	var also []wire.ColumnPair
	for _, pair := range edge.Also {
		also = append(also, wire.ColumnPair{From: columnOf(pair.From), To: columnOf(pair.To)})
	}
	return wire.Edge{
		From: columnOf(edge.From), To: columnOf(edge.To), Kind: edge.Link.Kind.String(),
		Weight: edge.Link.Weight.Float(), Declared: edge.Link.Flags&lshshard.Declared != 0, Also: also,
		Confirmed: edge.Link.Flags&lshshard.Confirmed != 0, Note: noteOf(edge.Note),
	}
}
