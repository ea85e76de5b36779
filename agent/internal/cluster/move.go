package cluster

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aurum/agent/internal/record"
	"aurum/federation/metalog"
)

func (c *Cluster) adopt(federation string) error {
	c.identityMu.Lock()
	defer c.identityMu.Unlock()
	adopted := *c.identity
	adopted.Federation = federation
	if err := adopted.save(); err != nil {
		return err
	}
	*c.identity = adopted
	c.options.Logger.Info("entering a federation", "federation", federation)
	return nil
}

func (c *Cluster) currentIdentity() identity {
	c.identityMu.Lock()
	defer c.identityMu.Unlock()
	return *c.identity
}

// unfollowed reports whether this agent founded a log that no other member ever entered.
func (c *Cluster) unfollowed() bool {
	own, state := c.currentIdentity(), c.State()
	followed := slices.ContainsFunc(state.Sites, func(site record.Site) bool { return site.Node != "" && site.Node != c.id })
	return own.Founder && own.Recovered == nil && !followed && len(state.Removed) == 0 && len(c.log.Servers()) <= 1 && len(c.Heard()) <= 1
}

// invited decides whether to leave for another federation that lists this site. A founder that was wiped does, and
// so does a member whose federation was recovered without it. Any other two federations stay apart.
func (c *Cluster) invited(federation, _ string) {
	own := c.currentIdentity().Federation
	if c.unfollowed() || parseFederationID(federation).supersedes(parseFederationID(own)) {
		c.move("this site has a place in another federation, and moves to it", identity{Node: randomID(), Federation: federation})
	}
}

// Recover starts a new log from the last state applied here, with this member as its only voter.
func (c *Cluster) Recover() error {
	state := *c.State()
	if leader := c.Leader(); leader != "" {
		return fmt.Errorf("there is nothing to recover from: %s leads the log", leader)
	}
	if site, _ := state.Site(c.Self()); site.Node != c.id {
		return errors.New("this agent holds no copy of the federation's log: run recover on another member")
	}
	state.Building = nil
	return c.tryMove("recovering the federation", identity{
		Node: c.id, Federation: parseFederationID(c.currentIdentity().Federation).successor(), Founder: true, Recovered: &state,
	})
}

func (c *Cluster) move(reason string, next identity) {
	if err := c.tryMove(reason, next); err != nil {
		c.options.Logger.Error("cannot move to another log", "cause", err)
	}
}

func (c *Cluster) tryMove(reason string, next identity) error {
	c.identityMu.Lock()
	defer c.identityMu.Unlock()
	if c.moved {
		return nil
	}
	if _, err := c.identity.move(next); err != nil {
		return err
	}
	c.moved = true
	c.options.Logger.Warn(reason, "federation", next.Federation)
	c.options.Moved()
	return nil
}

// firstRecord is what a founder's empty log starts with.
func (c *Cluster) firstRecord() record.Record {
	if recovered := c.currentIdentity().Recovered; recovered != nil {
		return record.Record{Recovered: recovered}
	}
	if sites := c.formerSites(); len(sites) > 1 && c.node != nil {
		return record.Record{Recovered: &record.State{Sites: sites}}
	}
	return record.Record{Admit: &record.Admit{Site: c.Self(), Node: c.id}}
}

// formerSites keeps a place for each site of the last log that this site was in. So after a change of secret,
// answers name the sites that have not returned yet.
func (c *Cluster) formerSites() (sites []record.Site) {
	homes, _ := os.ReadDir(c.options.Dir) // a log that cannot be read names no sites
	var newest time.Time
	for _, home := range homes {
		former, err := lastIdentity(filepath.Join(c.options.Dir, home.Name()))
		if err != nil || former.Node == c.id {
			continue
		}
		var machine record.Machine
		applied, err := metalog.ReadState(former.dir(), &machine)
		if own, _ := machine.State().Site(c.Self()); err != nil || own.Node != former.Node || applied.Before(newest) {
			continue
		}
		newest, sites = applied, nil
		for _, site := range machine.State().Sites {
			place := record.Site{Name: site.Name}
			if site.Name == c.Self() {
				place.Node = c.id
			}
			sites = append(sites, place)
		}
	}
	return sites
}
