package site

import (
	"context"
	"fmt"
	"math"
	"slices"

	"aurum/agent/internal/member"
	"aurum/config/datadir"
	"aurum/profile/catalog"
	"aurum/query"
)

// Holdings says which hashes each key holds, and counts as a search for them.
func (v *Values) Holdings(ctx context.Context, asker string, request member.HoldingsRequest) ([][]uint64, error) {
	hashes, held := slices.Compact(slices.Sorted(slices.Values(request.Hashes))), make([][]uint64, len(request.Keys))
	err := v.answer(ctx, "key search", asker, len(hashes), func(bool) (hits int, _ error) {
		err := datadir.EachFile(ctx, len(held), func(key int) error {
			return v.Intersect(ctx, request.Keys[key], hashes, func(i int) { held[key] = append(held[key], hashes[i]) })
		})
		for _, found := range held {
			slices.Sort(found)
			hits += len(found)
		}
		return hits, err
	})
	return held, err
}

// OverlapsWith counts all of some ascending hashes in this site's columns, for the site itself.
func (v *Values) OverlapsWith(ctx context.Context, hashes []uint64, k int) ([]query.OverlapHit, error) {
	answer, err := v.overlaps(ctx, member.OverlapRequest{Sample: hashes, K: k}, true)
	return answer.Hits, err
}

// Distinct returns all the hashes of a column that this site may search, ascending, and the rows of those that repeat.
func (v *Values) Distinct(ctx context.Context, column catalog.ColumnID) (hashes []uint64, repeats map[uint64]int64, _ error) {
	decided, err := v.sharing.decisionsOn(column.TableID)
	if err != nil {
		return nil, nil, err
	}
	d, _ := decided.open(column.Column)
	if !maySearch(d, true) {
		return nil, nil, fmt.Errorf("%s cannot be searched", column)
	}
	index, id := v.sharing.Store.Index, privateID(column, d)
	if hashes, err = index.Hashes(ctx, id, 0, math.MaxInt32); err != nil {
		return nil, nil, err
	}
	common, err := index.Commonest(ctx, id, 2)
	repeats = make(map[uint64]int64, len(common))
	for _, value := range common {
		repeats[value.Hash] = value.Rows
	}
	return hashes, repeats, err
}
