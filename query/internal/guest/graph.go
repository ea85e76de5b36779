package guest

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"aurum/lshshard"
	"aurum/lshshard/build"
	"aurum/lshshard/score"
	"aurum/query/gindex"
	"aurum/query/internal/snapshot"
)

// graph reads the host's edges under the new numbers, and adds the guest's.
type graph struct {
	host    *snapshot.Snapshot
	classes *lshshard.Classes
	// The guest's columns are those from first up to end: tables are sorted by source.
	first, end lshshard.Node

	mu    sync.Mutex
	added map[lshshard.Node][]lshshard.Link
	// compared has the kinds of likeness that have been asked for, and so worked out.
	compared gindex.KindSet
}

func newGraph(host *snapshot.Snapshot, classes *lshshard.Classes, source string, joins []lshshard.Edge) *graph {
	g, cat := &graph{host: host, classes: classes, added: map[lshshard.Node][]lshshard.Link{}}, classes.Catalog()
	for t, table := range cat.Tables {
		if table.ID.Source == source {
			g.first, _ = cat.ColumnsOf(uint32(t))
			break
		}
	}
	g.end = g.first + cat.ColumnCount() - host.Catalog.ColumnCount()
	for _, edge := range joins {
		if g.isGuest(edge.From) || g.isGuest(edge.To) { // the declared keys of the others are there already
			g.add(edge)
		}
	}
	return g
}

func (g *graph) isGuest(column lshshard.Node) bool { return column >= g.first && column < g.end }

func (g *graph) add(edge lshshard.Edge) {
	back := edge.Reverse()
	g.added[edge.From], g.added[back.From] = append(g.added[edge.From], edge.Link), append(g.added[back.From], back.Link)
}

// column gives the new number of one of the host's columns.
func (g *graph) column(hosts lshshard.Node) lshshard.Node {
	if hosts < g.first {
		return hosts
	}
	return hosts + g.end - g.first
}

// fromHost gives the new number of one of the host's nodes.
func (g *graph) fromHost(kind lshshard.Kind, node lshshard.Node) lshshard.Node {
	if !kind.JoinsClasses() {
		return g.column(node)
	}
	class, _ := g.classes.Of(kind, g.column(g.host.Classes.Specimen(node)))
	return class
}

// toHost gives the host's number of a node, unless only the guest has it.
func (g *graph) toHost(node lshshard.Node) (lshshard.Node, bool) {
	for kind := range lshshard.ClassKinds {
		if first, end := g.classes.Nodes(kind); node >= first && node < end {
			for _, member := range g.classes.Members(node) {
				if column, known := g.toHost(member); known {
					return g.host.Classes.Of(kind, column)
				}
			}
			return 0, false
		}
	}
	if node >= g.end {
		return node - (g.end - g.first), true
	}
	return node, node < g.first
}

// Neighbours implements gindex.Reader.
func (g *graph) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	asked, places := gindex.Request{Kinds: request.Kinds}, []int{}
	for i, node := range request.Nodes {
		if hosts, known := g.toHost(node); known {
			asked.Nodes, places = append(asked.Nodes, hosts), append(places, i)
		}
	}
	stored, err := g.host.Graph.Neighbours(ctx, asked)
	if err != nil {
		return stored, err
	}
	answer := gindex.Adjacency{Links: make([][]lshshard.Link, len(request.Nodes)), Missing: stored.Missing}
	for at, row := range stored.Links {
		row = slices.Clone(row)
		for i := range row {
			row[i].To = g.fromHost(row[i].Kind, row[i].To)
		}
		answer.Links[places[at]] = row
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for kind := range lshshard.ClassKinds {
		if request.Kinds.Has(kind) && !g.compared.Has(kind) {
			if err := g.compare(ctx, kind); err != nil {
				return answer, err
			}
		}
	}
	for i, node := range request.Nodes {
		for _, link := range g.added[node] {
			if request.Kinds.Has(link.Kind) {
				answer.Links[i] = append(answer.Links[i], link)
			}
		}
		slices.SortFunc(answer.Links[i], func(a, b lshshard.Link) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To), cmp.Compare(a.Flags, b.Flags))
		})
	}
	return answer, nil
}

// compare weighs each class that only the guest has against all others of its kind. They are few, so no bands are needed.
func (g *graph) compare(ctx context.Context, kind lshshard.Kind) error {
	specimens := g.classes.Specimens(kind)
	var rarity *score.Rarity
	if kind == lshshard.Cosine {
		rarity = score.NewRarity(specimens)
	}
	relation, kept := score.New(kind, specimens, rarity), map[[2]lshshard.Node]lshshard.Weight{}
	first, end := g.classes.Nodes(kind)
	for column := g.first; column < g.end; column++ {
		class, has := g.classes.Of(kind, column)
		if _, stored := g.toHost(class); !has || stored {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		var alike []lshshard.Link
		for other := first; other < end; other++ {
			if other == class {
				continue
			}
			if weight := relation.Weight(class-first, other-first); weight > 0 {
				alike = append(alike, lshshard.Link{To: other, Weight: weight})
			}
		}
		slices.SortStableFunc(alike, func(a, b lshshard.Link) int { return cmp.Compare(b.Weight, a.Weight) })
		for _, link := range alike[:min(len(alike), build.MaxNeighbours)] {
			kept[[2]lshshard.Node{min(class, link.To), max(class, link.To)}] = link.Weight
		}
	}
	for ends, weight := range kept {
		g.add(lshshard.Edge{From: ends[0], Link: lshshard.Link{To: ends[1], Kind: kind, Weight: weight}})
	}
	g.compared |= gindex.KindsOf(kind)
	return nil
}
