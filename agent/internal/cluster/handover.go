package cluster

import (
	"context"
	"slices"

	"aurum/federation/metalog"
)

// handOverTicks is how long a leader that stops waits for each voter to take over.
const handOverTicks = 2

// HandOver passes the lead, if this member has it, to a live voter, which spares the others an election timeout.
func (c *Cluster) HandOver() {
	servers := c.log.Servers()
	for _, live := range c.liveMembers().members {
		if !c.log.Leading() {
			return
		}
		if live.Node == c.id || !slices.Contains(servers, metalog.Server{Node: live.Node, Voter: true}) {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), handOverTicks*c.options.Tick)
		err := c.log.HandOver(ctx, live.Node)
		cancel()
		if err == nil {
			c.options.Logger.Info("handed over the lead", "to", c.Leader())
			return
		}
		c.options.Logger.Warn("cannot hand over the lead", "to", live.Site, "cause", err)
	}
}
