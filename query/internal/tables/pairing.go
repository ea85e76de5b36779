package tables

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
)

// readBatch is how many nodes one round trip asks about.
const readBatch = 1 << 16

// distinctive reports whether a column's values say anything about which table it is in. Counters and flags do not.
func distinctive(column *catalog.Column) bool {
	return !column.Withheld && column.Distinct > 2 && !column.Dense
}

func nameKey(column *catalog.Column) string { return strings.ToLower(column.Name) }

// Comparer compares some tables with any others, by their columns' names and values.
type Comparer struct {
	*snapshot.Snapshot
	alike map[lshshard.Node][]lshshard.Link // the jaccard links of those tables' classes
}

// NewComparer reads the jaccard links of the tables' columns.
func NewComparer(ctx context.Context, r *snapshot.Reader, tables ...uint32) (*Comparer, error) {
	var classes []lshshard.Node
	for _, column := range r.Columns(tables...) {
		if class, has := r.Classes.Of(lshshard.Jaccard, column); has {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	g := &Comparer{r.Snapshot, map[lshshard.Node][]lshshard.Link{}}
	for batch := range slices.Chunk(slices.Compact(classes), readBatch) {
		adjacency, err := r.Neighbours(ctx, gindex.Request{Nodes: batch, Kinds: gindex.KindsOf(lshshard.Jaccard)})
		if err != nil {
			return nil, err
		}
		for i, class := range batch {
			g.alike[class] = adjacency.Links[i]
		}
	}
	return g, ctx.Err()
}

// similarClasses returns the class of a column of those tables at full weight, then its neighbours.
func (g *Comparer) similarClasses(column uint32) []lshshard.Link {
	class, has := g.Classes.Of(lshshard.Jaccard, column)
	if !has {
		return nil
	}
	return append([]lshshard.Link{{To: class, Weight: lshshard.FullWeight}}, g.alike[class]...)
}

// Repeated returns the columns of another table that say again what a table has.
func (g *Comparer) Repeated(table, other uint32) map[uint32]bool {
	repeated := map[uint32]bool{}
	for _, pair := range g.pair(table, other).pairs {
		from, to := g.Catalog.Column(pair.From), g.Catalog.Column(pair.To)
		repeated[pair.To] = pair.Weight > 0 && (distinctive(to) || nameKey(from) == nameKey(to))
	}
	return repeated
}

// pairing matches the columns of two tables one to one. A pair's weight is the Jaccard of its values.
type pairing struct {
	pairs  []drs.Pair
	paired map[uint32]bool
}

func (p *pairing) add(from, to uint32, weight float64) {
	if !p.paired[from] && !p.paired[to] {
		p.pairs, p.paired[from], p.paired[to] = append(p.pairs, drs.Pair{From: from, To: to, Weight: weight}), true, true
	}
}

// pair matches columns that agree in name and values, then in values alone, then in name alone.
// The first table must be one that the Comparer was made for.
func (g *Comparer) pair(first, second uint32) pairing {
	p := pairing{paired: map[uint32]bool{}}
	byName, byClass := map[string]uint32{}, map[lshshard.Node][]uint32{}
	for _, column := range slices.Backward(g.Columns(second)) {
		byName[nameKey(g.Catalog.Column(column))] = column
	}
	for _, column := range g.Columns(second) {
		if class, has := g.Classes.Of(lshshard.Jaccard, column); has {
			byClass[class] = append(byClass[class], column)
		}
	}
	var namesakes []drs.Pair
	var offers []lshshard.Edge
	for _, column := range g.Columns(first) {
		similar := g.similarClasses(column)
		if other, named := byName[nameKey(g.Catalog.Column(column))]; named {
			class, has := g.Classes.Of(lshshard.Jaccard, other)
			if i := slices.IndexFunc(similar, func(link lshshard.Link) bool { return has && link.To == class }); i >= 0 {
				p.add(column, other, similar[i].Weight.Float())
			}
			namesakes = append(namesakes, drs.Pair{From: column, To: other})
		}
		for _, link := range similar {
			if !p.paired[column] && byClass[link.To] != nil {
				offers = append(offers, lshshard.Edge{From: column, Link: link})
			}
		}
	}
	slices.SortStableFunc(offers, func(a, b lshshard.Edge) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, offer := range offers {
		free := byClass[offer.To]
		for len(free) > 0 && p.paired[free[0]] {
			free = free[1:]
		}
		if byClass[offer.To] = free; len(free) > 0 {
			p.add(offer.From, free[0], offer.Weight.Float())
		}
	}
	for _, namesake := range namesakes {
		p.add(namesake.From, namesake.To, 0)
	}
	slices.SortFunc(p.pairs, func(a, b drs.Pair) int { return cmp.Compare(a.From, b.From) })
	return p
}
