package drills

import (
	"errors"
	"os"
	"slices"
	"testing"

	"aurum/agent/wire"
)

func TestSitesStartInAnyOrder(t *testing.T) {
	t.Parallel()
	d := newDrill(t)
	d.support.joins(d.sales)
	for _, early := range []*process{d.support, d.sales} {
		d.up(early)
		d.throughout(settlingTicks/4, func() error {
			if must(early.Status(t.Context(), 1)).Ready {
				return errors.New(early.site() + " is ready before there is a federation")
			}
			return nil
		})
	}
	d.up(d.finance)
	d.converge(nil)
}

func TestLoneAgentsGainAFederationBlock(t *testing.T) {
	t.Parallel()
	d := newDrill(t)
	for _, p := range []*process{d.finance, d.sales} {
		block := p.federation()
		delete(p.settings, "federation")
		p.start().ready(1)
		p.kill()
		p.settings["federation"] = block
	}
	d.form()
}

func TestEveryAddressChanges(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	for _, p := range d.members {
		p.kill()
		p.federation()["listen"] = freeAddress()
	}
	d.sales.joins(d.finance)
	d.support.joins(d.finance)
	d.up(d.members...)
	d.change(d.support)
	d.converge(d.members)
}

func TestAWipedMemberReturnsOnceApproved(t *testing.T) {
	t.Parallel()
	for name, index := range map[string]int{"bootstrap": 0, "joiner": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDrill(t).form()
			wiped := d.members[index]
			wiped.kill()
			check(t, os.RemoveAll(wiped.path("data")))
			d.up(wiped)
			d.await(d.without(wiped), func() error {
				_, err := d.support.ApproveMember(t.Context(), wire.Approval{Site: wiped.site()})
				return err
			})
			d.converge(d.without(wiped))
			d.change(wiped)
			d.converge(d.members)
		})
	}
}

func TestARemovedSiteLosesItsTables(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.support.kill()
	d.members = d.without(d.support)
	d.truths = append(d.truths, loneTruth(t, secret, departments(t)[:2]...))
	d.awaitLoss(d.members...)
	follower := d.without(d.leader())[0]
	if _, err := follower.RemoveMember(t.Context(), "nowhere"); err == nil {
		t.Fatal("an unknown site was removed")
	}
	_, err := follower.RemoveMember(t.Context(), "support")
	check(t, err)
	d.converge(d.members)
}

func TestTheSecretChanges(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.truths = append(d.truths, loneTruth(t, otherSecret, departments(t)...))
	for _, p := range slices.Backward(d.members) {
		p.kill()
		p.federation()["secret"] = otherSecret
		d.up(p)
		d.throughout(settlingTicks/2, func() error { return d.honest(d.members) })
	}
	d.converge(d.members)
	d.change(d.sales)
	d.converge(d.members)
}

func TestASiteWithoutTheNewSecretIsMissingUntilRemoved(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	for _, p := range d.members {
		p.kill()
		p.federation()["secret"] = otherSecret
	}
	d.members = d.without(d.support)
	d.up(d.members...)
	d.await(d.members, func() error { return each(d.members, func(p *process) error { return p.lacksValuesOf(d.support) }) })
	d.truths = []truth{loneTruth(t, otherSecret, departments(t)[:2]...)}
	_, err := d.sales.RemoveMember(t.Context(), "support")
	check(t, err)
	d.converge(d.members)
}
