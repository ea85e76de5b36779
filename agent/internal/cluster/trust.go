package cluster

import (
	"slices"
	"time"

	"aurum/agent/internal/record"
	"aurum/config"
	"aurum/federation"
)

// partingTicks is how long a leader whose site was removed is still followed, so that it can pass its vote on.
const partingTicks = 10

// roll is the state that says who the members are. Until this member has received any of its log, that is the last log's.
func (c *Cluster) roll() *record.State {
	if state := c.State(); len(state.Sites) > 0 || c.formerRoll == nil {
		return state
	}
	return c.formerRoll
}

func rollOf(state *record.State) *record.State {
	return &record.State{Sites: state.Sites, Removed: state.Removed}
}

func (c *Cluster) asksApproval() bool {
	return c.node != nil && c.options.Config.Federation.Admit == config.AdmitApproved
}

// invites reports whether the secret is enough to take a name. It never is for a name that has a key.
func (c *Cluster) invites(roll *record.State, name string) bool {
	if len(roll.Sites) == 0 && !c.founder {
		return true // it knows nobody yet, and has nothing but the secret to go by
	}
	site, _ := roll.Site(name)
	return site.Key == "" && !roll.NeedsApproval() && !c.asksApproval()
}

// trust judges another agent. It is asked for every connection and packet.
func (c *Cluster) trust(who federation.Identity, vouched bool) federation.Trust {
	switch roll := c.roll(); {
	case who.Site == "":
		return c.trustKey(roll, who.Key)
	case slices.Contains(roll.Removed, who.Node):
		if vouched && c.parting(who.Node) {
			return federation.Invited
		}
		return federation.Removed
	case roll.Identifies(who.Site, who.Node, who.Key):
		return federation.Admitted
	case who.Key == c.key && who.Node == c.id, c.invites(roll, who.Site), c.options.Approvals.site(who.Key) == who.Site:
		return federation.Invited
	case vouched && !c.knowsLeader(roll):
		// This member may be behind, and the site that it has to learn that from may be one that came meanwhile.
		return federation.Invited
	}
	return federation.Stranger
}

func (c *Cluster) trustKey(roll *record.State, key string) federation.Trust {
	if slices.ContainsFunc(roll.Sites, func(site record.Site) bool { return site.Key == key }) {
		return federation.Admitted
	}
	// A log that lacks this site's key may lack the others' too, so the site says its name to find them.
	own, _ := roll.Site(c.Self())
	if own.Key == "" && len(roll.Sites) > 0 || c.invites(roll, "") || c.options.Approvals.site(key) != "" {
		return federation.Invited
	}
	return federation.Stranger
}

func (c *Cluster) knowsLeader(roll *record.State) bool {
	leader := c.log.Leader()
	return slices.ContainsFunc(c.Heard(), func(m federation.Member) bool {
		return m.Node == leader && (leader == c.id || roll.Identifies(m.Site, m.Node, m.Key))
	})
}

func (c *Cluster) parting(node string) bool {
	if c.log.Leader() != node {
		return false
	}
	since, _ := c.partingSince.LoadOrStore(node, time.Now())
	return time.Since(since.(time.Time)) < partingTicks*c.options.Tick
}

// isMember reports whether an agent may ask, and be asked, what only members may.
func (c *Cluster) isMember(who federation.Identity) bool {
	return who.Node == c.id && who.Key == c.key || c.State().Identifies(who.Site, who.Node, who.Key)
}
