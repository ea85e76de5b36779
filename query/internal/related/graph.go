// Package related finds the tables that copy, extend or join other tables.
package related

import (
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// readBatch is how many nodes one round trip asks about.
const readBatch = 1 << 16

// Graph reads a snapshot's graph for one search, and remembers what it lacked.
type Graph struct {
	Catalog *catalog.Catalog
	Classes *lshshard.Classes
	Reader  gindex.Reader
	// Missing names the sites whose links could not be had.
	Missing []string

	alike map[lshshard.Node][]lshshard.Link // the jaccard links of the classes that were loaded
}

func (g *Graph) read(ctx context.Context, nodes []lshshard.Node, kinds gindex.KindSet, visit func(lshshard.Node, []lshshard.Link)) error {
	for batch := range slices.Chunk(nodes, readBatch) {
		answer, err := g.Reader.Neighbours(ctx, gindex.Request{Nodes: batch, Kinds: kinds})
		if err != nil {
			return err
		}
		g.Missing = append(g.Missing, answer.Missing...)
		for i, node := range batch {
			visit(node, answer.Links[i])
		}
	}
	return ctx.Err()
}

// loadAlike reads the jaccard links of the tables' columns.
func (g *Graph) loadAlike(ctx context.Context, tables []uint32) error {
	g.alike = map[lshshard.Node][]lshshard.Link{}
	var classes []lshshard.Node
	for _, column := range g.columnsOf(tables...) {
		if class, has := g.Classes.Of(lshshard.Jaccard, column); has {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	return g.read(ctx, slices.Compact(classes), gindex.KindsOf(lshshard.Jaccard), func(class lshshard.Node, links []lshshard.Link) {
		g.alike[class] = links
	})
}

// similarClasses returns the class of a loaded column at full weight, then its neighbours.
func (g *Graph) similarClasses(column uint32) []lshshard.Link {
	class, has := g.Classes.Of(lshshard.Jaccard, column)
	if !has {
		return nil
	}
	return append([]lshshard.Link{{To: class, Weight: lshshard.FullWeight}}, g.alike[class]...)
}

func (g *Graph) columnsOf(tables ...uint32) (columns []uint32) {
	for _, table := range tables {
		for column, end := g.Catalog.ColumnsOf(table); column < end; column++ {
			columns = append(columns, column)
		}
	}
	return columns
}

// joins visits the edges from the tables to other tables. Weak pkfk guesses are left out.
func (g *Graph) joins(ctx context.Context, tables []uint32, kinds gindex.KindSet, visit func(lshshard.Edge)) error {
	return g.read(ctx, g.columnsOf(tables...), kinds, func(column lshshard.Node, links []lshshard.Link) {
		for _, link := range links {
			believed := link.Kind != lshshard.PKFK || link.Weight >= lshshard.BelievedKey
			if believed && g.Catalog.TableOf(link.To) != g.Catalog.TableOf(column) {
				visit(lshshard.Edge{From: column, Link: link})
			}
		}
	})
}
