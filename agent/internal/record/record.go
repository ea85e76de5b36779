package record

import (
	"errors"
	"fmt"
	"slices"

	"aurum/agent/internal/blob"
	"aurum/query/knowledge"
)

// Format is the version of records and of the saved state.
const Format = 2

// Record is one entry of the log. Exactly one of its pointers is set.
// Applying one twice does no harm, so a writer that does not know the outcome tries again.
type Record struct {
	Format  int      `msgpack:"Format"`
	Admit   *Admit   `msgpack:"Admit,omitempty"`
	Approve *Approve `msgpack:"Approve,omitempty"`
	Policy  *Policy  `msgpack:"Policy,omitempty"`
	Remove  *Remove  `msgpack:"Remove,omitempty"`
	// Recovered starts a log from its founder alone, from the state of one that lost its quorum, or from its sites under a new secret.
	Recovered *State   `msgpack:"Recovered,omitempty"`
	Publish   *Publish `msgpack:"Publish,omitempty"`
	Probed    *Probed  `msgpack:"Probed,omitempty"`
	Begin     *Plan    `msgpack:"Begin,omitempty"`
	Commit    *Commit  `msgpack:"Commit,omitempty"`
	Damaged   *Damaged `msgpack:"Damaged,omitempty"`
	// Entry is a note, a decision or a view.
	Entry    *knowledge.Entry `msgpack:"Entry,omitempty"`
	Merge    *Merge           `msgpack:"Merge,omitempty"`
	Withdraw *Withdraw        `msgpack:"Withdraw,omitempty"`
}

// Merge adds entries that were written earlier: those of a backup or a former log, or that Site withheld until now.
// One without entries marks a place in the log, for a member to catch up to.
type Merge struct {
	Entries []knowledge.Entry `msgpack:"Entries"`
	Site    string            `msgpack:"Site,omitempty"`
}

// Withdraw takes out the entries about what a site withholds. The site keeps them.
type Withdraw struct {
	IDs  []string `msgpack:"IDs"`
	Site string   `msgpack:"Site"`
}

// Admit gives a site its place, or hands that place to a new node.
type Admit struct {
	Site string `msgpack:"Site"`
	Node string `msgpack:"Node"`
	Key  string `msgpack:"Key,omitempty"`
}

// Approve gives a site's place to the holder of a key, on the word of an admin at the site At.
type Approve struct {
	Site string `msgpack:"Site"`
	Key  string `msgpack:"Key"`
	At   string `msgpack:"At"`
}

// Policy says whether a site wants new sites to be approved.
type Policy struct {
	Site         string `msgpack:"Site"`
	AsksApproval bool   `msgpack:"AsksApproval"`
}

// Remove retires a site and its tables.
type Remove struct {
	Site string `msgpack:"Site"`
}

// Publish announces a new version of a site.
type Publish struct {
	Site       string      `msgpack:"Site"`
	Manifest   blob.Digest `msgpack:"Manifest"`
	Signatures blob.Digest `msgpack:"Signatures"`
}

// Probed announces a site's probe results for a catalog.
type Probed struct {
	Site    string      `msgpack:"Site"`
	Probes  blob.Digest `msgpack:"Probes"`
	Catalog blob.Digest `msgpack:"Catalog"`
	Format  int         `msgpack:"Format,omitempty"`
}

// Commit makes the epoch that is being built the snapshot to serve.
type Commit struct {
	Epoch   uint64   `msgpack:"Epoch"`
	Reports []Report `msgpack:"Reports"`
}

// Damaged says that a member cannot read its part of a snapshot.
type Damaged struct {
	Epoch uint64 `msgpack:"Epoch"`
}

// MayComeFrom reports whether a member may hand the record to the leader: it must speak for no other site.
func (r Record) MayComeFrom(site string) bool {
	// Only the leader admits, and only a founder starts a log.
	return r.Admit == nil && r.Recovered == nil &&
		(r.Approve == nil || r.Approve.At == site) &&
		(r.Policy == nil || r.Policy.Site == site) &&
		(r.Publish == nil || r.Publish.Site == site) &&
		(r.Probed == nil || r.Probed.Site == site) &&
		(r.Entry == nil || r.Entry.Site == site) &&
		(r.Merge == nil || r.Merge.Site == site || r.Merge.Site == "" && len(r.Merge.Entries) == 0) &&
		(r.Withdraw == nil || r.Withdraw.Site == site)
}

// RefusalError is the reason why a record was not applied.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

// Apply returns the state after a record, and the reason if the record is refused.
func (s State) Apply(r Record) (*State, error) {
	var err error
	switch {
	case r.Admit != nil:
		err = s.admit(r.Admit)
	case r.Approve != nil:
		s.makePlace(r.Approve.Site)
		err = s.update(r.Approve.Site, func(site *Site) { site.Key, site.ApprovedAt = r.Approve.Key, r.Approve.At })
	case r.Policy != nil:
		err = s.update(r.Policy.Site, func(site *Site) { site.AsksApproval = r.Policy.AsksApproval })
	case r.Remove != nil:
		err = s.remove(r.Remove.Site)
	case r.Recovered != nil:
		if len(s.Sites) == 0 {
			written := s.Knowledge.Entries
			s = *r.Recovered
			s.Knowledge = s.Knowledge.Indexed().Merge(written, "")
		}
	case r.Publish != nil:
		err = s.update(r.Publish.Site, func(site *Site) { site.Manifest, site.Signatures = r.Publish.Manifest, r.Publish.Signatures })
	case r.Probed != nil:
		err = s.update(r.Probed.Site, func(site *Site) {
			site.Probes, site.Probed, site.Format = r.Probed.Probes, r.Probed.Catalog, r.Probed.Format
		})
	case r.Begin != nil:
		err = s.begin(r.Begin)
	case r.Commit != nil:
		err = s.commit(r.Commit)
	case r.Damaged != nil:
		s.Damaged = s.Damaged || s.Committed != nil && s.Committed.Plan.Epoch == r.Damaged.Epoch
	case r.Entry != nil:
		s.Knowledge, err = s.Knowledge.Add(*r.Entry)
	case r.Merge != nil:
		s.Knowledge = s.Knowledge.Merge(r.Merge.Entries, r.Merge.Site)
	case r.Withdraw != nil:
		s.Knowledge = s.Knowledge.Withdraw(r.Withdraw.IDs, r.Withdraw.Site)
	default:
		err = errors.New("a record is empty")
	}
	return &s, err
}

func (s *State) admit(admit *Admit) error {
	if slices.Contains(s.Removed, admit.Node) {
		return fmt.Errorf("site %s was removed", admit.Site)
	}
	s.makePlace(admit.Site)
	return s.update(admit.Site, func(site *Site) { site.Node, site.Key = admit.Node, admit.Key })
}

func (s *State) makePlace(name string) {
	if i, found := s.find(name); !found {
		s.Sites = slices.Insert(slices.Clone(s.Sites), i, Site{Name: name})
	}
}

func (s *State) remove(name string) error {
	i, found := s.find(name)
	if !found {
		return nil
	}
	if len(s.Sites) == 1 {
		return fmt.Errorf("site %s is the only member", name)
	}
	s.Removed = append(slices.Clip(s.Removed), s.Sites[i].Node)
	s.Sites = slices.Delete(slices.Clone(s.Sites), i, i+1)
	s.Knowledge = s.Knowledge.Released(name)
	return nil
}

func (s *State) update(name string, change func(*Site)) error {
	i, found := s.find(name)
	if !found {
		return fmt.Errorf("site %s is not a member", name)
	}
	s.Sites = slices.Clone(s.Sites)
	change(&s.Sites[i])
	return nil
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
