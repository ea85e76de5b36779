package gindex

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

// expandBatch is how many columns Expand asks about in one round trip.
const expandBatch = 1 << 16

// Graph is one snapshot's graph between columns, with its classes expanded on demand.
type Graph struct {
	Catalog *catalog.Catalog
	Classes *lshshard.Classes
	Reader  Reader
}

// fan holds the links of some columns and of their classes, as one round trip gave them.
type fan struct {
	columns []lshshard.Node
	joins   [][]lshshard.Link // by position in columns; nil if the relation has no join kind
	classes map[lshshard.Node][]lshshard.Link
}

// joinsAt returns the join links of the column at a position.
func (f *fan) joinsAt(position int) []lshshard.Link {
	if f.joins == nil {
		return nil
	}
	return f.joins[position]
}

func (g *Graph) fetch(ctx context.Context, columns []lshshard.Node, relation *Relation) (fan, error) {
	f := fan{columns: columns}
	var nodes []lshshard.Node
	if relation[lshshard.Overlap].On || relation[lshshard.PKFK].On {
		nodes = slices.Clip(columns)
	}
	joined := len(nodes)
	for kind := range lshshard.ClassKinds {
		if !relation[kind].On {
			continue
		}
		if f.classes == nil {
			f.classes = map[lshshard.Node][]lshshard.Link{}
		}
		for _, column := range columns {
			class, has := g.Classes.Of(kind, column)
			if _, asked := f.classes[class]; has && !asked {
				f.classes[class] = nil
				nodes = append(nodes, class)
			}
		}
	}
	answer, err := g.Reader.Neighbours(ctx, Request{Nodes: nodes, Kinds: relation.kinds()})
	if err != nil {
		return fan{}, err
	}
	if joined > 0 {
		f.joins = answer.Links[:joined]
	}
	for i := joined; i < len(nodes); i++ {
		f.classes[nodes[i]] = answer.Links[i]
	}
	return f, nil
}

// classLinks visits the links from a column to classes: its own at full weight, then their neighbours.
func (g *Graph) classLinks(f *fan, column lshshard.Node, relation *Relation, visit func(lshshard.Link)) {
	for kind := range lshshard.ClassKinds {
		if !relation[kind].On {
			continue
		}
		class, has := g.Classes.Of(kind, column)
		if !has {
			continue
		}
		visit(lshshard.Link{To: class, Kind: kind, Weight: lshshard.FullWeight})
		for _, link := range f.classes[class] {
			if link.Weight >= relation[kind].Min {
				visit(link)
			}
		}
	}
}

// Expand visits every edge of the relation from each column to another column.
func (g *Graph) Expand(ctx context.Context, columns []lshshard.Node, relation Relation, visit func(lshshard.Edge) error) error {
	for batch := range slices.Chunk(columns, expandBatch) {
		f, err := g.fetch(ctx, batch, &relation)
		if err != nil {
			return err
		}
		for position := range batch {
			if err := g.expandColumn(ctx, &f, position, &relation, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Graph) expandColumn(ctx context.Context, f *fan, position int, relation *Relation, visit func(lshshard.Edge) error) error {
	column, err := f.columns[position], ctx.Err()
	g.classLinks(f, column, relation, func(link lshshard.Link) {
		for _, link.To = range g.Classes.Members(link.To) {
			if err != nil {
				return
			}
			if link.To != column {
				err = visit(lshshard.Edge{From: column, Link: link})
			}
		}
	})
	for _, link := range f.joinsAt(position) {
		if err == nil && link.Weight >= relation[link.Kind].Min {
			err = visit(lshshard.Edge{From: column, Link: link})
		}
	}
	return err
}
