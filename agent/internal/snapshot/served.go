package snapshot

import (
	"context"
	"slices"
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

	cluster    member.Cluster
	owners     *lshshard.Owners
	nodes      lshshard.Node
	engine     *query.Engine
	stale      map[catalog.TableID]bool
	contacts   map[catalog.TableID]string // by site and source
	problems   []catalog.Problem
	blobs      *blob.Store
	signatures map[catalog.TableID]blob.Digest
	readers    *atomic.Int32
	kept       keptCounts
}

func (s *Served) index(manifests []*inputs.Manifest) {
	s.stale, s.contacts = map[catalog.TableID]bool{}, map[catalog.TableID]string{}
	s.signatures = map[catalog.TableID]blob.Digest{}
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
	}
}

// Engine answers queries on the snapshot.
func (s *Served) Engine() *query.Engine { return s.engine }

// Stale reports whether the table's last read failed, or its site is offline.
func (s *Served) Stale(id catalog.TableID) bool {
	return s.stale[id] || id.Site != s.cluster.Self() && !slices.Contains(s.cluster.Alive(), id.Site)
}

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
	hits, failures := make([][]query.ValueHit, len(s.Plan.Sites)), make([]error, len(s.Plan.Sites))
	var calls sync.WaitGroup
	for i, site := range s.Plan.Sites {
		calls.Go(func() { hits[i], failures[i] = s.cluster.Member(site.Name).Search(ctx, s.cluster.Self(), hashes) })
	}
	calls.Wait()
	var gaps []query.Gap
	for i, err := range failures {
		if err != nil {
			gaps = append(gaps, query.Gap{Site: s.Plan.Sites[i].Name, Reason: "its values were not searched: " + err.Error()})
		} else if site := s.Plan.Sites[i].Name; site != s.cluster.Self() && s.withholds(site) {
			gaps = append(gaps, query.Gap{Site: site, Reason: "its columns at share: schema were not searched", Withheld: true})
		}
	}
	return slices.Concat(hits...), gaps, ctx.Err()
}

// withholds goes by the catalog, so it tells nothing of columns at the level none.
func (s *Served) withholds(site string) bool {
	return slices.ContainsFunc(s.engine.Catalog().Tables, func(table *catalog.Table) bool {
		return table.ID.Site == site && slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return c.Withheld })
	})
}
