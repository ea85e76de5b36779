package query

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/query/gindex"
)

// listingBatch is how many nodes' links a listing reads at a time.
const listingBatch = 1024

func (f EdgeFilter) kinds() []lshshard.Kind {
	var kinds []lshshard.Kind
	for kind := range lshshard.KindCount {
		if len(f.Kinds) == 0 || slices.Contains(f.Kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// Edges streams the edges between columns, kind by kind, each pair once. The To of a join is the key.
func (e *Engine) Edges(ctx context.Context, filter EdgeFilter, visit func(Edge) error) ([]Gap, error) {
	gaps := gapSet{}
	for _, kind := range filter.kinds() {
		list := e.listStoredEdges
		if kind.JoinsClasses() {
			list = e.listExpandedEdges
		}
		if err := list(ctx, kind, relationOf(kind, filter.Min), gaps, visit); err != nil {
			return nil, err
		}
	}
	return gaps.sorted(), nil
}

// Classes streams the graph without expanding it: each class of two or more columns, then the edges.
// An edge between classes is given between their first columns.
func (e *Engine) Classes(ctx context.Context, filter EdgeFilter, visitClass func(Class) error, visitEdge func(Edge) error) ([]Gap, error) {
	for _, kind := range filter.kinds() {
		if kind.JoinsClasses() {
			if err := e.listClasses(ctx, kind, visitClass); err != nil {
				return nil, err
			}
		}
	}
	gaps := gapSet{}
	for _, kind := range filter.kinds() {
		if err := e.listStoredEdges(ctx, kind, relationOf(kind, filter.Min), gaps, visitEdge); err != nil {
			return nil, err
		}
	}
	return gaps.sorted(), nil
}

func (e *Engine) listExpandedEdges(ctx context.Context, _ lshshard.Kind, relation gindex.Relation, gaps gapSet, visit func(Edge) error) error {
	return inBatches(ctx, 0, e.Catalog().ColumnCount(), func(columns []lshshard.Node) error {
		missing, err := e.graph.Expand(ctx, columns, relation, func(edge lshshard.Edge) error {
			if edge.From > edge.To {
				return nil
			}
			return visit(e.nameEdge(edge))
		})
		gaps.add(unreachableReason, missing...)
		return err
	})
}

func (e *Engine) listClasses(ctx context.Context, kind lshshard.Kind, visit func(Class) error) error {
	for node, end := e.snapshot.Classes.Nodes(kind); node < end; node++ {
		members := e.snapshot.Classes.Members(node)
		if len(members) < 2 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		class := Class{Kind: kind}
		for _, column := range members {
			class.Columns = append(class.Columns, e.Catalog().ColumnID(column))
		}
		if err := visit(class); err != nil {
			return err
		}
	}
	return nil
}

// listStoredEdges lists a kind's edges as they are stored, with each class standing as its first column.
func (e *Engine) listStoredEdges(ctx context.Context, kind lshshard.Kind, relation gindex.Relation, gaps gapSet, visit func(Edge) error) error {
	gaps.addUnprobed(relation, &e.snapshot)
	classes := e.snapshot.Classes
	first, end := classes.Nodes(kind)
	return inBatches(ctx, first, end, func(nodes []lshshard.Node) error {
		adjacency, err := e.snapshot.Graph.Neighbours(ctx, gindex.Request{Nodes: nodes, Kinds: gindex.KindsOf(kind)})
		if err != nil {
			return err
		}
		gaps.add(unreachableReason, adjacency.Missing...)
		for i, links := range adjacency.Links {
			for _, edge := range listedFrom(nodes[i], links, relation[kind].Min) {
				if kind.JoinsClasses() {
					edge.From, edge.To = classes.Members(edge.From)[0], classes.Members(edge.To)[0]
				}
				if err := visit(e.nameEdge(edge)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// listedFrom picks the edges that are listed at this one of their two ends: the lower class, or the child.
func listedFrom(node lshshard.Node, links []lshshard.Link, least lshshard.Weight) []lshshard.Edge {
	var edges []lshshard.Edge
	for _, link := range links {
		if link.Weight >= least && link.Flags&lshshard.Reversed == 0 && (!link.Kind.JoinsClasses() || node < link.To) {
			edges = append(edges, lshshard.Edge{From: node, Link: link})
		}
	}
	return edges
}

func inBatches(ctx context.Context, first, end lshshard.Node, handle func([]lshshard.Node) error) error {
	for first < end {
		if err := ctx.Err(); err != nil {
			return err
		}
		nodes := make([]lshshard.Node, min(listingBatch, end-first))
		for i := range nodes {
			nodes[i] = first
			first++
		}
		if err := handle(nodes); err != nil {
			return err
		}
	}
	return nil
}
