package drills

import (
	"testing"
	"time"
)

// partitionTime is well past the half minute after which gossip forgets a dead member.
const partitionTime = 65 * time.Second

const dropAllButLoopback = `add table inet cut
add chain inet cut in { type filter hook input priority 0; policy drop; }
add rule inet cut in iifname lo accept
add chain inet cut out { type filter hook postrouting priority 0; policy drop; }
add rule inet cut out oifname lo accept`

func TestALongPartitionHealsUnaided(t *testing.T) {
	hub := newNamespace(t)
	hub.run("ip", "link", "add", "hub", "up", "type", "bridge")
	d := newDrill(t)
	hosts := map[*process]namespace{}
	for i, p := range d.members {
		hosts[p] = hub.attach(p, i+1)
		p.env = nil // the real aurumd, in real time
	}
	d.sales.joins(d.finance)
	d.support.joins(d.finance)
	cutOff := d.form().leader()
	majority := d.without(cutOff)
	hosts[cutOff].run("nft", dropAllButLoopback)
	healAt := time.Now().Add(partitionTime)
	check(t, d.honest(d.members))
	t.Parallel() // only now, so that the minute passes while other drills run

	d.awaitLoss(cutOff)
	d.awaitLoss(majority...)
	d.awaitTruth(majority, withoutValues...)
	d.change(majority[0])
	d.awaitTruth(majority, allTables)
	for ; time.Now().Before(healAt); <-time.After(time.Second) {
		check(t, d.honest(d.members))
	}
	check(t, cutOff.sees(1))
	hosts[cutOff].run("nft", "delete table inet cut")
	d.converge(d.members)
}
