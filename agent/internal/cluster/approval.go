package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/federation"
)

const (
	// MaxApplicants bounds the list of sites that wait. The one that was heard of longest ago makes room.
	MaxApplicants = 256
	// applicantTicks is how long a site stays listed after its last greeting.
	applicantTicks = 15

	methodApplicants = "applicants"
)

// Applicant is an agent that holds the secret, and waits for its key to be approved.
type Applicant struct{ Site, Key, Address string }

// applicants lists those that greeted this member, or another.
type applicants struct {
	mu sync.Mutex
	// heard has the time of each one's last greeting, and untold those that the other members have yet to hear of.
	heard  map[Applicant]time.Time
	untold map[Applicant]bool
}

func (a *applicants) note(applicant Applicant, firstHand bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.heard == nil {
		a.heard, a.untold = map[Applicant]time.Time{}, map[Applicant]bool{}
	}
	if a.heard[applicant] = time.Now(); firstHand {
		a.untold[applicant] = true
	}
	if len(a.heard) > MaxApplicants {
		oldest := slices.MinFunc(slices.Collect(maps.Keys(a.heard)), func(x, y Applicant) int { return a.heard[x].Compare(a.heard[y]) })
		delete(a.heard, oldest)
		delete(a.untold, oldest)
	}
}

func (a *applicants) takeUntold() []Applicant {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer clear(a.untold)
	return slices.Collect(maps.Keys(a.untold))
}

func (a *applicants) since(start time.Time) (recent []Applicant) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for applicant, heard := range a.heard {
		if heard.After(start) {
			recent = append(recent, applicant)
		}
	}
	return recent
}

// Applicants lists the sites that wait for approval, by name, each key once.
func (c *Cluster) Applicants() []Applicant {
	waiting := slices.DeleteFunc(c.applicants.since(time.Now().Add(-applicantTicks*c.options.Tick)), func(a Applicant) bool {
		return c.trust(federation.Identity{Site: a.Site, Node: "unknown", Key: a.Key}, false) >= federation.Invited
	})
	slices.SortFunc(waiting, func(a, b Applicant) int {
		return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Address, b.Address))
	})
	return slices.CompactFunc(waiting, func(a, b Applicant) bool { return a.Site == b.Site && a.Key == b.Key })
}

func (s *peerServer) applicants(_ context.Context, _ string, heard []Applicant) (struct{}, error) {
	for _, applicant := range heard[:min(len(heard), MaxApplicants)] {
		s.cluster.applicants.note(applicant, false)
	}
	return struct{}{}, nil
}

// Approvals holds the keys that were approved while there was no leader, until the log has them. It outlasts a move to
// another log, but not the agent.
type Approvals struct{ sites sync.Map } // key → site

func (a *Approvals) site(key string) string {
	site, _ := a.sites.Load(key)
	name, _ := site.(string)
	return name
}

// Approve lets an applicant in, and reports whether the log has that. Without a leader this member trusts the key at once:
// the applicant may be a voter that was wiped, or the very leader, which came while this member was away.
func (c *Cluster) Approve(ctx context.Context, applicant Applicant) (entered bool, err error) {
	approval := &record.Approve{Site: applicant.Site, Key: applicant.Key, At: c.Self()}
	if err := c.checkApproval(approval); err != nil {
		return false, err
	}
	if c.Leader() != "" {
		return true, c.Propose(ctx, record.Record{Approve: approval})
	}
	c.options.Approvals.sites.Store(applicant.Key, applicant.Site)
	c.changed()
	return false, nil
}

// checkApproval keeps a site's place from going to another key while the site is there.
func (c *Cluster) checkApproval(approval *record.Approve) error {
	if slices.ContainsFunc(c.liveMembers().members, func(m federation.Member) bool { return m.Site == approval.Site && m.Key != approval.Key }) {
		return record.RefusalError(fmt.Sprintf("site %s is online with another key: stop that agent first, or give the new one another site name", approval.Site))
	}
	return nil
}

// Doorkeeper does a member's part in admission: it tells the others who waits, and the log what this site asks for and has approved.
func (c *Cluster) Doorkeeper(ctx context.Context) (err error) {
	if c.node == nil {
		return nil
	}
	c.node.Reconsider() // trust also changes with time
	if untold := c.applicants.takeUntold(); len(untold) > 0 {
		var calls sync.WaitGroup
		for _, site := range c.Alive() {
			// One that misses it hears of the next greeting.
			calls.Go(func() { _, _ = call[struct{}](ctx, c.remote(site), healthTicks, methodApplicants, untold) })
		}
		calls.Wait()
	}
	if !c.Admitted() || c.Leader() == "" {
		return nil
	}
	for key, name := range c.options.Approvals.sites.Range {
		approval := &record.Approve{Site: name.(string), Key: key.(string), At: c.Self()}
		if err = c.CatchUp(ctx); err != nil {
			return err
		}
		if site, _ := c.State().Site(approval.Site); site.Key != approval.Key && c.checkApproval(approval) == nil {
			err = c.Propose(ctx, record.Record{Approve: approval})
		}
		if err != nil && (errors.Is(err, member.ErrUnavailable) || ctx.Err() != nil) {
			return err
		}
		c.options.Approvals.sites.Delete(key)
	}
	if own, _ := c.State().Site(c.Self()); own.AsksApproval != c.asksApproval() {
		return c.Propose(ctx, record.Record{Policy: &record.Policy{Site: c.Self(), AsksApproval: c.asksApproval()}})
	}
	return err
}
