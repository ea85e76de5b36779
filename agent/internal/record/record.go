package record

import (
	"errors"
	"fmt"
	"slices"

	"aurum/agent/internal/blob"
)

// Format is the version of records and of the saved state.
const Format = 1

// Record is one entry of the log. Exactly one of its pointers is set.
// Applying one twice does no harm, so a writer that does not know the outcome tries again.
type Record struct {
	Format  int
	Publish *Publish `msgpack:",omitempty"`
	Probed  *Probed  `msgpack:",omitempty"`
	Begin   *Plan    `msgpack:",omitempty"`
	Commit  *Commit  `msgpack:",omitempty"`
	Damaged *Damaged `msgpack:",omitempty"`
}

// Publish announces a new version of a site.
type Publish struct {
	Site                 string
	Manifest, Signatures blob.Digest
}

// Probed announces a site's probe results for a catalog.
type Probed struct {
	Site            string
	Probes, Catalog blob.Digest
}

// Commit makes the epoch that is being built the snapshot to serve.
type Commit struct {
	Epoch   uint64
	Reports []Report
}

// Damaged says that a member cannot read its part of a snapshot.
type Damaged struct{ Epoch uint64 }

// Apply returns the state after a record, or the reason why the record is refused.
func (s State) Apply(r Record) (*State, error) {
	var err error
	switch {
	case r.Format > Format:
		err = fmt.Errorf("a record has format %d, which needs a newer version of Aurum", r.Format)
	case r.Publish != nil:
		s.update(r.Publish.Site, func(site *Site) { site.Manifest, site.Signatures = r.Publish.Manifest, r.Publish.Signatures })
	case r.Probed != nil:
		s.update(r.Probed.Site, func(site *Site) { site.Probes, site.Probed = r.Probed.Probes, r.Probed.Catalog })
	case r.Begin != nil:
		err = s.begin(r.Begin)
	case r.Commit != nil:
		err = s.commit(r.Commit)
	case r.Damaged != nil:
		s.Damaged = s.Damaged || s.Committed != nil && s.Committed.Plan.Epoch == r.Damaged.Epoch
	default:
		err = errors.New("a record is of an unknown kind")
	}
	return &s, err
}

func (s *State) update(name string, change func(*Site)) {
	i, found := s.find(name)
	if s.Sites = slices.Clone(s.Sites); !found {
		s.Sites = slices.Insert(s.Sites, i, Site{Name: name})
	}
	change(&s.Sites[i])
}

func (s *State) begin(plan *Plan) error {
	if plan.Epoch != s.LastEpoch+1 {
		return fmt.Errorf("epoch %d cannot follow epoch %d", plan.Epoch, s.LastEpoch)
	}
	s.LastEpoch, s.Building = plan.Epoch, plan
	return nil
}

func (s *State) commit(commit *Commit) error {
	if s.Building == nil || s.Building.Epoch != commit.Epoch || len(commit.Reports) != len(s.Building.Workers) {
		return fmt.Errorf("epoch %d is not being built", commit.Epoch)
	}
	s.Committed, s.Building, s.Damaged = &Snapshot{Plan: *s.Building, Reports: commit.Reports}, nil, false
	return nil
}
