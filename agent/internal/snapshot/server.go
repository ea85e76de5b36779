// Package snapshot serves the committed snapshot, from this member's partitions and its peers'.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/internal/inputs"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/config/datadir"
	"aurum/lshshard"
	"aurum/profile/values"
	"aurum/query"
	"aurum/query/gindex"
	"aurum/query/knowledge"
)

// Server opens each committed snapshot, and retires the ones before it.
type Server struct {
	Store   *gindex.Store
	Inputs  *inputs.Loader
	Cluster member.Cluster
	Key     values.Key
	// Retention is how long a superseded snapshot stays for other members' queries.
	Retention time.Duration

	mu      sync.Mutex
	current *Served
	retired []retired
}

// retired is what remains of a superseded snapshot: its catalog is left to the queries that still run on it.
type retired struct {
	plan    record.Plan
	until   time.Time
	readers *atomic.Int32
}

// Current returns the snapshot being served, or nil.
func (s *Server) Current() *Served {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Acquire returns the snapshot being served, or nil, and keeps its files until release is called.
func (s *Server) Acquire() (served *Served, release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if served = s.current; served == nil {
		return nil, func() {}
	}
	served.readers.Add(1)
	return served, func() { served.readers.Add(-1) }
}

// Serve switches to a committed snapshot.
func (s *Server) Serve(ctx context.Context, committed record.Snapshot) error {
	plan := committed.Plan
	served := &Served{Snapshot: committed, cluster: s.Cluster, owners: lshshard.NewOwners(plan.Workers), readers: new(atomic.Int32)}
	own, err := s.ownPartitions(committed)
	if errors.Is(err, datadir.ErrNewer) {
		return err
	}
	served.Intact = err == nil
	manifests, err := s.Inputs.Manifests(ctx, plan.Sites)
	if err != nil {
		return err
	}
	served.index(manifests)
	cat, err := s.Inputs.Catalog(ctx, plan.Sites)
	if err != nil {
		return err
	}
	findings, err := s.Inputs.Findings(ctx, cat, plan.Sites)
	if err != nil {
		return err
	}
	var surveys []knowledge.Survey
	for _, manifest := range manifests {
		surveys = append(surveys, manifest.Surveys...)
	}
	classes := cat.Classes()
	served.nodes = classes.End()
	served.engine = query.New(query.Snapshot{
		Number:   plan.Epoch,
		Catalog:  cat.Catalog,
		Classes:  classes,
		Graph:    &gindex.Scatter{PartitionOf: partitioning(plan, classes), Own: own, Holders: served},
		Key:      s.Key,
		Values:   served,
		Overlaps: served,
		Exact:    served,
		Counter:  served,
		Further:  findings.Further(),
		Roles:    findings.Roles(),
		Surveys:  surveys,
		Unprobed: plan.Unprobed(),
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if old := s.current; old != nil {
		s.retired = append(s.retired, retired{old.Plan, time.Now().Add(s.Retention), old.readers})
	}
	s.current = served
	return nil
}

// partitioning says where a snapshot's nodes lie. The first format deals out tables and classes in turn.
func partitioning(plan record.Plan, classes *lshshard.Classes) func(lshshard.Node) int {
	if plan.Format > 0 {
		return classes.PartitionOf
	}
	cat := classes.Catalog()
	return func(node lshshard.Node) int {
		if node < cat.ColumnCount() {
			return int(cat.TableOf(node) % lshshard.Partitions)
		}
		return int((node - cat.ColumnCount()) % lshshard.Partitions)
	}
}

// Rows implements member.GraphHolder.
func (s *Server) Rows(_ context.Context, part member.Part, partitions []uint32, request gindex.Request) ([][]lshshard.Link, error) {
	_, checksum, err := s.Store.Partitions(part.Epoch)
	if current := s.Current(); errors.Is(err, os.ErrNotExist) && current != nil && part.Epoch < current.Plan.Epoch {
		return nil, gindex.ErrExpired
	}
	if err != nil || checksum != part.Checksum {
		return nil, fmt.Errorf("its part of snapshot %d is damaged or gone", part.Epoch)
	}
	return s.Store.Rows(part.Epoch, partitions, request)
}

// ownPartitions returns this member's partitions of a snapshot. With an error it returns an empty set.
func (s *Server) ownPartitions(committed record.Snapshot) (*gindex.Partitions, error) {
	worker := slices.Index(committed.Plan.Workers, s.Cluster.Self())
	if worker < 0 {
		return new(gindex.Partitions), nil
	}
	own, checksum, err := s.Store.Partitions(committed.Plan.Epoch)
	if err == nil && checksum != committed.Reports[worker].Checksum {
		err = datadir.ErrDamaged
	}
	if err != nil {
		return new(gindex.Partitions), err
	}
	return own, nil
}

// Prune removes the snapshots that nobody can still be reading, and returns the plans of the others.
// It spares the epochs that the log's state may yet ask this member to serve.
func (s *Server) Prune(state *record.State) ([]record.Plan, error) {
	s.mu.Lock()
	s.retired = slices.DeleteFunc(s.retired, func(r retired) bool { return time.Now().After(r.until) && r.readers.Load() == 0 })
	var plans []record.Plan
	for _, r := range s.retired {
		plans = append(plans, r.plan)
	}
	if s.current != nil {
		plans = append(plans, s.current.Plan)
	}
	s.mu.Unlock()
	if state.Committed != nil {
		plans = append(plans, state.Committed.Plan)
	}
	if state.Building != nil {
		plans = append(plans, *state.Building)
	}
	return plans, s.Store.Prune(func(epoch uint64) bool {
		return epoch > state.LastEpoch || slices.ContainsFunc(plans, func(plan record.Plan) bool { return plan.Epoch == epoch })
	})
}
