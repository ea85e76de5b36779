package overlay

import (
	"cmp"
	"context"
	"slices"

	"aurum/lshshard"
	"aurum/query/gindex"
)

// amendment changes, adds or drops one link of a node.
type amendment struct {
	link lshshard.Link
	drop bool
	// replace discards the stored link, which belongs to another join on the same two columns.
	replace bool
	// measure only sets the match rates of a join of single columns. It adds no link, and changes no weight.
	measure bool
	// lift raises the weight of the stored link, whichever way that leads, and adds the link if there is none.
	lift bool
}

// amendedGraph reads a stored graph with amendments laid over it, in their order.
type amendedGraph struct {
	stored     gindex.Reader
	amendments map[lshshard.Node][]amendment
}

// amend records an amendment at both ends of its edge.
func (g *amendedGraph) amend(from lshshard.Node, a amendment) {
	g.amendments[from] = append(g.amendments[from], a)
	back := lshshard.Edge{From: from, Link: a.link}.Reverse()
	a.link = back.Link
	g.amendments[back.From] = append(g.amendments[back.From], a)
}

func (g *amendedGraph) Neighbours(ctx context.Context, request gindex.Request) (gindex.Adjacency, error) {
	answer, err := g.stored.Neighbours(ctx, request)
	if err != nil {
		return answer, err
	}
	answer.Links = slices.Clone(answer.Links)
	for i, node := range request.Nodes {
		if amendments := g.amendments[node]; amendments != nil {
			answer.Links[i] = amended(answer.Links[i], amendments, request.Kinds)
		}
	}
	return answer, nil
}

// linkSlot tells apart the links of one node.
type linkSlot struct {
	to       lshshard.Node
	kind     lshshard.Kind
	reversed lshshard.Flags
}

func slotOf(link lshshard.Link) linkSlot {
	return linkSlot{link.To, link.Kind, link.Flags & lshshard.Reversed}
}

func amended(stored []lshshard.Link, amendments []amendment, kinds gindex.KindSet) []lshshard.Link {
	links := make(map[linkSlot]lshshard.Link, len(stored))
	for _, link := range stored {
		links[slotOf(link)] = link
	}
	for _, a := range amendments {
		slot := slotOf(a.link)
		if back := (linkSlot{slot.to, slot.kind, slot.reversed ^ lshshard.Reversed}); a.lift && links[back].Weight > links[slot].Weight {
			slot = back
		}
		switch old, found := links[slot]; {
		case !kinds.Has(a.link.Kind):
		case a.lift && found:
			if a.link.Weight > old.Weight {
				old.Weight, old.Grounds = a.link.Weight, lshshard.GroundsOf(old.Grounds.Names(), lshshard.NoDoubt)
			}
			links[slot] = old
		case a.drop && a.measure && old.Flags&lshshard.Declared != 0: // it stays however badly the data obeys it
		case a.drop:
			delete(links, slot)
		case a.measure:
			if found && old.Flags&lshshard.Composite == 0 {
				old.Contained, old.Covered = a.link.Contained, a.link.Covered
				links[slot] = old
			}
		case found && !a.replace:
			links[slot] = a.over(old)
		default:
			links[slot] = a.link
		}
	}
	row := make([]lshshard.Link, 0, len(links))
	for _, link := range links {
		row = append(row, link)
	}
	slices.SortFunc(row, func(a, b lshshard.Link) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.To, b.To), cmp.Compare(a.Flags, b.Flags))
	})
	return row
}

// over returns a stored link as amended. A person's confirmation measures nothing, so it keeps the evidence.
func (a amendment) over(link lshshard.Link) lshshard.Link {
	link.Weight = a.link.Weight
	if a.link.Flags&lshshard.Confirmed != 0 {
		link.Flags |= lshshard.Confirmed
		return link
	}
	link.Contained, link.Covered = a.link.Contained, a.link.Covered
	link.Flags |= a.link.Flags
	return link
}
