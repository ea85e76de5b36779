package related

import (
	"cmp"
	"slices"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
)

// telling reports whether a column's values say anything about which table it is in. Counters and flags do not.
func telling(column *catalog.Column) bool {
	return !column.Withheld && column.Distinct > 2 && !column.Dense
}

func sameName(a, b *catalog.Column) bool { return nameKey(a) == nameKey(b) }

func nameKey(column *catalog.Column) string { return strings.ToLower(column.Name) }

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
// The first table's jaccard links must be loaded.
func (g *Graph) pair(first, second uint32) pairing {
	p := pairing{paired: map[uint32]bool{}}
	byName, byClass := map[string]uint32{}, map[lshshard.Node][]uint32{}
	for _, column := range slices.Backward(g.columnsOf(second)) {
		byName[nameKey(g.Catalog.Column(column))] = column
	}
	for _, column := range g.columnsOf(second) {
		if class, has := g.Classes.Of(lshshard.Jaccard, column); has {
			byClass[class] = append(byClass[class], column)
		}
	}
	var namesakes []drs.Pair
	var offers []lshshard.Edge
	for _, column := range g.columnsOf(first) {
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
