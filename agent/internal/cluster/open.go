package cluster

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"aurum/agent/internal/record"
	"aurum/federation"
	"aurum/federation/metalog"
	"aurum/profile/values"
)

// Open restores the last state that the agent applied. Nobody is contacted before Start.
func Open(options Options) (*Cluster, error) {
	last := identity{home: filepath.Join(options.Dir, HomeName(options.Config.Site, options.Key))}
	all, err := readIdentities(last.home)
	if err != nil {
		return nil, err
	}
	if len(all) > 0 {
		last = all[len(all)-1]
	}
	c, err := open(options, last)
	if errors.Is(err, metalog.ErrForgot) {
		options.Logger.Warn("this member's log is damaged, so it takes a new id and keeps what it can read", "cause", err)
		if last, err = renew(options, last); err == nil {
			c, err = open(options, last)
		}
	}
	if err == nil {
		_ = c.absorbEarlierLogs() // Carrier tries again, and reports it
	}
	return c, err
}

func open(options Options, id identity) (_ *Cluster, err error) {
	switch founds := options.Config.Federation == nil || options.Config.Federation.Bootstrap; {
	case id.Node == "" && id.number > 0:
		return nil, fmt.Errorf("%w: its file %s is damaged or gone", metalog.ErrForgot, identityFile)
	case founds && id.Federation == "" && !id.Returning:
		id, err = id.follow(identity{Node: randomID(), Federation: newFederationID(), Founder: true})
	case id.Node == "":
		id, err = id.follow(identity{Node: randomID()})
	}
	if err != nil {
		return nil, err
	}
	c := &Cluster{options: options, id: id.Node, opened: time.Now(), founder: id.Founder, formerRoll: id.FormerRoll}
	if id.Recovered != nil {
		c.formerRoll = rollOf(id.Recovered)
	}
	c.machine.Keep, c.place = options.Store.Keep, &place{cluster: c, identity: id}
	logOptions := options.logOptions(id)
	logOptions.Changed = c.changed
	if options.Config.Federation != nil {
		c.key = federation.Fingerprint(options.KeySeed)
		if c.node, err = federation.Listen(c.nodeOptions(id)); err != nil {
			return nil, err
		}
		logOptions.Transport = c.node.RaftTransport()
	}
	if c.log, err = metalog.Open(logOptions, &c.machine); err == nil && id.Stage != metalog.Started {
		err = c.place.update(func(id *identity) {
			if id.Stage = metalog.Started; len(c.State().Sites) > 0 && id.Recovered != nil {
				id.Recovered = &record.State{} // the log has it, and may yet withdraw entries of it
			}
		})
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (o Options) logOptions(id identity) metalog.Options {
	options := metalog.Options{Node: id.Node, Stage: id.Stage, Found: id.Founder, Timeout: o.Tick, DiskFault: o.DiskFault, Logger: o.Logger}
	if !o.Ephemeral {
		options.Dir = id.dir()
	}
	return options
}

func (c *Cluster) nodeOptions(id identity) federation.Options {
	settings := c.options.Config.Federation
	return federation.Options{
		Secret: settings.Secret, Listen: settings.Listen, Advertise: settings.Advertise, Join: settings.Join,
		Self:          federation.Identity{Federation: id.Federation, Site: c.Self(), Node: c.id},
		Compatibility: fmt.Sprintf("records %d, normalisation %d", record.Format, values.Version),
		Dir:           id.home,
		KeySeed:       c.options.KeySeed,
		Trust:         c.trust,
		Applied:       func(m federation.Member) { c.applicants.note(Applicant{m.Site, m.Key, m.Address}, true) },
		Adopt:         c.place.adopt,
		Introduce:     c.place.introduce,
		Met:           c.place.met,
		Refused:       c.options.Refused,
		Changed:       c.changed,
		Tick:          c.options.Tick, Network: c.options.Network, Tap: c.options.Tap, Logger: c.options.Logger,
	}
}

// renew replaces the identity of a member whose files have lost something. With others in its federation it takes a
// new id, which has no vote until it has caught up, and answers from its state meanwhile. Alone, it starts a new log.
func renew(options Options, old identity) (identity, error) {
	former, err := options.salvage(old)
	if err != nil {
		return old, err
	}
	state := former.state
	if err := options.Store.Keep(state.Knowledge.Entries, state.Knowledge); err != nil {
		return old, err
	}
	if options.Config.Federation == nil || slices.Equal(state.Names(), []string{options.Config.Site}) {
		return old.follow(successor(old, state))
	}
	next := identity{Node: randomID(), home: old.home, number: old.number}
	// With nothing left it is as if wiped.
	if len(state.Sites) > 0 {
		next.Federation, next.Returning, next.FormerRoll = old.Federation, true, rollOf(state)
	}
	return next, next.save()
}
