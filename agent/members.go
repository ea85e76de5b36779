package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"aurum/agent/auth"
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
		sites = []record.Site{{Name: b.config.Site, Node: t.cluster.Node(), Key: t.cluster.SiteKey()}}
	}
	addresses := map[string]string{}
	for _, heard := range t.cluster.Heard() {
		addresses[heard.Node] = heard.Address
	}
	members := wire.Members{Answer: t.answer(), Waiting: t.applicants()}
	for _, site := range sites {
		m := wire.Member{
			Site: site.Name,
			Key:  site.Key, ApprovedAt: site.ApprovedAt,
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
	err := t.cluster.Propose(ctx, record.Record{Remove: &record.Remove{Site: site}})
	if site == b.config.Site && errors.Is(err, cluster.ErrRemoved) {
		return nil // the others shut it out before it heard that they had
	}
	return worded(err)
}

func (t *replica) applicants() []wire.Applicant {
	waiting := []wire.Applicant{}
	for _, applicant := range t.cluster.Applicants() {
		_, replaces := t.cluster.State().Site(applicant.Site)
		waiting = append(waiting, wire.Applicant{Site: applicant.Site, Key: applicant.Key, Address: applicant.Address, Replaces: replaces})
	}
	return waiting
}

func (b backend) ApproveMember(ctx context.Context, approval wire.Approval) (wire.Approved, error) {
	t := b.replica.Load()
	chosen, err := chooseApplicant(t.applicants(), approval)
	if err != nil {
		return wire.Approved{}, err
	}
	entered, err := t.cluster.Approve(ctx, cluster.Applicant{Site: chosen.Site, Key: chosen.Key})
	if err != nil {
		return wire.Approved{}, worded(err)
	}
	b.options.Logger.Info("approved a site", "site", chosen.Site, "key", chosen.Key, "by", auth.From(ctx).Name)
	approved := wire.Approved{Answer: t.answer(), Results: []wire.Applicant{chosen}}
	if approved.Warnings = []string{}; !entered {
		approved.Warnings = []string{"there is no quorum: this agent trusts the key until it stops, and enters it in the log once there is a leader"}
	}
	return approved, nil
}

// chooseApplicant never guesses between two keys: one of them is not the site that it claims to be.
func chooseApplicant(waiting []wire.Applicant, approval wire.Approval) (wire.Applicant, error) {
	var named []wire.Applicant
	var keys []string
	for _, applicant := range waiting {
		if applicant.Site != approval.Site {
			continue
		}
		if keys = append(keys, applicant.Key); approval.Key == "" || strings.EqualFold(strings.TrimSpace(approval.Key), applicant.Key) {
			named = append(named, applicant)
		}
	}
	refusal := &wire.Error{Code: wire.CodeRefused, Suggestion: "compare with what aurumctl status shows at that site, and give that with --key"}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(keys) == 0:
		refusal = &wire.Error{
			Code: wire.CodeName, Message: fmt.Sprintf("no site named %q waits for approval", approval.Site),
			Suggestion: "start its agent with join, and see who waits with aurumctl members",
		}
	case len(named) == 0:
		refusal.Message = fmt.Sprintf("%s waits with another key: %s", approval.Site, strings.Join(keys, ", "))
	default:
		refusal.Message = fmt.Sprintf("%d agents wait under the name %s, with the keys %s", len(keys), approval.Site, strings.Join(keys, ", "))
	}
	return wire.Applicant{}, refusal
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
