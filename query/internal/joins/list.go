package joins

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
	"aurum/query/internal/snapshot"
)

// Filter chooses the edges to list.
type Filter struct {
	Scope
	Kinds []lshshard.Kind // none: every kind
	// Min is the least weight. Nil lists all but the guesses at foreign keys.
	Min *float64
	// OnClass, if set, gets each class of two or more columns before any edge.
	// An edge between classes is then listed once, between their first columns.
	OnClass func(Class) error
}

// AddKind adds a kind of edge by its name.
func (f *Filter) AddKind(name string) error {
	kind, err := lshshard.ParseKind(name)
	f.Kinds = append(f.Kinds, kind)
	return err
}

// Class is a set of columns that are equal in what one kind scores.
type Class struct {
	Kind    lshshard.Kind
	Columns []catalog.ColumnID
}

// Scope is a part of the graph: what touches its tables, and lies wholly in its sources and sites. An empty field allows any.
type Scope struct {
	Tables         map[catalog.TableID]bool
	Sources, Sites []string // a source is SOURCE or SITE/SOURCE
}

// Bounds reports whether a table is in the scope's sources and sites.
func (s *Scope) Bounds(id catalog.TableID) bool {
	return (len(s.Sites) == 0 || slices.Contains(s.Sites, id.Site)) &&
		(len(s.Sources) == 0 || slices.Contains(s.Sources, id.Source) || slices.Contains(s.Sources, id.Site+"/"+id.Source))
}

// Holds reports whether a table is one of the scope's own.
func (s *Scope) Holds(id catalog.TableID) bool {
	return s.Bounds(id) && (len(s.Tables) == 0 || s.Tables[id])
}

// List streams the edges between columns, kind by kind, each pair once. The To of a join is the key.
func List(ctx context.Context, r *snapshot.Reader, filter Filter, visit func(Hop) error) (err error) {
	var kinds []lshshard.Kind
	for kind := range lshshard.KindCount {
		if len(filter.Kinds) == 0 || slices.Contains(filter.Kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		if filter.OnClass != nil && kind.JoinsClasses() {
			if err := listClasses(ctx, r, kind, &filter); err != nil {
				return err
			}
		}
	}
	offer := func(edge lshshard.Edge) error {
		if reversed(edge) || (edge.Kind.JoinsClasses() && edge.From > edge.To) {
			return nil // it is listed from its other end
		}
		hop := HopOf(r.Snapshot, edge)
		if from, to := hop.From.TableID, hop.To.TableID; (filter.Holds(from) && filter.Bounds(to)) || (filter.Holds(to) && filter.Bounds(from)) {
			return visit(hop)
		}
		return nil
	}
	for _, kind := range kinds {
		if relation := snapshot.Relation(filter.Min, kind); filter.OnClass != nil && kind.JoinsClasses() {
			err = listClassEdges(ctx, r, kind, relation, offer)
		} else {
			err = r.ExpandRange(ctx, 0, r.Catalog.ColumnCount(), relation, offer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listClassEdges lists the edges between classes, with each class standing as its first column.
func listClassEdges(ctx context.Context, r *snapshot.Reader, kind lshshard.Kind, relation gindex.Relation, visit func(lshshard.Edge) error) error {
	first, end := r.Classes.Nodes(kind)
	return snapshot.InBatches(ctx, first, end, func(classes []lshshard.Node) error {
		adjacency, err := r.Neighbours(ctx, gindex.Request{Nodes: classes, Kinds: gindex.KindsOf(kind)})
		for i, links := range adjacency.Links {
			for _, link := range links {
				if err == nil && link.Weight >= relation[kind].Min {
					link.To = r.Classes.Members(link.To)[0]
					err = visit(lshshard.Edge{From: r.Classes.Members(classes[i])[0], Link: link})
				}
			}
		}
		return err
	})
}

// listClasses gives those with a column in the scope's tables, cut down to its sources and sites.
func listClasses(ctx context.Context, r *snapshot.Reader, kind lshshard.Kind, filter *Filter) error {
	for node, end := r.Classes.Nodes(kind); node < end && ctx.Err() == nil; node++ {
		class, wanted := Class{Kind: kind}, false
		for _, column := range r.Classes.Members(node) {
			if id := r.Catalog.ColumnID(column); filter.Bounds(id.TableID) {
				class.Columns, wanted = append(class.Columns, id), wanted || filter.Holds(id.TableID)
			}
		}
		if wanted && len(class.Columns) > 1 {
			if err := filter.OnClass(class); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// MayHaveEdge reports whether an edge of any kind and weight joins two columns, or could lie in a part of the graph
// that is out of reach.
func MayHaveEdge(ctx context.Context, r *snapshot.Reader, sought Pair) (found bool, err error) {
	from, hasFrom := r.Catalog.FindColumn(sought.From)
	to, hasTo := r.Catalog.FindColumn(sought.To)
	for kind := lshshard.Kind(0); hasFrom && hasTo && kind < lshshard.KindCount && !found && err == nil; kind++ {
		starts := []lshshard.Node{from}
		if kind == lshshard.PKFK { // a composite key's edge may start at any column of the table
			starts = r.Columns(r.Catalog.TableOf(from))
		}
		err = r.Expand(ctx, starts, snapshot.Relation(new(0.0), kind), func(edge lshshard.Edge) error {
			found = found || (edge.From == from && edge.To == to) || slices.Contains(KeyOf(r.Snapshot, edge).further(r.Catalog), sought)
			return nil
		})
	}
	return found || r.Unreachable, err
}
