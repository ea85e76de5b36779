package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aurum/agent/api"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/epoch"
	"aurum/agent/wire"
	"aurum/federation"
	"aurum/query"
)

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
	checkups := t.cluster.CheckUp(ctx, alive)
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
	for _, c := range checkups {
		if c.Failure != "" && c.Site != status.Site {
			status.Warnings = append(status.Warnings, c.Site+" cannot "+c.Failure)
		}
	}
	if t.cluster.Removed() {
		status.Failure, status.Waiting, status.Warnings = cluster.ErrRemoved.Error(), "this site to be a member", []string{}
	}
	if progress := b.site.Store.Refresher.Progress(); progress.Running {
		status.Progress = &wire.Progress{TablesDone: progress.TablesDone, TablesTotal: progress.TablesTotal, Rows: progress.Rows}
	}
	if served := t.snapshots.Current(); served != nil {
		cat := served.Engine().Catalog()
		status.Problems = len(apiSnapshot{served, b.Agent, served.Engine()}.Problems()) // without the knowledge base, which is costly to lay over
		status.Tables, status.Columns = len(cat.Tables), int(cat.ColumnCount())
	}
	waiting, failure := b.model.Status(b.modelName(), status.Snapshot)
	if status.Waiting = cmp.Or(status.Waiting, waiting); failure != "" {
		status.Warnings = append(status.Warnings, failure)
	}
	status.Ready = status.Waiting == ""
	return status
}

// waitingFor says what keeps every live member from serving a snapshot of all their sources, or is empty.
func (t *replica) waitingFor(checkups []cluster.Checkup, members int) string {
	applied := t.cluster.Log().Applied()
	state, alive := t.cluster.State(), t.cluster.Alive()
	who := func(lags func(cluster.Checkup) bool) string {
		var sites []string
		for _, c := range checkups {
			if lags(c) {
				sites = append(sites, c.Site)
			}
		}
		return strings.Join(sites, ", ")
	}
	plan, unprobed := epoch.Next(state, alive)
	if cause := t.keptOut(); cause != nil {
		return "a way into the federation: " + cause.Error()
	}
	if len(checkups) < members {
		return fmt.Sprintf("%d more of %d members", members-len(checkups), members)
	}
	if t.cluster.Leader() == "" {
		return "a leader"
	}
	if len(t.cluster.Newcomers()) > 0 || len(alive) != len(checkups) || !t.cluster.VotersSettled() {
		return "members to be admitted and promoted"
	}
	if sites := who(func(c cluster.Checkup) bool { return c.Err != nil }); sites != "" {
		return sites + " to answer"
	}
	if sites := who(func(c cluster.Checkup) bool { return !c.Published }); sites != "" {
		return "the sources of " + sites + " to be read"
	}
	if len(unprobed) > 0 {
		return "the keys of " + strings.Join(unprobed, ", ") + " to be probed"
	}
	if plan != nil || state.Committed == nil || who(func(c cluster.Checkup) bool { return c.Applied > applied || c.Serving != state.Committed.Plan.Epoch }) != "" {
		return "the graph to be built"
	}
	return ""
}

// keptOut says why this agent has no place in its federation, unless it has one or is on its way in.
func (t *replica) keptOut() error {
	trouble := t.cluster.Trouble()
	switch {
	case t.cluster.Removed():
		return cluster.ErrRemoved
	case errors.As(trouble, new(federation.WaitingError)), len(t.cluster.State().Sites) == 0 && t.cluster.Leader() == "":
		return trouble
	}
	return nil
}

func (t *replica) whyNoSnapshot() error {
	if cause := t.keptOut(); cause != nil {
		return fmt.Errorf("%w: %w", api.ErrNoSnapshot, cause)
	}
	if t.agent.site.Reading() {
		return fmt.Errorf("%w: it is still reading its sources", api.ErrNoSnapshot)
	}
	return api.ErrNoSnapshot
}

// risks says what an operator should mend.
func (t *replica) risks() []string {
	if t.agent.config.Federation == nil {
		return nil
	}
	if t.cluster.Removed() {
		return []string{cluster.ErrRemoved.Error()}
	}
	var risks []string
	if trouble := t.cluster.Trouble(); trouble != nil {
		risks = append(risks, trouble.Error())
	}
	if t.keptOut() != nil {
		return risks // it cannot tell who is online, and must not recover
	}
	for _, applicant := range t.cluster.Applicants() {
		risks = append(risks, fmt.Sprintf("%s waits for approval, with the key %s", applicant.Site, applicant.Key))
	}
	sites, alive := t.cluster.State().Sites, t.cluster.Alive()
	others := t.otherVersions()
	for _, site := range sites {
		if at := slices.IndexFunc(others, func(gap query.Gap) bool { return gap.Site == site.Name }); at >= 0 {
			risks = append(risks, site.Name+": "+others[at].Reason)
		} else if !slices.Contains(alive, site.Name) {
			risks = append(risks, site.Name+" is offline: its tables are stale, and its values cannot be searched")
		}
	}
	switch quorum := t.cluster.Leader() != ""; {
	case !quorum && len(others) > 0:
		risks = append(risks, "there is no quorum of voters on this release: queries read the last snapshot, and writes are refused until more sites run it")
	case !quorum && len(sites) > 1:
		risks = append(risks, "there is no quorum: queries read the last snapshot, and writes are refused; if most voters are gone for good, run aurumctl recover on one survivor")
	case len(sites) == 2:
		risks = append(risks, "two members have one voter, and without it there is no quorum: add a third")
	}
	return risks
}

func (t *replica) otherVersions() (gaps []query.Gap) {
	older, newer := t.cluster.OtherVersions()
	for _, site := range older {
		gaps = append(gaps, query.Gap{Site: site, Reason: "it runs an older release, and nothing is exchanged with it until it is upgraded"})
	}
	for _, site := range newer {
		gaps = append(gaps, query.Gap{Site: site, Reason: "it runs a newer release, and nothing is exchanged with it until this site is upgraded"})
	}
	return gaps
}

// lag says why this member's answers may be behind the federation's.
func (t *replica) lag() []query.Gap {
	var reason string
	switch {
	case t.cluster.Log().Failure() != nil, slices.Contains(t.reconcilers.Failing(), serving):
		reason = "this member is failing, so its answers may be behind; aurumctl status says why"
	case t.agent.config.Federation == nil:
		return nil
	case t.cluster.Removed():
		reason = "this site was removed from the federation, so its answers fall behind"
	case t.keptOut() != nil:
		reason = t.keptOut().Error()
	case !t.cluster.Admitted():
		reason = "this member has no place in the log now, so its answers may be behind"
	case t.cluster.Leader() == "":
		return t.otherVersions() // which may have a quorum of their own
	default:
		return nil
	}
	return []query.Gap{{Site: t.cluster.Self(), Reason: reason}}
}
