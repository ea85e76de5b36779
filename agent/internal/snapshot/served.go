package snapshot

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/inputs"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/gindex"
)

// Served is a committed snapshot, open for queries.
type Served struct {
	record.Snapshot
	// Intact is false if this member should hold partitions of the snapshot, and cannot read them.
	Intact bool

	cluster  member.Cluster
	owners   *lshshard.Owners
	nodes    lshshard.Node
	engine   *query.Engine
	stale    map[catalog.TableID]bool
	contacts map[catalog.TableID]string // by site and source
	problems []catalog.Problem
	doubts   map[catalog.TableID][]string
	// unsearched names, by site, the tables that could not be read, or not again.
	unsearched map[string][]string
	signatures map[catalog.TableID]blob.Digest
	readers    *atomic.Int32
	kept       keptCounts
}

func (s *Served) index(manifests []*inputs.Manifest) {
	s.stale, s.contacts = map[catalog.TableID]bool{}, map[catalog.TableID]string{}
	s.signatures, s.doubts, s.unsearched = map[catalog.TableID]blob.Digest{}, map[catalog.TableID][]string{}, map[string][]string{}
	for i, manifest := range manifests {
		site := s.Plan.Sites[i].Name
		for _, source := range manifest.Sources {
			s.contacts[catalog.TableID{Site: site, Source: source.Name}] = source.Contact
		}
		for _, table := range manifest.Tables {
			id := catalog.TableID{Site: site, Source: table.Source, Table: table.Name}
			if s.signatures[id] = table.Signature; table.Stale {
				s.stale[id] = true
			}
		}
		s.problems = append(s.problems, manifest.Problems...)
		for _, problem := range manifest.Problems {
			if _, read := s.signatures[problem.TableID]; read && !s.stale[problem.TableID] {
				s.doubts[problem.TableID] = append(s.doubts[problem.TableID], problem.Message)
			} else if name := path.Join(problem.Source, problem.Table); !slices.Contains(s.unsearched[site][max(len(s.unsearched[site])-1, 0):], name) {
				s.unsearched[site] = append(s.unsearched[site], name)
			}
		}
	}
}

// Engine answers queries on the snapshot.
func (s *Served) Engine() *query.Engine { return s.engine }

// Stale reports whether the table's last read failed, or its site is offline.
func (s *Served) Stale(id catalog.TableID) bool {
	return s.stale[id] || id.Site != s.cluster.Self() && !slices.Contains(s.cluster.Alive(), id.Site)
}

// WhyStale gives the cause as far as its site shares it, or nothing for a table that is not stale.
func (s *Served) WhyStale(id catalog.TableID) string {
	switch {
	case !s.Stale(id):
		return ""
	case !s.stale[id]:
		return "its site is offline"
	}
	return "its last read failed"
}

// Doubts says what a table's site shares of its doubts about it.
func (s *Served) Doubts(id catalog.TableID) []string { return s.doubts[id] }

// Contact says whom to ask for access to a table.
func (s *Served) Contact(id catalog.TableID) string {
	return s.contacts[catalog.TableID{Site: id.Site, Source: id.Source}]
}

// Problems lists what the sites could not read.
func (s *Served) Problems() []catalog.Problem { return s.problems }

// Awaited names the sites that have a place in the federation, and are not in this snapshot.
func (s *Served) Awaited() []string {
	var names []string
	for _, site := range s.cluster.State().Sites {
		if !slices.ContainsFunc(s.Plan.Sites, func(built record.Site) bool { return built.Name == site.Name }) {
			names = append(names, site.Name)
		}
	}
	return names
}

// Owners says which worker has which shards and partitions.
func (s *Served) Owners() *lshshard.Owners { return s.owners }

// Of implements gindex.Holders. Live holders come first.
func (s *Served) Of(partition int) []string {
	holders := slices.Clone(s.owners.OfPartition(partition))
	if !slices.Contains(s.cluster.Alive(), holders[0]) {
		slices.Reverse(holders)
	}
	return holders
}

// Rows implements gindex.Holders.
func (s *Served) Rows(ctx context.Context, holder string, partitions []uint32, request gindex.Request) ([][]lshshard.Link, error) {
	part := member.Part{Epoch: s.Plan.Epoch, Checksum: s.Reports[slices.Index(s.Plan.Workers, holder)].Checksum}
	rows, err := s.cluster.Member(holder).Rows(ctx, part, partitions, request)
	for _, row := range rows {
		if slices.ContainsFunc(row, func(link lshshard.Link) bool { return link.To >= s.nodes || link.Kind >= lshshard.KindCount }) {
			return nil, gindex.ErrBadPartition
		}
	}
	return rows, err
}

// Search implements query.ValueIndex, by asking every site at once.
func (s *Served) Search(ctx context.Context, hashes []uint64) ([]query.ValueHit, []query.Gap, error) {
	hits, failures := make([]member.SearchAnswer, len(s.Plan.Sites)), make([]error, len(s.Plan.Sites))
	var calls sync.WaitGroup
	for i, site := range s.Plan.Sites {
		calls.Go(func() { hits[i], failures[i] = s.cluster.Member(site.Name).Search(ctx, s.cluster.Self(), hashes) })
	}
	calls.Wait()
	var all []query.ValueHit
	var gaps []query.Gap
	for i, err := range failures {
		if err != nil {
			gaps = append(gaps, query.Gap{Site: s.Plan.Sites[i].Name, Reason: "its values were not searched: " + err.Error()})
		} else if passed := s.passedOver(s.Plan.Sites[i].Name, hits[i].Changed); passed != "" {
			gaps = append(gaps, query.Gap{Site: s.Plan.Sites[i].Name, Reason: passed, Withheld: true})
		}
		all = append(all, hits[i].Hits...)
	}
	return all, gaps, ctx.Err()
}

// passedOver says what a site's search for values has not looked at.
func (s *Served) passedOver(site string, changed []string) string {
	var reasons []string
	if site != s.cluster.Self() && s.withholds(site) {
		reasons = append(reasons, "its columns at share: schema were not searched")
	}
	if unread := s.unsearched[site]; len(unread) > 0 {
		reasons = append(reasons, "the search lacks what could not be read: "+query.List(unread))
	}
	if len(changed) > 0 {
		reasons = append(reasons, "the search lacks the latest changes to "+query.List(changed))
	}
	return strings.Join(reasons, "; ")
}

// withholds goes by the catalog, so it tells nothing of columns at the level none.
func (s *Served) withholds(site string) bool {
	return slices.ContainsFunc(s.engine.Catalog().Tables, func(table *catalog.Table) bool {
		return table.ID.Site == site && slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return c.Withheld })
	})
}
