//go:build unix

package drills

import (
	"syscall"
	"testing"
)

// A stopped process keeps its sockets open, so the others meet silence, and no refusal.
func TestASlowPeerDelaysNoAnswerForLong(t *testing.T) {
	t.Parallel()
	for _, role := range []string{"leader", "follower"} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			d := newDrill(t).form()
			slow := d.leader()
			if role == "follower" {
				slow = d.without(slow)[0]
			}
			others := d.without(slow)
			check(t, slow.command.Process.Signal(syscall.SIGSTOP))
			d.await(others, func() error { return others[0].lacksValuesOf(slow) })
			d.awaitTruth(others, withoutValues...)
			d.change(others[0])
			d.awaitTruth(others, allTables)
			check(t, slow.command.Process.Signal(syscall.SIGCONT))
			d.converge(d.members)
		})
	}
}
