package drills

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"aurum/agent/wire"
)

func TestTheLeaderIsKilledInAnEpoch(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"score", "cap", "write", "commit"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			d := newDrill(t).form()
			check(t, os.WriteFile(filepath.Join(d.traps, step), nil, 0o600))
			d.change(d.sales)
			var killed int
			eventually(t, "the leader to reach the step", func() bool {
				killed = slices.IndexFunc(d.members, func(p *process) bool { return !p.running() })
				return killed >= 0
			})
			survivors := d.without(d.members[killed])
			d.awaitTruth(survivors, allTables)
			d.up(d.members[killed])
			d.converge(d.members)
		})
	}
}

func TestAMemberIsKilledDuringQueries(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	survivors := d.without(d.sales)
	asking, stop := context.WithCancel(t.Context())
	var begun, askers sync.WaitGroup
	finish := func() { stop(); askers.Wait() }
	defer finish()
	for _, p := range survivors {
		begun.Add(1)
		askers.Go(func() {
			err := p.honest(d.truth())
			for begun.Done(); err == nil && asking.Err() == nil; {
				err = p.honest(d.truth())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	begun.Wait()
	d.sales.kill()
	d.awaitLoss(survivors...)
	finish()
	d.awaitTruth(survivors, withoutValues...)
	d.up(d.sales)
	d.converge(d.members)
}

func TestASiteIsOfflineWhileOthersChange(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.support.kill()
	online := d.without(d.support)
	awaitStale := func() {
		t.Helper()
		d.await(online, func() error {
			return each(online, func(p *process) error { return errors.Join(p.staleOnly("support"), p.lacksValuesOf(d.support)) })
		})
	}
	awaitStale()
	d.awaitTruth(online, withoutValues...)

	d.change(d.finance)
	d.awaitTruth(online, allTables, byName)
	awaitStale()
	// Only support can tell that the new table refers to its tickets.
	d.await(online, func() error {
		r, err := d.sales.ask(allEdges)
		if err == nil && !slices.Equal(r.Missing, []string{"support"}) {
			return fmt.Errorf("the edges come with %+v", r.Answer)
		}
		return err
	})
	d.up(d.support)
	d.converge(d.members)
}

// A partition has two copies, so the graph outlives the second loss only if the first was repaired.
func TestPartitionsAreRepairedAfterALoss(t *testing.T) {
	t.Parallel()
	for name, further := range map[string][]string{"of three": nil, "of five": {"legal", "research"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDrill(t, further...).form()
			before := d.sales.ready(len(d.members)).Snapshot
			d.finance.kill()
			left := d.without(d.finance)
			d.await(left, func() error { return each(left, func(p *process) error { return p.rebuiltWithout(d.finance, before) }) })
			d.support.kill()
			left = d.without(d.finance, d.support)
			d.awaitTruth(left, withoutValues...)
			d.up(d.finance, d.support)
			d.converge(d.members)
		})
	}
}

func (p *process) rebuiltWithout(lost *process, before uint64) error {
	members, err := p.Members(p.t.Context())
	if err != nil {
		return err
	}
	misplaced := func(m wire.Member) bool { return (m.Partitions == 0) != (m.Site == lost.site()) }
	if members.Snapshot <= before || slices.ContainsFunc(members.Results, misplaced) {
		return fmt.Errorf("%s has %+v", p.site(), members)
	}
	return nil
}

// loseQuorum leaves only one member running.
func (d *drill) loseQuorum(survivor *process) {
	d.t.Helper()
	for _, p := range d.without(survivor) {
		p.kill()
	}
	d.awaitLoss(survivor)
}

func TestWithoutAQuorumReadsGoOnAndWritesAreRefused(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.loseQuorum(d.sales)
	alone := []*process{d.sales}
	d.awaitTruth(alone, allTables, byName)
	if _, err := d.sales.RemoveMember(t.Context(), "support"); err == nil || !strings.Contains(err.Error(), "quorum") {
		t.Fatalf("removing a member: %v", err)
	}
	d.sales.kill()
	d.up(d.sales)
	d.awaitTruth(alone, allTables, byName)
	d.up(d.finance, d.support)
	d.converge(d.members)
}

func TestRecoverBringsASurvivorBack(t *testing.T) {
	t.Parallel()
	d := newDrill(t).form()
	d.loseQuorum(d.sales)
	_, err := d.sales.Recover(t.Context())
	check(t, err)
	alone := []*process{d.sales}
	d.awaitTruth(alone, withoutValues...)
	d.change(d.sales)
	d.awaitTruth(alone, allTables)
	// Together, these two are a quorum of the voters that they remember.
	d.up(d.finance, d.support)
	d.converge(d.members)
}

func TestTighteningShareNeedsNoQuorum(t *testing.T) {
	t.Parallel()
	d := newDrill(t, "legal", "research").form()
	owner, asker := d.sales, d.support
	for _, p := range d.without(owner, asker) {
		p.kill()
	}
	found := func() bool {
		result, err := asker.Query(t.Context(), wire.Query{SRQL: string(byValue)})
		check(t, err)
		return slices.ContainsFunc(result.Columns, func(column wire.ScoredColumn) bool { return column.Site == owner.site() })
	}
	owner.kill()
	d.up(owner)
	eventually(t, "a restart alone to leave the values searchable", found)

	owner.kill()
	owner.source()["share"] = "schema"
	owner.start()
	withheld := func() error {
		if found() {
			return errors.New("the owner still answers searches")
		}
		return nil
	}
	d.await(nil, func() error {
		check(t, withheld())
		return errors.Join(owner.sees(2), asker.sees(2))
	})
	d.throughout(settlingTicks, withheld)
}
