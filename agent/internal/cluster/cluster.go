// Package cluster is an agent's place among the members: its log, and its calls to and from the others.
// A lone agent has the same cluster, without the port.
package cluster

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/member"
	"aurum/agent/internal/outbox"
	"aurum/agent/internal/record"
	"aurum/config"
	"aurum/federation"
	"aurum/federation/metalog"
	"aurum/profile/values"
)

// Options is what a cluster is made from.
type Options struct {
	Config *config.Config
	// Dir holds every log that the agent has been in.
	Dir string
	// Ephemeral keeps the log in memory.
	Ephemeral bool
	// Store keeps the entries that a log loses or leaves behind.
	Store     *outbox.Store
	DiskFault func() error
	Key       values.Key
	// KeySeed gives the site's own key. A lone agent has none.
	KeySeed   string
	Approvals *Approvals
	Tick      time.Duration
	Network   federation.Network
	Tap       func([]byte)
	Logger    *slog.Logger

	// Changed says that the state, the leader or the live members may have changed.
	Changed func()
	// Moved says that the agent has moved to another log, so this cluster must be closed and opened again.
	Moved func()
	// Refused says that the agent must stop.
	Refused func(error)
}

// Cluster implements member.Cluster.
type Cluster struct {
	options Options
	node    *federation.Node // nil for a lone agent
	self    member.Member
	machine record.Machine
	log     *metalog.Log
	id      string
	place   *place
	opened  time.Time

	key          string // its fingerprint
	founder      bool
	formerRoll   *record.State
	partingSince sync.Map // node → time
	applicants   applicants

	changes atomic.Uint64
	live    atomic.Pointer[liveSet]
}

// liveSet is the live members, as of a count of changes.
type liveSet struct {
	changes uint64
	sites   []string
	members []federation.Member
}

// Start offers self to the other members, and looks for them.
func (c *Cluster) Start(self member.Member) {
	c.self = self
	if c.node == nil {
		return
	}
	if !c.options.Config.Federation.Bootstrap && c.place.unfollowed() &&
		c.place.move("this site now joins a federation instead of founding one", identity{Node: randomID()}) == nil {
		return
	}
	(&peerServer{cluster: c, self: self}).register()
	c.node.Start()
}

func (c *Cluster) changed() {
	c.changes.Add(1)
	if c.node != nil {
		c.node.Reconsider()
	}
	c.options.Changed()
}

// Node is this agent's id in the log.
func (c *Cluster) Node() string { return c.id }

// SiteKey is the fingerprint of this site's own key, or empty for a lone agent.
func (c *Cluster) SiteKey() string { return c.key }

// Self is this site's name.
func (c *Cluster) Self() string { return c.options.Config.Site }

// State implements member.Cluster.
func (c *Cluster) State() *record.State { return c.machine.State() }

// Log is this member's replica.
func (c *Cluster) Log() *metalog.Log { return c.log }

// Heard lists the agents that are trusted and alive, whether or not the log has admitted them.
func (c *Cluster) Heard() []federation.Member {
	self := federation.Member{Identity: federation.Identity{Site: c.Self(), Node: c.id, Key: c.key}}
	if c.node == nil {
		return []federation.Member{self}
	}
	heard := c.node.Members()
	if !slices.ContainsFunc(heard, func(m federation.Member) bool { return m.Site == self.Site }) {
		return append(slices.Clip(heard), self)
	}
	return heard
}

func (c *Cluster) heardSites() (sites []string) {
	for _, heard := range c.Heard() {
		sites = append(sites, heard.Site)
	}
	return sites
}

// Admitted reports whether the log knows this agent as the one that speaks for its site.
func (c *Cluster) Admitted() bool {
	own, _ := c.State().Site(c.Self())
	return own.Node == c.id
}

// Removed reports whether this agent has applied its own removal, or was told of it.
func (c *Cluster) Removed() bool {
	return slices.Contains(c.State().Removed, c.id) || c.node != nil && c.node.Removed()
}

func (c *Cluster) liveMembers() *liveSet {
	changes := c.changes.Load()
	if r := c.live.Load(); r != nil && r.changes == changes {
		return r
	}
	r, state := &liveSet{changes: changes}, c.State()
	for _, heard := range c.Heard() {
		if site, _ := state.Site(heard.Site); site.Node == heard.Node && c.isMember(heard.Identity) || heard.Site == c.Self() {
			r.sites, r.members = append(r.sites, heard.Site), append(r.members, heard)
		}
	}
	c.live.Store(r)
	return r
}

// Alive implements member.Cluster.
func (c *Cluster) Alive() []string { return slices.Clone(c.liveMembers().sites) }

// Member implements member.Cluster.
func (c *Cluster) Member(site string) member.Member {
	if site == c.Self() {
		return c.self
	}
	return c.remote(site)
}

// Leader names the site that leads the log, or is empty.
func (c *Cluster) Leader() string {
	leader := c.log.Leader()
	for _, heard := range c.Heard() {
		if heard.Node == leader {
			return heard.Site
		}
	}
	return ""
}

// Trouble says why this agent has not reached the other members, or is nil.
func (c *Cluster) Trouble() error {
	if c.node == nil {
		return nil
	}
	return c.node.Trouble()
}

// OtherVersions names the sites that run an older release and a newer one, with which this agent exchanges nothing.
func (c *Cluster) OtherVersions() (older, newer []string) {
	if c.node == nil {
		return nil, nil
	}
	return c.node.OtherVersions()
}

// Announce gossips which version of its site this agent holds.
func (c *Cluster) Announce(manifest blob.Digest) {
	if c.node != nil {
		c.node.Announce(manifest[:])
	}
}

// Announced lists the versions that the other live members say they hold.
func (c *Cluster) Announced() []record.Site {
	var sites []record.Site
	for _, live := range c.liveMembers().members {
		if live.Site != c.Self() && len(live.Announcement) == len(blob.Digest{}) {
			sites = append(sites, record.Site{Name: live.Site, Manifest: blob.Digest(live.Announcement)})
		}
	}
	return sites
}

// Close leaves the federation's port, and closes the log.
func (c *Cluster) Close() (err error) {
	if c.node != nil {
		err = c.node.Close()
	}
	if c.log != nil {
		err = errors.Join(err, c.log.Close())
	}
	return err
}
