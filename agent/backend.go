package agent

import (
	"context"
	"errors"
	"strings"

	"aurum/agent/api"
	"aurum/agent/epoch"
	"aurum/agent/internal/snapshot"
	"aurum/agent/wire"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/query/gindex"
)

// backend is the agent as its API sees it.
type backend struct{ *Agent }

func (b backend) Read(_ context.Context, use func(api.Snapshot) error) error {
	attempt := func() error {
		served, release := b.snapshots.Acquire()
		defer release()
		if served == nil {
			return api.ErrNoSnapshot
		}
		return use(view{served, b.Agent})
	}
	if err := attempt(); !errors.Is(err, gindex.ErrExpired) {
		return err
	}
	return attempt()
}

func (b backend) Status(_ context.Context, members int) wire.Status {
	status := wire.Status{
		Answer:  wire.Answer{Complete: true, Missing: []string{}},
		Site:    b.config.Site,
		Version: Version,
		Members: len(b.cluster.Alive()),
		Failure: b.duties.failure(),
	}
	if b.cluster.log.Leading() {
		status.Leader = b.config.Site
	}
	if progress := b.site.Store.Progress(); progress.Running {
		status.Progress = &wire.Progress{TablesDone: progress.TablesDone, TablesTotal: progress.TablesTotal, Rows: progress.Rows}
	}
	served := b.snapshots.Current()
	if served != nil {
		cat := served.Engine().Catalog()
		status.Snapshot, status.Problems = served.Plan.Epoch, len(served.Problems())
		status.Tables, status.Columns = len(cat.Tables), int(cat.ColumnCount())
	}
	status.Waiting = b.waitingFor(served, members)
	status.Ready = status.Waiting == ""
	return status
}

// waitingFor says what keeps the served snapshot from covering every source, or is empty.
func (a *Agent) waitingFor(served *snapshot.Served, members int) string {
	state, alive := a.cluster.State(), a.cluster.Alive()
	plan, unprobed := epoch.Next(state, alive)
	switch {
	case len(alive) < members:
		return "more members"
	case !a.published(state):
		return "this site to read its sources"
	case len(unprobed) > 0:
		return strings.Join(unprobed, ", ") + " to probe for keys"
	case plan != nil || served == nil || served.Plan.Epoch != state.Committed.Plan.Epoch || !served.Intact:
		return "the graph to be built"
	}
	return ""
}

// view adds this site's private knowledge to a snapshot.
type view struct {
	*snapshot.Served
	agent *Agent
}

func (v view) Describe(table uint32) (*catalog.Table, error) {
	shared := v.Engine().Catalog().Tables[table]
	if shared.ID.Site != v.agent.config.Site {
		return shared, nil
	}
	private, err := v.agent.site.Store.Profile(shared.ID.Source, shared.ID.Table)
	if errors.Is(err, profile.ErrUnknown) {
		return shared, nil
	}
	return private, err
}
