package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"aurum/agent/internal/cluster"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/agent/internal/snapshot"
	"aurum/agent/wire"
	"aurum/federation/metalog"
	"aurum/lshshard"
	"aurum/query/knowledge"
)

func (b backend) Members(context.Context) wire.Members {
	t := b.replica.Load()
	sites, servers, alive := t.cluster.State().Sites, t.cluster.Log().Servers(), t.cluster.Alive()
	if len(sites) == 0 {
		sites = []record.Site{{Name: b.config.Site, Node: t.cluster.Node()}}
	}
	addresses := map[string]string{}
	for _, heard := range t.cluster.Heard() {
		addresses[heard.Node] = heard.Address
	}
	members := wire.Members{Answer: t.answer()}
	for _, site := range sites {
		m := wire.Member{
			Site:    site.Name,
			Address: addresses[site.Node],
			Alive:   slices.Contains(alive, site.Name),
			Leader:  site.Name == t.cluster.Leader(),
			Voter:   slices.Contains(servers, metalog.Server{Node: site.Node, Voter: true}),
		}
		if served := t.snapshots.Current(); served != nil {
			addWork(&m, served)
		}
		members.Results = append(members.Results, m)
	}
	return members
}

func addWork(m *wire.Member, served *snapshot.Served) {
	for _, table := range served.Engine().Catalog().Tables {
		if table.ID.Site == m.Site {
			m.Tables++
		}
	}
	worker := slices.Index(served.Plan.Workers, m.Site)
	if worker < 0 {
		return
	}
	m.Shards = served.Owners().ShardCount(m.Site)
	m.Postings, m.Comparisons = served.Reports[worker].Postings, served.Reports[worker].Comparisons
	m.BuiltOn = served.Reports[worker].Base
	for partition := range lshshard.Partitions {
		if slices.Contains(served.Owners().OfPartition(partition), m.Site) {
			m.Partitions++
		}
	}
}

func (b backend) RemoveMember(ctx context.Context, site string) error {
	t := b.replica.Load()
	state := t.cluster.State()
	if _, found := state.Site(site); !found {
		return &wire.Error{Code: wire.CodeName, Message: fmt.Sprintf("no member is named %q; the members are %s", site, strings.Join(state.Names(), ", "))}
	}
	return worded(t.cluster.Propose(ctx, record.Record{Remove: &record.Remove{Site: site}}))
}

// worded turns the failure of a write into what the caller is told, which includes whether it may still take effect.
func worded(err error) error {
	var told *wire.Error
	switch refusal, refused := errors.AsType[record.RefusalError](err); {
	case refused && strings.HasPrefix(string(refusal), knowledge.ErrConflict.Error()):
		return &wire.Error{Code: wire.CodeConflict, Message: string(refusal)}
	case refused:
		return &wire.Error{Code: wire.CodeRefused, Message: string(refusal)}
	case errors.Is(err, cluster.ErrRemoved):
		return &wire.Error{Code: wire.CodeRefused, Message: cluster.ErrRemoved.Error()}
	case errors.Is(err, cluster.ErrFailing):
		told = failing(err)
	case errors.Is(err, member.ErrUnavailable):
		told = &wire.Error{Code: wire.CodeNoQuorum, Message: "there is no quorum of voters", Suggestion: "see aurumctl members"}
	case errors.As(err, new(*fs.PathError)):
		told = &wire.Error{Code: wire.CodeFailing, Message: "this member cannot store entries: " + err.Error()}
	default:
		return err
	}
	if told.InDoubt = errors.Is(err, cluster.ErrInDoubt); told.InDoubt {
		told.Message += ", so the write was not confirmed. It may still take effect, and is safe to repeat"
	} else {
		told.Message += ", so nothing was written"
	}
	return told
}

func failing(err error) *wire.Error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return &wire.Error{Code: wire.CodeFailing, Message: cause, Suggestion: "ask another member, and see aurumctl status"}
}

func (b backend) Recover(ctx context.Context) error {
	if err := b.replica.Load().cluster.Recover(); err != nil {
		return &wire.Error{Code: wire.CodeRefused, Message: err.Error()}
	}
	return b.reconcilers.Until(ctx, func() bool {
		t := b.replica.Load()
		return !t.cluster.Moved() && t.cluster.Leader() != "" && t.snapshots.Current() != nil
	})
}
