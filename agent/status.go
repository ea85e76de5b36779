package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"aurum/agent/internal/cluster"
	"aurum/agent/internal/epoch"
	"aurum/agent/internal/member"
	"aurum/agent/wire"
)

// checkup is one member's answer to a call for its health.
type checkup struct {
	site string
	member.Health
	err error
}

func (t *replica) checkUp(ctx context.Context, sites []string) []checkup {
	checkups := make([]checkup, len(sites))
	var calls sync.WaitGroup
	for i, site := range sites {
		calls.Go(func() {
			checkups[i].site = site
			checkups[i].Health, checkups[i].err = t.cluster.Member(site).Health(ctx)
		})
	}
	calls.Wait()
	return checkups
}

func (t *replica) answer() wire.Answer {
	answer := wire.Answer{Complete: true, Missing: []string{}, Warnings: append(t.agent.schedule.complaints(), t.risks()...)}
	if served := t.snapshots.Current(); served != nil {
		answer.Snapshot = served.Plan.Epoch
	}
	return answer
}

func (b backend) Status(ctx context.Context, members int) wire.Status {
	t := b.replica.Load()
	alive := t.cluster.Alive()
	checkups := t.checkUp(ctx, alive)
	status := wire.Status{
		Site:    b.config.Site,
		Version: Version,
		Leader:  t.cluster.Leader(),
		Members: len(alive),
		Waiting: t.waitingFor(checkups, members),
		Answer:  t.answer(),
		Failure: cmp.Or(b.reconcilers.Failure(), t.reconcilers.Failure()),
	}
	status.Warnings = append(status.Warnings, b.site.UnmatchedRules()...)
	removed := slices.Contains(t.cluster.State().Removed, t.cluster.Node())
	for _, c := range checkups {
		removed = removed || errors.Is(c.err, cluster.ErrRemoved)
		if c.Failure != "" && c.site != status.Site {
			status.Warnings = append(status.Warnings, c.site+" cannot "+c.Failure)
		}
	}
	if removed {
		status.Failure, status.Waiting = cluster.ErrRemoved.Error(), "this site to be a member"
	}
	if progress := b.site.Store.Progress(); progress.Running {
		status.Progress = &wire.Progress{TablesDone: progress.TablesDone, TablesTotal: progress.TablesTotal, Rows: progress.Rows}
	}
	if served := t.snapshots.Current(); served != nil {
		cat := served.Engine().Catalog()
		status.Problems = len(apiSnapshot{served, b.Agent, served.Engine()}.Problems()) // without the knowledge base, which is costly to lay over
		status.Tables, status.Columns = len(cat.Tables), int(cat.ColumnCount())
	}
	status.Ready = status.Waiting == ""
	return status
}

// waitingFor says what keeps every live member from serving a snapshot of all their sources, or is empty.
func (t *replica) waitingFor(checkups []checkup, members int) string {
	applied := t.cluster.Log().Applied()
	state, alive := t.cluster.State(), t.cluster.Alive()
	who := func(lags func(checkup) bool) string {
		var sites []string
		for _, c := range checkups {
			if lags(c) {
				sites = append(sites, c.site)
			}
		}
		return strings.Join(sites, ", ")
	}
	plan, unprobed := epoch.Next(state, alive)
	if len(checkups) < members {
		return fmt.Sprintf("%d more of %d members", members-len(checkups), members)
	}
	if t.cluster.Leader() == "" {
		return "a leader"
	}
	if len(t.cluster.Newcomers()) > 0 || len(alive) != len(checkups) || !t.cluster.VotersSettled() {
		return "members to be admitted and promoted"
	}
	if sites := who(func(c checkup) bool { return c.err != nil }); sites != "" {
		return sites + " to answer"
	}
	if sites := who(func(c checkup) bool { return !c.Published }); sites != "" {
		return "the sources of " + sites + " to be read"
	}
	if len(unprobed) > 0 {
		return "the keys of " + strings.Join(unprobed, ", ") + " to be probed"
	}
	if plan != nil || state.Committed == nil || who(func(c checkup) bool { return c.Applied > applied || c.Serving != state.Committed.Plan.Epoch }) != "" {
		return "the graph to be built"
	}
	return ""
}

// risks says what an operator should mend.
func (t *replica) risks() []string {
	if t.agent.config.Federation == nil {
		return nil
	}
	var risks []string
	if trouble := t.cluster.Trouble(); trouble != nil {
		risks = append(risks, trouble.Error())
	}
	sites, alive := t.cluster.State().Sites, t.cluster.Alive()
	for _, site := range sites {
		if !slices.Contains(alive, site.Name) {
			risks = append(risks, site.Name+" is offline: its tables are stale, and its values cannot be searched")
		}
	}
	if len(sites) > 1 && t.cluster.Leader() == "" {
		risks = append(risks, "there is no quorum: queries read the last snapshot, and writes are refused; if most voters are gone for good, run aurumctl recover on one survivor")
	} else if len(sites) == 2 {
		risks = append(risks, "two members have one voter, and without it there is no quorum: add a third")
	}
	return risks
}
