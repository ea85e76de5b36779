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
		if err := e.listColumnEdges(ctx, relationOf(kind, filter.Min), gaps, visit); err != nil {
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
		var err error
		if relation := relationOf(kind, filter.Min); kind.JoinsClasses() {
			err = e.listClassEdges(ctx, kind, relation[kind].Min, gaps, visitEdge)
		} else {
			err = e.listColumnEdges(ctx, relation, gaps, visitEdge)
		}
		if err != nil {
			return nil, err
		}
	}
	return gaps.sorted(), nil
}

func (e *Engine) listColumnEdges(ctx context.Context, relation gindex.Relation, gaps gapSet, visit func(Edge) error) error {
	gaps.addUnprobed(relation, &e.snapshot)
	return inBatches(ctx, 0, e.Catalog().ColumnCount(), func(columns []lshshard.Node) error {
		missing, err := e.graph.Expand(ctx, columns, relation, func(edge lshshard.Edge) error {
			if !listedFromHere(edge) {
				return nil
			}
			return visit(e.nameEdge(edge))
		})
		gaps.add(unreachableReason, missing...)
		return err
	})
}

// listedFromHere picks one of the two ends at which every edge is stored.
func listedFromHere(edge lshshard.Edge) bool {
	if edge.Kind.JoinsClasses() {
		return edge.From < edge.To
	}
	return edge.Flags&lshshard.Reversed == 0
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

func (e *Engine) listClassEdges(ctx context.Context, kind lshshard.Kind, least lshshard.Weight, gaps gapSet, visit func(Edge) error) error {
	classes := e.snapshot.Classes
	first, end := classes.Nodes(kind)
	return inBatches(ctx, first, end, func(nodes []lshshard.Node) error {
		adjacency, err := e.snapshot.Graph.Neighbours(ctx, gindex.Request{Nodes: nodes, Kinds: gindex.KindsOf(kind)})
		if err != nil {
			return err
		}
		gaps.add(unreachableReason, adjacency.Missing...)
		for i, links := range adjacency.Links {
			for _, link := range links {
				edge := lshshard.Edge{From: nodes[i], Link: link}
				if link.Weight < least || !listedFromHere(edge) {
					continue
				}
				edge.From, edge.To = classes.Members(edge.From)[0], classes.Members(edge.To)[0]
				if err := visit(e.nameEdge(edge)); err != nil {
					return err
				}
			}
		}
		return nil
	})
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
