package joins

import (
	"math"

	"aurum/lshshard/composite"
	"aurum/profile/catalog"
)

// maxRows keeps a product beyond any real table inside an int64.
const maxRows = 1 << 62

// branch is a hop as one use of a table sees it.
type branch struct {
	hop int
	// arrives says that the hop ends at the use.
	arrives bool
}

// usesOf lists the branches of each use of a table. A hop starts at the latest use of its table, and makes the next.
func usesOf(hops []Hop) [][]branch {
	uses, latest := make([][]branch, len(hops)+1), map[catalog.TableID]int{}
	for i := range hops {
		from := latest[hops[i].From.TableID]
		uses[from], uses[i+1] = append(uses[from], branch{i, false}), []branch{{i, true}}
		latest[hops[i].To.TableID] = i + 1
	}
	return uses
}

// leaving returns the branch's key as it leaves the use.
func (b branch) leaving(hops []Hop) Key {
	if b.arrives {
		return hops[b.hop].key().Reverse()
	}
	return hops[b.hop].key()
}

// siblings are two hops whose children refer to one key.
type siblings struct {
	first, second int
	children      composite.Pair
}

func siblingsOf(hops []Hop) (found []siblings) {
	if len(hops) < 2 {
		return nil
	}
	for _, branches := range usesOf(hops) {
		first := map[uint32]branch{}
		for _, b := range branches {
			key := b.leaving(hops)
			if unique, _ := key.Unique(); key.Up() || !unique || !hops[b.hop].isPlain() || key.Forms != nil {
				continue
			}
			if other, met := first[key.From]; met {
				found = append(found, siblings{other.hop, b.hop, composite.Pair{Child: other.leaving(hops).To, Key: key.To}})
			} else {
				first[key.From] = b
			}
		}
	}
	return found
}

// describe works out a path's rows and warnings. It takes the joins of a table to be independent, but for two children
// of one key, whose common values the sites may have counted.
func (p *Path) describe(counted counts) {
	p.Rows, p.RowsExact, p.Warnings = nil, false, nil
	sizes, rows, known := make([]Size, len(p.Hops)), 0.0, len(p.Hops) > 0
	for i := range p.Hops {
		if known = known && p.Hops[i].equates(); !p.Hops[i].equates() {
			continue
		}
		if sizes[i] = p.Hops[i].size(); i == 0 {
			rows = sizes[i].Rows
		} else {
			rows *= sizes[i].Rows / max(sizes[i].From.Rows, 1)
		}
		known = known && sizes[i].From.Rows > 0 && sizes[i].To.Rows > 0 // or else a table is withheld
	}
	if len(counted) > 0 {
		for _, s := range siblingsOf(p.Hops) {
			if count, independent := counted[question{Pair: s.children}], sizes[s.first].Rows*sizes[s.second].Rows/max(sizes[s.second].From.Rows, 1); count != nil && count.Exact && independent > 0 {
				rows *= float64(count.Rows) * min(p.Hops[s.first].matchedShare(), p.Hops[s.second].matchedShare()) / independent
			}
		}
	}
	if known {
		if rows > 0 { // "none" is said only of what was counted
			rows = max(rows, 1)
		}
		p.Rows = new(int64(math.Round(min(rows, maxRows))))
		p.RowsExact = len(p.Hops) == 1 && p.Hops[0].count != nil && p.Hops[0].count.Exact
	}
	p.warn(sizes)
}

// matchedShare is the share of the child's rows with a value that find a match.
func (h *Hop) matchedShare() float64 {
	if h.RowMatchRate != nil {
		return *h.RowMatchRate
	}
	return h.MatchRate
}
