package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/cluster"
	"aurum/agent/internal/member"
	"aurum/agent/wire"
	"aurum/profile/share"
	"aurum/query/knowledge"
)

func (b backend) Knowledge() knowledge.Base { return b.replica.Load().outbox.Knowledge() }

func (b backend) Write(ctx context.Context, entry knowledge.Entry) (knowledge.Entry, error) {
	entry, err := b.enter(ctx, auth.From(ctx).Name, entry)
	return entry, worded(err)
}

func (b backend) WriteAll(ctx context.Context, entries []knowledge.Entry) error {
	t := b.replica.Load()
	if t.cluster.Removed() {
		return worded(cluster.ErrRemoved)
	}
	return worded(t.outbox.WriteAll(ctx, auth.From(ctx).Name, entries))
}

func (a *Agent) enter(ctx context.Context, author string, entry knowledge.Entry) (knowledge.Entry, error) {
	entry.Author = author
	t := a.replica.Load()
	if t.cluster.Removed() {
		return entry, cluster.ErrRemoved
	}
	return t.outbox.Write(ctx, entry)
}

func (b backend) CatchUp(ctx context.Context) error {
	t := b.replica.Load()
	err := t.cluster.CatchUp(ctx)
	if err == nil {
		err = t.outbox.Send(ctx) // or this member would show entries that the others lack
	}
	if errors.Is(err, cluster.ErrFailing) {
		return failing(err)
	} else if errors.Is(err, member.ErrUnavailable) {
		return &wire.Error{Code: wire.CodeNoQuorum, Message: "there is no quorum of voters, so this member may lack the latest writes", Suggestion: "see aurumctl members"}
	}
	return err
}

// syncOutbox waits for a leader, so that it holds up no write meanwhile.
func (t *replica) syncOutbox(ctx context.Context) error {
	if !t.cluster.Admitted() || t.cluster.Leader() == "" {
		return nil
	}
	return t.outbox.Sync(ctx)
}

// sharePolicy is the site's policy as the outbox asks it.
func (a *Agent) sharePolicy() (knowledge.Judge, any) {
	version := a.site.Publisher.Version()
	_, policy := a.site.Views()
	return a.site.Judge(policy), [2]any{policy.Fingerprint(), version}
}

// disclosure adds what people wrote to the site's own account of what leaves it.
type disclosure struct{ agent *Agent }

func (d disclosure) DisclosedColumns(ctx context.Context, offset, limit int) (wire.DisclosedColumns, error) {
	return d.agent.site.Discloser.DisclosedColumns(ctx, offset, limit)
}

func (d disclosure) Disclosure(ctx context.Context) (wire.Disclosure, error) {
	a := d.agent
	report, err := a.site.Discloser.Disclosure(ctx)
	views, _ := a.site.Views()
	screen, all := a.replica.Load().outbox.Screen(a.site.Judge(views.Extend(share.FederatedPolicy(a.site.Settings()))))
	for i := range all.Entries {
		entry := &all.Entries[i]
		listed, concerns := wire.DisclosedEntry{ID: entry.ID, Kind: entry.Kind(), Shared: !screen.Withholds(entry)}, entry.Site == a.config.Site
		listed.Author, listed.Site, listed.Time = entry.Author, entry.Site, time.UnixMilli(entry.Time).UTC()
		for _, place := range screen.Subject(entry).Places() {
			listed.Names, concerns = append(listed.Names, place.FullName()), concerns || place.Site == a.config.Site
		}
		if listed.Names = slices.Compact(slices.Sorted(slices.Values(listed.Names))); concerns {
			report.Entries = append(report.Entries, listed)
		}
	}
	return report, err
}
