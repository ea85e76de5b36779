package joins

import (
	"context"

	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/snapshot"
)

// An answer has the rows of its first joins counted, up to these bounds. The others keep the rates of their values.
const (
	maxCounted       = 256
	maxCountedValues = 20_000_000
)

// counts holds the rows of joins of two columns.
type counts map[question]*snapshot.JoinCount

// question is two columns, each under its form.
type question struct {
	composite.Pair
	forms form.Pair
}

// counter gathers the questions of one answer.
type counter struct {
	*snapshot.Snapshot
	counts    counts
	pairs     []question
	questions []snapshot.JoinQuestion
	values    int64
}

func (c *counter) ask(pair question, contained float64) {
	if _, asked := c.counts[pair]; asked || len(c.pairs) == maxCounted || c.values > maxCountedValues {
		return
	}
	c.counts[pair], c.pairs, c.values = nil, append(c.pairs, pair), c.values+c.Catalog.Column(pair.Child).Distinct
	c.questions = append(c.questions, snapshot.JoinQuestion{
		Child: c.Catalog.ColumnID(pair.Child).Under(pair.forms.Child), Key: c.Catalog.ColumnID(pair.Key).Under(pair.forms.Key), Contained: contained,
	})
}

// askAbout asks of a composite key only how its text is spelled.
func (c *counter) askAbout(hops []Hop) {
	for i := 0; i < len(hops) && len(c.pairs) < maxCounted; i++ {
		for p, pair := range hops[i].key().Columns() {
			if forms := hops[i].rest.FormsAt(p); hops[i].equates() && (hops[i].isPlain() || !forms.Reduces() && mayFold(c.Catalog, pair)) {
				c.ask(question{pair, forms}, hops[i].containment())
			}
		}
	}
}

func (c *counter) count(ctx context.Context) counts {
	if c.Counter != nil && len(c.questions) > 0 {
		for i, count := range c.Counter.Count(ctx, c.questions) {
			c.counts[c.pairs[i]] = count
		}
	}
	return c.counts
}

// Count gives hops the match rates of their rows.
func Count(ctx context.Context, s *snapshot.Snapshot, hops []Hop) {
	c := counter{Snapshot: s, counts: counts{}}
	c.askAbout(hops)
	c.count(ctx).apply(hops)
}

// CountPaths is Count for the paths of one answer, whose rows and warnings follow.
func CountPaths(ctx context.Context, s *snapshot.Snapshot, paths []*Path) {
	c := counter{Snapshot: s, counts: counts{}}
	for _, path := range paths {
		if c.askAbout(path.Hops); len(c.pairs) < maxCounted {
			for _, s := range siblingsOf(path.Hops) {
				c.ask(question{Pair: s.children}, 0)
			}
		}
	}
	counted := c.count(ctx)
	for _, path := range paths {
		if counted.apply(path.Hops) {
			path.describe(counted)
		}
	}
}

// apply reports whether it changed any hop.
func (c counts) apply(hops []Hop) (changed bool) {
	for i := range hops {
		h := &hops[i]
		if !h.equates() {
			continue
		}
		pairs := h.key().Columns()
		for p, pair := range pairs {
			folded := mayFold(h.catalog, pair)
			if count := c[question{Pair: pair}]; count != nil && count.Spelled {
				folded = count.Folded
			} else if h.Declared {
				folded = false
			}
			if folded && !h.rest.FormsAt(p).Reduces() {
				h.Folded = append(h.Folded, make([]bool, len(pairs)-len(h.Folded))...)
				h.Folded[p], changed = true, true
			}
		}
		if count, filled := c[question{pairs[0], h.rest.FormsAt(0)}], h.key().filled(h.catalog); count != nil && h.isPlain() && filled > 0 {
			h.count, changed = count, true
			if h.Cardinality != "" {
				h.RowMatchRate = new(min(float64(count.Child)/float64(filled), 1))
			}
		}
	}
	return changed
}

// isPlain reports a join of two columns without a condition.
func (h *Hop) isPlain() bool { return len(h.Also) == 0 && h.Condition == nil }

func (h *Hop) containment() float64 {
	size := h.key().Size(h.catalog)
	if h.Reversed {
		size.From = size.To
	}
	if !size.Known {
		return 0
	}
	if h.rest.Forms != nil {
		return h.MatchRate
	}
	return size.From.Matched / max(size.From.Filled, 1)
}

// mayFold reports whether signatures leave it open that equal values are written differently. Where the key has values
// that differ only so, letter case is part of them.
func mayFold(c *catalog.Catalog, pair composite.Pair) bool {
	const bothCases = catalog.HasCapitals | catalog.HasSmallLetters
	child, key := c.Column(pair.Child), c.Column(pair.Key)
	spelling := child.Spelling | key.Spelling
	return !key.CaseMatters() && (spelling&catalog.HasOuterSpaces != 0 || spelling&bothCases == bothCases)
}
