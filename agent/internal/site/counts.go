package site

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"aurum/agent/internal/member"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query"
)

const (
	// maxQuestions bounds one request for counts.
	maxQuestions = 1024
	// maxExactValues is the most distinct values of a child whose rows are counted one by one.
	maxExactValues = 4_000_000
	// maxAskedValues is how many of a child's commonest values are looked for in a key that is not counted exactly,
	// and commonShare the least share of its rows that each must have.
	maxAskedValues = 8
	commonShare    = 0.01
)

// Peers reaches the site of a key.
type Peers interface {
	Member(site string) member.Member
}

// Count counts the rows of joins whose children are at this site. Only the counts leave. One that cannot be made is nil.
func (v *Values) Count(ctx context.Context, asker string, questions []member.JoinQuestion, peers Peers) ([]*query.JoinCount, error) {
	settings := v.sharing.Settings()
	counts := make([]*query.JoinCount, len(questions))
	if asker != settings.Site && settings.Federation != nil && settings.Federation.RefuseValueSearch {
		return counts, nil
	}
	for i, q := range questions[:min(len(questions), maxQuestions)] {
		count, err := v.count(ctx, q, peers)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, stale := v.signed(q.Child); err == nil && stale == nil {
			counts[i] = count
		}
	}
	return counts, nil
}

func (v *Values) count(ctx context.Context, q member.JoinQuestion, peers Peers) (*query.JoinCount, error) {
	childDecision, err := v.signed(q.Child)
	if err != nil {
		return nil, err
	}
	id := privateID(q.Child.Column, childDecision)
	child, err := v.column(id)
	if err != nil {
		return nil, err
	}
	index := v.sharing.Store.Index
	_, childForm := form.Cut(id.Column)
	_, keyForm := form.Cut(q.Key.Column.Column)
	if site := q.Key.Column.Site; site != id.Site && keyForm != "" {
		return estimate(ctx, index, id, child, q, nil) // no search looks in a form
	} else if site != id.Site {
		return estimate(ctx, index, id, child, q, func(hashes []uint64, found func(int)) error {
			answer, err := peers.Member(site).Search(ctx, id.Site, hashes)
			for _, hit := range answer.Hits {
				if hit.ID == q.Key.Column && hit.Whole && hit.Hash >= 0 && hit.Hash < len(hashes) {
					found(hit.Hash)
				}
			}
			return err
		})
	}
	keyDecision, err := v.signed(q.Key)
	if err != nil {
		return nil, err
	}
	keyID := privateID(q.Key.Column, keyDecision)
	if child.Distinct > maxExactValues {
		return estimate(ctx, index, id, child, q, func(hashes []uint64, found func(int)) error { return index.Intersect(ctx, keyID, hashes, found) })
	}
	key, err := v.column(keyID)
	if err != nil {
		return nil, err
	}
	join, err := index.Join(ctx, id, keyID)
	count, matches := &query.JoinCount{Spelled: true, Exact: !join.Unsure}, join.Stored
	if childForm != "" || keyForm != "" {
		count.Exact, matches = true, join.Folded
	} else if join.Folded.From > join.Stored.From && !key.CaseMatters() {
		count.Folded, count.Exact, matches = true, true, join.Folded
	}
	count.Child, count.Key, count.Rows = matches.From, matches.To, matches.Rows
	_, stale := v.signed(q.Key)
	return count, cmp.Or(err, stale)
}

func (v *Values) column(id catalog.ColumnID) (*catalog.Column, error) {
	private, err := v.sharing.Store.Profile(id.Source, id.Table)
	if err != nil {
		return nil, err
	}
	name, f := form.Cut(id.Column)
	at := slices.IndexFunc(private.Columns, func(c catalog.Column) bool { return c.Name == name })
	if at < 0 || private.Columns[at].Under(f) == nil {
		return nil, profile.ErrUnknown
	}
	return private.Columns[at].Under(f), nil
}

// estimate looks for a child's commonest values in the key, if it can. The other rows are taken to match as the other values do.
func estimate(ctx context.Context, index *profile.Index, id catalog.ColumnID, child *catalog.Column, q member.JoinQuestion,
	lookFor func(hashes []uint64, found func(int)) error) (*query.JoinCount, error) {
	if q.Contained <= 0 || q.Contained > 1 || q.KeyValues <= 0 || q.KeyDistinct <= 0 {
		return nil, errors.New("the join was never measured")
	}
	matched, values := float64(child.Values), q.Contained*float64(child.Distinct)
	whole := q.Contained == 1 && child.Distinct <= int64(len(child.Sample))
	if !whole && lookFor == nil {
		matched *= q.Contained
	} else if !whole {
		common, err := index.Commonest(ctx, id, max(int64(commonShare*float64(child.Values)), 2))
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(common, func(a, b profile.Common) int { return cmp.Compare(b.Rows, a.Rows) })
		common = common[:min(len(common), maxAskedValues)]
		slices.SortFunc(common, func(a, b profile.Common) int { return cmp.Compare(a.Hash, b.Hash) })
		hashes, otherRows, otherHeld := make([]uint64, len(common)), float64(child.Values), values
		for i, c := range common {
			hashes[i], otherRows = c.Hash, otherRows-float64(c.Rows)
		}
		if matched = 0; len(hashes) > 0 {
			if err := lookFor(hashes, func(i int) { matched, otherHeld = matched+float64(common[i].Rows), otherHeld-1 }); err != nil {
				return nil, err
			}
		}
		matched += otherRows * min(max(otherHeld/float64(max(child.Distinct-int64(len(common)), 1)), 0), 1)
	}
	repeats := float64(q.KeyValues) / float64(q.KeyDistinct)
	return &query.JoinCount{
		Child: int64(math.Round(matched)), Key: min(int64(math.Round(values*repeats)), q.KeyValues), Rows: int64(math.Round(matched * repeats)),
		Exact: whole && repeats == 1,
	}, nil
}
