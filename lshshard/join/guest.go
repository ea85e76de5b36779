package join

import (
	"context"
	"maps"
	"slices"
	"sync"

	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// Guest is a source that is in the catalog for one question, so no site has probed its keys with it.
type Guest struct {
	Source string
	// Index has the guest's own values.
	Index KeyIndex
	// Ask returns, for each of a site's keys, which of the ascending hashes it holds. It is called once for each site,
	// for all at once. If the site gives no answer it returns nil, and only the keys that its signatures hold whole are tested.
	Ask func(ctx context.Context, site string, keys []catalog.ColumnID, hashes []uint64) [][]uint64
}

// ProbeGuest tests the guest's columns against every key, and every column against the guest's keys. It gives what each
// site would have found of that.
func ProbeGuest(ctx context.Context, columns *Columns, roles *role.Roles, guest Guest) (probes []*Probes, _ error) {
	cat, all := columns.cat, columns.all
	isGuest := func(c uint32) bool { return cat.Tables[all[c].table].ID.Source == guest.Source }
	own := all.where(isGuest)
	index, sites := &guestIndex{Guest: guest}, map[string][]catalog.ColumnID{}
	for c := range all {
		if key := &all[c]; key.key {
			id := cat.ColumnID(key.whole).Under(key.form)
			unknown := sites[id.Site]
			if !key.whollySampled() && id.Source != guest.Source {
				unknown = append(unknown, id)
			}
			sites[id.Site] = unknown
		}
	}
	index.ask(ctx, sites, all.samplesOf(own))
	everyKey := &prober{cat, all, roles, index, fitted, nil, nil, make([]uint64, len(all)), nil}
	for site := range sites {
		everyKey.groups = append(everyKey.groups, newProber(cat, all, roles, site, index, fitted).groups...)
	}
	guestKeys := *everyKey
	guestKeys.groups = slices.DeleteFunc(slices.Clone(everyKey.groups), func(keys []uint32) bool { return !isGuest(keys[0]) })
	outward, _, err := everyKey.probe(ctx, own)
	if err != nil {
		return nil, err
	}
	inward, _, err := guestKeys.probe(ctx, all.where(func(c uint32) bool { return !isGuest(c) }))
	if err != nil {
		return nil, err
	}
	findings, err := everyKey.bestForms(ctx, all.keepBest(append(outward, inward...), roles))
	slices.SortFunc(findings, compareFindings)
	for _, site := range slices.Sorted(maps.Keys(sites)) {
		elsewhere := func(f finding) bool { return cat.Tables[all[f.key].table].ID.Site != site }
		found := columns.newProbes(site, slices.DeleteFunc(slices.Clone(findings), elsewhere))
		found.Derived, probes = roles.At(site), append(probes, found)
	}
	return probes, err
}

// samplesOf lists, ascending, the sampled hashes of those columns that can join.
func (all facts) samplesOf(columns []uint32) (hashes []uint64) {
	for _, c := range columns {
		if all[c].joinable {
			hashes = append(hashes, all[c].Sample...)
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// guestIndex answers for the sites' keys from what they said when they were asked.
type guestIndex struct {
	Guest
	held map[catalog.ColumnID][]uint64
}

func (g *guestIndex) ask(ctx context.Context, keys map[string][]catalog.ColumnID, hashes []uint64) {
	sites := slices.Collect(maps.Keys(keys))
	answers := make([][][]uint64, len(sites))
	var calls sync.WaitGroup
	for i, site := range sites {
		if len(keys[site]) > 0 && len(hashes) > 0 {
			calls.Go(func() { answers[i] = g.Ask(ctx, site, keys[site], hashes) })
		}
	}
	calls.Wait()
	g.held = map[catalog.ColumnID][]uint64{}
	for i, answer := range answers {
		for at, held := range answer {
			g.held[keys[sites[i]][at]] = held
		}
	}
}

func (g *guestIndex) Intersect(ctx context.Context, column catalog.ColumnID, hashes []uint64, found func(int)) error {
	if column.Source == g.Source {
		return g.Index.Intersect(ctx, column, hashes, found)
	}
	for _, hash := range g.held[column] {
		if at, asked := slices.BinarySearch(hashes, hash); asked {
			found(at)
		}
	}
	return nil
}
