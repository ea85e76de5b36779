package api

import (
	"context"
	"encoding/json"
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
		list := &edgeStream{stream: out, snapshot: snapshot, labelled: values.Bool("labels"), mentioned: map[catalog.TableID]bool{}}
		if values.Bool("classes") {
			filter.OnClass = list.class
		}
		out.begin()
		gaps, err := snapshot.Engine().Edges(ctx, filter, list.edge)
		end.Answer = answerOf(snapshot, gaps)
		return err
	})
	return out.finish(err, &end, &end.Answer, &end.Error)
}

// edgeStream writes edges and classes, with their wire.StreamLabels if those are asked for.
type edgeStream struct {
	*stream
	snapshot  Snapshot
	labelled  bool
	mentioned map[catalog.TableID]bool
}

func (s *edgeStream) edge(hop query.Hop) error {
	s.nextLine()
	s.pending = appendEdge(s.pending, edgeOf(hop))
	if s.labelled {
		s.label(labelsOf(hop), hop.From, hop.To)
	}
	return s.sendFrom(streamChunk)
}

func (s *edgeStream) class(class query.Class) error {
	s.nextLine()
	b := appendString(append(s.pending, `{"kind":`...), class.Kind.String())
	b = append(b, `,"columns":[`...)
	for i, column := range class.Columns {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendColumn(b, columnOf(column))
	}
	s.pending = append(b, "]}"...)
	if s.labelled {
		s.label(wire.Labels{WeightText: "1.00"}, class.Columns...)
	}
	return s.sendFrom(streamChunk)
}

// label adds its fields to the object that was written last.
func (s *edgeStream) label(labels wire.Labels, columns ...catalog.ColumnID) {
	var tables []catalog.TableID
	for _, column := range columns {
		if !s.mentioned[column.TableID] {
			s.mentioned[column.TableID], tables = true, append(tables, column.TableID)
		}
	}
	object, _ := json.Marshal(wire.StreamLabels{Labels: labels, ShortNames: shortNames(s.snapshot, tables)}) // strings always encode
	s.pending[len(s.pending)-1] = ','
	s.pending = append(s.pending, object[1:]...)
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
