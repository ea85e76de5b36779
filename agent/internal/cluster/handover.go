package cluster

import (
	"context"
	"slices"

	"aurum/federation/metalog"
)

// handOverTicks is how long a leader that stops waits for each voter to take over.
const handOverTicks = 2

// HandOver passes the lead, if this member has it, to a live voter, which spares the others an election timeout.
func (c *Cluster) HandOver() { c.handOver(func(string) bool { return true }) }

// resign passes the lead to a voter that can store the log. A leader that cannot builds no snapshot and admits nobody.
func (c *Cluster) resign(ctx context.Context) {
	c.handOver(func(site string) bool {
		health, err := c.Member(site).Health(ctx)
		return err == nil && !health.CannotStore
	})
}

func (c *Cluster) handOver(fit func(site string) bool) {
	servers := c.log.Servers()
	for _, live := range c.liveMembers().members {
		if !c.log.Leading() {
			return
		}
		if live.Node == c.id || !slices.Contains(servers, metalog.Server{Node: live.Node, Voter: true}) || !fit(live.Site) {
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
