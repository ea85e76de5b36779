package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"aurum/agent/internal/record"
	"aurum/federation/metalog"
	"aurum/query/knowledge"
)

// formerLog is what can be read of a log that the agent has left.
type formerLog struct {
	site    string // empty if the log never admitted the agent
	state   *record.State
	applied time.Time
}

func (o Options) salvage(id identity) (formerLog, error) {
	var machine record.Machine
	applied, err := metalog.Salvage(o.logOptions(id), &machine)
	former := formerLog{state: machine.State(), applied: applied}
	if len(former.state.Sites) == 0 && id.Recovered != nil {
		former.state, _ = former.state.Apply(record.Record{Recovered: id.Recovered})
	}
	if at := slices.IndexFunc(former.state.Sites, func(site record.Site) bool { return site.Node == id.Node }); at >= 0 {
		former.site = former.state.Sites[at].Name
	}
	return former, err
}

// absorbEarlierLogs stores the entries of the earlier logs under this site name and secret, and then deletes those logs,
// which would otherwise keep what is later withdrawn.
func (c *Cluster) absorbEarlierLogs() error {
	own := c.place.current()
	all, err := readIdentities(own.home)
	for _, id := range all {
		if id.number >= own.number || c.options.Ephemeral {
			continue
		}
		former, err := c.options.salvage(id)
		if err == nil {
			err = c.options.Store.Keep(former.state.Knowledge.Entries, c.State().Knowledge)
		}
		if err == nil {
			err = os.RemoveAll(id.dir())
		}
		if err != nil {
			return err
		}
	}
	return err
}

// otherHomes reads the logs that the agent had under other site names or secrets, oldest first. They stay as they are,
// since the change may have been a mistake.
func (c *Cluster) otherHomes() (logs []formerLog) {
	own := c.place.current().home
	homes, failure := os.ReadDir(c.options.Dir)
	stores, err := c.options.Store.Others()
	failure = errors.Join(failure, err)
	for _, home := range homes {
		path := filepath.Join(c.options.Dir, home.Name())
		if path == own {
			continue
		}
		all, err := readIdentities(path)
		failure = errors.Join(failure, err)
		for _, id := range all {
			former, err := c.options.salvage(id)
			failure = errors.Join(failure, err)
			if stored := stores[home.Name()]; stored != nil {
				former.site, former.state.Knowledge = stored.Site, former.state.Knowledge.Merge(stored.Entries, stored.Site)
			}
			if former.site != "" {
				logs = append(logs, former)
			}
		}
		if len(all) > 0 {
			delete(stores, home.Name())
		}
	}
	for _, stored := range stores {
		logs = append(logs, formerLog{site: stored.Site, state: &record.State{Knowledge: knowledge.Base{Entries: stored.Entries}}})
	}
	if failure != nil {
		c.options.Logger.Warn("cannot read a former log", "cause", failure)
	}
	slices.SortStableFunc(logs, func(a, b formerLog) int { return a.applied.Compare(b.applied) })
	return logs
}

// Carrier returns the reconciler that brings the entries of the agent's former logs into its store.
func (c *Cluster) Carrier() func(context.Context) error {
	done := c.options.Ephemeral
	return func(context.Context) error {
		if done || !c.Admitted() {
			return nil
		}
		err := c.absorbEarlierLogs()
		for _, former := range c.otherHomes() {
			state := c.State()
			err = errors.Join(err, c.options.Store.Keep(state.Knowledge.Lacking(former.entriesFor(c.Self(), state)), state.Knowledge))
		}
		done = err == nil
		c.changed()
		return err
	}
}

// entriesFor returns what may go on to the present log. A federation that has no other site in common with the former
// one is a stranger to it, and gets only what was written at this site.
func (f formerLog) entriesFor(self string, present *record.State) []knowledge.Entry {
	entries := f.state.Knowledge.Entries
	inCommon := func(site record.Site) bool {
		_, found := present.Site(site.Name)
		return found && site.Name != f.site
	}
	if len(f.state.Sites) != 1 && !slices.ContainsFunc(f.state.Sites, inCommon) {
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry knowledge.Entry) bool { return entry.Site != f.site })
	}
	// The share policy judges only the places of this site, so under a former name they would all leave.
	if f.site != self {
		knowledge.RenameSite(entries, f.site, self)
	}
	return entries
}

// formerSites keeps a place for each site of the last log that this site was in. So after a change of secret,
// answers name the sites that have not returned yet, and each returns by its key.
func (c *Cluster) formerSites() (sites []record.Site) {
	for _, former := range c.otherHomes() {
		if former.site == c.Self() && len(former.state.Sites) > 0 {
			sites = nil
			for _, site := range former.state.Sites {
				sites = append(sites, record.Site{Name: site.Name, Key: site.Key})
			}
		}
	}
	return sites
}
