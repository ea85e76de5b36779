package api

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"aurum/agent/wire"
	"aurum/lshshard"
	"aurum/query"
)

var errExpiredMidStream = errors.New("the snapshot expired while its edges were being sent: ask again")

func (s *server) edges(w http.ResponseWriter, r *http.Request) error {
	values, err := parameters(r, "kind", "min", "classes", "table", "source", "site")
	if err != nil {
		return err
	}
	filter, err := edgeFilter(values)
	if err != nil {
		return err
	}
	classes := false
	if values.Has("classes") {
		if classes, err = strconv.ParseBool(values.Get("classes")); err != nil {
			return refuse(wire.CodeBadRequest, "classes must be true or false, not %q", values.Get("classes"))
		}
	}
	out := &stream{to: w}
	var end wire.StreamEnd
	err = s.backend.Read(r.Context(), func(snapshot Snapshot) (err error) {
		if out.sent {
			return errExpiredMidStream
		}
		scope, err := graphScopeOf(snapshot.Engine(), values)
		if err != nil {
			return err
		}
		out.begin()
		var gaps []query.Gap
		if classes {
			gaps, err = snapshot.Engine().Classes(r.Context(), filter, scope.classes(out.class), scope.edges(out.edge))
		} else {
			gaps, err = snapshot.Engine().Edges(r.Context(), filter, scope.edges(out.edge))
		}
		end.Answer = answerOf(snapshot, gaps)
		return err
	})
	if err != nil {
		if !out.sent {
			return err
		}
		if out.broken {
			return nil
		}
		end.Complete, end.Truncated, end.Error = false, true, s.explain(r, err)
	}
	out.finish(end)
	return nil
}

func edgeFilter(values url.Values) (query.EdgeFilter, error) {
	var filter query.EdgeFilter
	for _, list := range values["kind"] {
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
	if values.Has("min") {
		least, err := strconv.ParseFloat(values.Get("min"), 64)
		if inRange := least >= 0 && least <= 1; err != nil || !inRange {
			return filter, refuse(wire.CodeBadRequest, "min must be a weight from 0 to 1, not %q", values.Get("min"))
		}
		filter.Min = &least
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
