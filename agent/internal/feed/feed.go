// Package feed tells what has changed at all sites: it gathers their journals, follows this site's joins,
// finds the successors of what has gone, and reports to a webhook.
package feed

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"aurum/agent/internal/member"
	"aurum/profile/catalog"
	"aurum/query"
)

// Feed is the changes of several sites, newest first.
type Feed struct {
	Items []catalog.TableChange
	// More says that a site has older ones too.
	More bool
	Gaps []query.Gap
	// Settled has, for each site that answered, the time up to which it will add nothing.
	Settled map[string]int64
}

// Gather asks each site its own question.
func Gather(ctx context.Context, cluster member.Cluster, queries map[string]catalog.ChangeQuery) Feed {
	feed := Feed{Settled: map[string]int64{}}
	var calls sync.WaitGroup
	var lock sync.Mutex
	for site, question := range queries {
		calls.Go(func() {
			changes, err := cluster.Member(site).Changes(ctx, question)
			lock.Lock()
			defer lock.Unlock()
			if err != nil {
				feed.Gaps = append(feed.Gaps, query.Gap{Site: site, Reason: "it keeps its tables' history, and did not give it: " + err.Error()})
				return
			}
			own := slices.DeleteFunc(changes.Items, func(item catalog.TableChange) bool { return item.Table.Site != site })
			feed.Items, feed.More, feed.Settled[site] = append(feed.Items, own...), feed.More || changes.More, changes.Settled
		})
	}
	calls.Wait()
	// A join that broke comes after the change that broke it.
	onlyJoins := func(item catalog.TableChange) int {
		if slices.ContainsFunc(item.Events, func(e catalog.Event) bool { return !e.Kind.IsOfJoin() }) {
			return 0
		}
		return 1
	}
	slices.SortFunc(feed.Items, func(a, b catalog.TableChange) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), onlyJoins(a)-onlyJoins(b), catalog.CompareTables(a.Table, b.Table))
	})
	slices.SortFunc(feed.Gaps, func(a, b query.Gap) int { return cmp.Compare(a.Site, b.Site) })
	return feed
}

// Parents finds tables by their digests, among the names that their sites still share.
func (f *Feed) Parents(engine *query.Engine) map[string]catalog.TableID {
	named := map[string]catalog.TableID{}
	for _, table := range engine.Catalog().Tables {
		named[table.ID.Digest()] = table.ID
	}
	for _, item := range f.Items {
		named[item.Table.Digest()] = item.Table
	}
	for _, rename := range engine.Knowledge().Renames() {
		named[rename.From.TableID().Digest()] = rename.From.TableID()
	}
	return named
}
