package brought

import (
	"context"
	"math"
	"slices"
	"sync"

	"aurum/agent/internal/member"
	"aurum/agent/internal/site"
	"aurum/agent/internal/snapshot"
	"aurum/lshshard/join"
	"aurum/profile/catalog"
	"aurum/query"
)

// Visit answers for a file's values and a snapshot's together, for one question.
type Visit struct {
	File   *File
	Served *snapshot.Served
	// Home has the values of the site that is asked.
	Home    *site.Values
	Cluster member.Cluster

	mu   sync.Mutex
	gaps []query.Gap
	// held has what the other sites said of their keys, so that a count needs no second search.
	held map[catalog.ColumnID][]uint64
}

// Guest is the file as an engine takes it.
func (v *Visit) Guest() query.Guest {
	keys := join.Guest{Source: v.File.Source, Index: v.File.site.Values, Ask: v.ask}
	return query.Guest{Tables: v.File.Tables, Keys: keys, Values: v, Overlaps: v, Counter: v}
}

// Gaps names the sites whose keys could not be searched for the file's values.
func (v *Visit) Gaps() []query.Gap {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clone(v.gaps)
}

func (v *Visit) ask(ctx context.Context, site string, keys []catalog.ColumnID, hashes []uint64) [][]uint64 {
	held, err := v.Cluster.Member(site).Holdings(ctx, v.Cluster.Self(), member.HoldingsRequest{Keys: keys, Hashes: hashes})
	v.mu.Lock()
	defer v.mu.Unlock()
	if err != nil {
		v.gaps = append(v.gaps, query.Gap{Site: site, Reason: "its larger keys were not searched for the file's values: " + err.Error()})
		return nil
	}
	if v.held == nil {
		v.held = map[catalog.ColumnID][]uint64{}
	}
	for i, key := range keys {
		v.held[key] = held[i]
	}
	return held
}

// Search implements query.ValueIndex.
func (v *Visit) Search(ctx context.Context, hashes []uint64) ([]query.ValueHit, []query.Gap, error) {
	own, err := v.File.site.Values.Search(ctx, v.Cluster.Self(), hashes)
	if err != nil {
		return nil, nil, err
	}
	hits, gaps, err := v.Served.Search(ctx, hashes)
	return append(hits, own.Hits...), gaps, err
}

// Overlaps implements query.OverlapIndex. As for any column, all its values are counted at its own site, and its sample elsewhere.
func (v *Visit) Overlaps(ctx context.Context, column catalog.ColumnID, sample []uint64, k int) ([]query.OverlapHit, []query.Gap, error) {
	self, counted := v.Cluster.Self(), sample
	ofFile, home := column.Source == v.File.Source, v.Home
	if ofFile {
		home = v.File.site.Values
	}
	if column.Site == self {
		var err error
		if counted, _, err = home.Distinct(ctx, column); err != nil {
			return nil, nil, err
		}
	}
	inFile, err := v.File.site.Values.OverlapsWith(ctx, counted, min(k+len(v.File.Tables[0].Columns), query.MaxRelated))
	if err != nil {
		return nil, nil, err
	}
	inFile = slices.DeleteFunc(inFile, func(hit query.OverlapHit) bool { return hit.ID.TableID == column.TableID })
	if !ofFile {
		hits, gaps, err := v.Served.Overlaps(ctx, column, sample, k)
		return append(hits, inFile...), gaps, err
	}
	atHome, err := v.Home.OverlapsWith(ctx, counted, k)
	if err != nil {
		return nil, nil, err
	}
	hits, gaps, err := v.Served.OverlapsBeyond(ctx, self, member.OverlapAnswer{Hits: atHome}, nil, sample, k)
	return append(hits, inFile...), gaps, err
}

// Count implements query's JoinCounter. A join to one of the file's keys is not counted, since no site knows of it.
func (v *Visit) Count(ctx context.Context, questions []query.JoinQuestion) []*query.JoinCount {
	counts := make([]*query.JoinCount, len(questions))
	var others []query.JoinQuestion
	var places []int
	for i, q := range questions {
		switch {
		case q.Key.Source == v.File.Source:
		case q.Child.Source == v.File.Source:
			counts[i] = v.count(ctx, q)
		default:
			others, places = append(others, q), append(places, i)
		}
	}
	for i, count := range v.Served.Count(ctx, others) {
		counts[places[i]] = count
	}
	return counts
}

// count is exact if the key is unique, and was asked for every one of the file's values.
func (v *Visit) count(ctx context.Context, q query.JoinQuestion) *query.JoinCount {
	key := v.Served.Engine().Catalog().Signature(q.Key)
	hashes, repeats, err := v.File.site.Values.Distinct(ctx, q.Child)
	if err != nil || key == nil || key.Distinct == 0 {
		return nil
	}
	held, whole, err := v.heldBy(ctx, q, key, hashes)
	if err != nil {
		return nil
	}
	rowsOf := func(hashes []uint64) (rows float64) {
		for _, hash := range hashes {
			rows += float64(max(repeats[hash], 1))
		}
		return rows
	}
	values, rows := float64(len(held)), rowsOf(held)
	if !whole {
		values, rows = q.Contained*float64(len(hashes)), q.Contained*rowsOf(hashes)
	}
	perValue := float64(key.Values) / float64(key.Stored())
	return &query.JoinCount{
		Child: int64(math.Round(rows)), Key: min(int64(math.Round(values*perValue)), key.Values), Rows: int64(math.Round(rows * perValue)),
		Exact: whole && perValue == 1,
	}
}

// heldBy returns those of the hashes that a key holds, if that is known of them all.
func (v *Visit) heldBy(ctx context.Context, q query.JoinQuestion, key *catalog.Column, hashes []uint64) (held []uint64, whole bool, err error) {
	known := key.Sample
	switch {
	case int64(len(known)) >= key.Distinct:
	case q.Key.Site == v.Cluster.Self():
		err = v.Home.Intersect(ctx, q.Key, hashes, func(i int) { held = append(held, hashes[i]) })
		return held, true, err
	case len(v.File.catalog.Signature(q.Child).Sample) < len(hashes):
		return nil, false, nil
	default:
		v.mu.Lock()
		known = v.held[q.Key]
		v.mu.Unlock()
	}
	return slices.DeleteFunc(slices.Clone(known), func(hash uint64) bool {
		_, found := slices.BinarySearch(hashes, hash)
		return !found
	}), true, nil
}
