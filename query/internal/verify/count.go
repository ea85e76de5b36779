package verify

import (
	"context"
	"errors"
	"fmt"

	"aurum/lshshard"
	"aurum/lshshard/join"
	"aurum/lshshard/score"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/related"
	"aurum/query/internal/snapshot"
)

// sampleSlack widens the search for missed edges: a pair is counted if twice its estimate would make an edge.
const sampleSlack = 2

// shared counts the values that an edge's ends both hold. Two columns of one site are counted there, and no hash moves.
func (v *verifier) shared(ctx context.Context, edge lshshard.Edge, forms form.Pair) (count int64, err error) {
	c := v.Catalog
	from, to := c.ColumnID(edge.From).Under(forms.Child), c.ColumnID(edge.To).Under(forms.Key)
	if edge.Flags&lshshard.Composite != 0 {
		return 0, &UncountedError{Reason: "a value index holds single columns, and this key is composite"}
	} else if c.Signature(from) == nil || c.Signature(to) == nil {
		return 0, &UncountedError{Reason: "a value index holds the forms that a column chose, and a curator gave this key another: run its SQL"}
	}
	pair := [2]catalog.ColumnID{from, to}
	if edge.From > edge.To {
		pair = [2]catalog.ColumnID{to, from}
	}
	if count, known := v.counts[pair]; known {
		return count, nil
	}
	for _, site := range []string{from.Site, to.Site} {
		if v.away[site] != nil {
			return 0, v.away[site]
		}
	}
	if from.Site == to.Site {
		count, err = v.Exact.Shared(ctx, from, to)
	} else {
		count, err = v.sharedAcross(ctx, from, to)
	}
	if refusal, ok := errors.AsType[*UncountedError](err); ok && refusal.Away {
		v.away[refusal.Site] = refusal
		v.Lack(snapshot.Gap{Site: refusal.Site, Reason: "its values were not counted: " + refusal.Reason})
	} else if err == nil {
		v.counts[pair] = count
	}
	return count, err
}

func (v *verifier) sharedAcross(ctx context.Context, from, to catalog.ColumnID) (count int64, err error) {
	for _, column := range []catalog.ColumnID{from, to} {
		if v.refusals[column] != nil {
			return 0, v.refusals[column]
		}
	}
	a, b := hashesOf(v.Snapshot, from), hashesOf(v.Snapshot, to)
	err = merge(ctx, a, b, func(_ uint64, held bool) bool {
		if held {
			count++
		}
		return true
	})
	v.refusals[from], _ = errors.AsType[*UncountedError](a.err)
	v.refusals[to], _ = errors.AsType[*UncountedError](b.err)
	return count, err
}

// OrphanHashes returns the hashes of up to most of a column's values that a key lacks.
func OrphanHashes(ctx context.Context, s *snapshot.Snapshot, column, key catalog.ColumnID, most int) (orphans []uint64, err error) {
	if s.Catalog.Signature(column) == nil || s.Catalog.Signature(key) == nil {
		return nil, fmt.Errorf("%s or %s is not in the snapshot", column, key)
	}
	err = merge(ctx, hashesOf(s, column), hashesOf(s, key), func(hash uint64, held bool) bool {
		if !held {
			orphans = append(orphans, hash)
		}
		return len(orphans) < most
	})
	return orphans, err
}

// hashCursor reads a column's hashes a page at a time, so that memory is bounded whatever its size.
type hashCursor struct {
	index       snapshot.ExactIndex
	column      catalog.ColumnID
	read, total int64
	page        []uint64
	err         error
}

func hashesOf(s *snapshot.Snapshot, column catalog.ColumnID) *hashCursor {
	return &hashCursor{index: s.Exact, column: column, total: s.Catalog.Signature(column).Distinct}
}

// more reports whether page starts with the next hash.
func (c *hashCursor) more(ctx context.Context) bool {
	if len(c.page) == 0 && c.read < c.total && c.err == nil {
		c.page, c.err = c.index.Hashes(ctx, c.column, c.read)
		if c.read += int64(len(c.page)); c.err == nil && (len(c.page) == 0 || c.read > c.total) {
			c.err = &UncountedError{Site: c.column.Site, Reason: fmt.Sprintf("the hashes of %s do not match its signature", c.column)}
		}
	}
	return c.err == nil && len(c.page) > 0
}

// merge visits each hash of a, with whether b holds it, for as long as visit asks for more.
func merge(ctx context.Context, a, b *hashCursor, visit func(hash uint64, held bool) bool) error {
	for ; a.more(ctx); a.page = a.page[1:] {
		for b.more(ctx) && b.page[0] < a.page[0] {
			b.page = b.page[1:]
		}
		if b.err != nil || !visit(a.page[0], len(b.page) > 0 && b.page[0] == a.page[0]) {
			return b.err
		}
	}
	return a.err
}

// findMissed asks the value indexes which columns of other tables share values with a range of columns,
// and checks the pairs that could have an edge and have none.
func (v *verifier) findMissed(ctx context.Context, first, end lshshard.Node, edges []lshshard.Edge) error {
	known := map[counted]bool{}
	for _, edge := range edges {
		known[counted{from: min(edge.From, edge.To), to: max(edge.From, edge.To), kind: edge.Kind}] = true
	}
	c := v.Catalog
	for column := first; column < end; column++ {
		if c.Column(column).Withheld {
			continue
		}
		findings, err := related.Overlaps(ctx, v.Reader, column, related.MaxResults)
		if err != nil {
			return err
		}
		if len(findings) == related.MaxResults {
			v.Warnings = append(v.Warnings, fmt.Sprintf("missed edges of %s were sought among its %d largest overlaps only", c.ColumnID(column), related.MaxResults))
		}
		for _, finding := range findings {
			most := finding.Detail.Count
			if finding.Detail.Estimated {
				most *= sampleSlack
			}
			for _, edge := range possibleEdges(c, column, finding.ID, most) {
				if known[counted{from: min(edge.From, edge.To), to: max(edge.From, edge.To), kind: edge.Kind}] {
					continue
				}
				if err := v.check(ctx, edge, false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// possibleEdges lists the edges that two columns would have if they shared most values.
func possibleEdges(c *catalog.Catalog, a, b lshshard.Node, most int64) (edges []lshshard.Edge) {
	a, b = min(a, b), max(a, b)
	if c.Column(a).Withheld || c.Column(b).Withheld {
		return nil
	}
	most = min(most, c.Column(a).Distinct, c.Column(b).Distinct)
	if c.Column(a).Content != c.Column(b).Content && jaccardOf(c.Column(a), c.Column(b), most) >= score.LeastJaccard {
		edges = append(edges, lshshard.Edge{From: a, Link: lshshard.Link{To: b, Kind: lshshard.Jaccard}})
	}
	// Of two keys the smaller is the child, since more of it is held.
	if c.Column(a).Distinct > c.Column(b).Distinct {
		a, b = b, a
	}
	for _, ends := range [][2]lshshard.Node{{a, b}, {b, a}} {
		child, key := c.Column(ends[0]), c.Column(ends[1])
		if join.MayOverlap(child, key) && shareOf(most, child) >= join.MinContained.Float() {
			return append(edges, lshshard.Edge{From: ends[0], Link: lshshard.Link{To: ends[1], Kind: lshshard.Overlap}})
		}
	}
	return edges
}
