package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"aurum/agent/api"
	"aurum/agent/internal/record"
	"aurum/agent/internal/snapshot"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/gindex"
	"aurum/query/joinsql"
)

// catchUpTicks is how long a query whose snapshot expired waits for this member to serve a newer one.
const catchUpTicks = 5

// backend is the agent as its API sees it.
type backend struct{ *Agent }

func (a *Agent) apiBackend() api.Backend {
	b := backend{a}
	return api.Backend{Snapshots: b, Knowledge: b, Cluster: b, Sources: b, Disclosure: disclosure{a}, Rows: a.rows, Views: b, Backups: b, Rules: a.rules}
}

func (b backend) Read(ctx context.Context, use func(api.Snapshot) error) error {
	t := b.replica.Load()
	first, err := t.read(use)
	if !errors.Is(err, gindex.ErrExpired) {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, catchUpTicks*b.options.Tick)
	defer cancel()
	if t.reconcilers.Until(waiting, func() bool { return t.snapshots.Current() != first }) != nil {
		return err
	}
	_, err = t.read(use)
	return err
}

func (t *replica) read(use func(api.Snapshot) error) (*snapshot.Served, error) {
	served, release := t.snapshots.Acquire()
	defer release()
	if served == nil {
		return nil, t.whyNoSnapshot()
	}
	err := use(t.apiSnapshot(served))
	if _, unknown := errors.AsType[*query.NameError](err); unknown && len(served.Awaited()) > 0 {
		err = fmt.Errorf("%w (the tables of %s are not in the graph yet)", err, strings.Join(served.Awaited(), ", "))
	}
	return served, err
}

// apiSnapshot adds this site's private knowledge to a snapshot.
type apiSnapshot struct {
	*snapshot.Served
	agent  *Agent
	engine *query.Engine
}

func (v apiSnapshot) Engine() *query.Engine { return v.engine }

func (v apiSnapshot) Site() string { return v.agent.config.Site }

func (v apiSnapshot) Gaps() []query.Gap {
	t := v.agent.replica.Load()
	gaps := t.lag()
	// A member that replays the log passes through snapshots that were superseded before it joined.
	joined := slices.ContainsFunc(v.Plan.Sites, func(site record.Site) bool { return site.Node == t.cluster.Node() })
	if last := t.cluster.State().Committed; !joined && (last == nil || last.Plan.Epoch != v.Plan.Epoch) {
		gaps = append(gaps, query.Gap{Site: t.cluster.Self(), Reason: "this member is still catching up, so its answers may be behind"})
	}
	for _, site := range v.Awaited() {
		gaps = append(gaps, query.Gap{Site: site, Reason: "its tables are not in the graph yet"})
	}
	return gaps
}

func (v apiSnapshot) Describe(table uint32, audience api.Audience) (api.Profile, error) {
	shared, site := v.Engine().Catalog().Tables[table], v.agent.site
	if shared.ID.Site != v.agent.config.Site {
		return api.Profile{Table: shared}, nil
	}
	private, figures, err := site.Describe(shared.ID, func(own config.Source) bool {
		return audience.Caller.MayRead(own.Name) && (!audience.Assistant || own.Assistants)
	})
	if errors.Is(err, profile.ErrUnknown) {
		return api.Profile{Table: shared}, nil
	}
	return api.Profile{Table: private, Figures: figures, ReadAt: site.Store.Storage(shared.ID.Source, shared.ID.Table).ReadAt}, err
}

func (v apiSnapshot) WhyStale(id catalog.TableID) string {
	if id.Site == v.agent.config.Site && v.Stale(id) {
		for _, failure := range v.agent.site.LastRefresh().Failures {
			if failure.Concerns(id) {
				return "its last read failed: " + failure.Message
			}
		}
	}
	return v.Served.WhyStale(id)
}

// Doubts gives this site's own in full.
func (v apiSnapshot) Doubts(id catalog.TableID) []string {
	if id.Site == v.agent.config.Site {
		return v.agent.site.Store.Doubts(id.Source, id.Table)
	}
	return v.Served.Doubts(id)
}

func (v apiSnapshot) Vocabulary() query.Vocabulary {
	vocabulary := *v.agent.vocabulary.Load()
	vocabulary.Model, vocabulary.ModelDoubt = v.agent.model.Vectors(v.agent.modelName())
	return vocabulary
}

func (v apiSnapshot) Place(id catalog.TableID) joinsql.Place { return v.agent.site.Place(id) }

func (v apiSnapshot) OtherFiles() []catalog.TableID { return v.agent.site.LastRefresh().OtherFiles }

// Problems gives this site's own in full. Other sites learn less of them.
func (v apiSnapshot) Problems() []catalog.Problem {
	site := v.agent.site
	if site.Publisher.Version() == nil {
		return v.Served.Problems()
	}
	others := slices.DeleteFunc(slices.Clone(v.Served.Problems()), func(p catalog.Problem) bool { return p.Site == v.agent.config.Site })
	return append(site.Problems(), others...)
}

func (t *replica) apiSnapshot(served *snapshot.Served) apiSnapshot {
	return apiSnapshot{served, t.agent, served.Engine().With(t.outbox.Knowledge())}
}
