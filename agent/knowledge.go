package agent

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/member"
	"aurum/agent/internal/record"
	"aurum/agent/wire"
	"aurum/query/knowledge"
)

// entryIDLength gives an id 60 random bits, and keeps it short enough to type.
const entryIDLength = 12

func (b backend) Knowledge() knowledge.Base { return b.replica.Load().cluster.State().Knowledge }

func (b backend) Write(ctx context.Context, entry knowledge.Entry) (knowledge.Entry, error) {
	return b.enter(ctx, auth.From(ctx).Name, entry)
}

func (b backend) CatchUp(ctx context.Context) error {
	err := b.replica.Load().cluster.CatchUp(ctx)
	if errors.Is(err, member.ErrNoQuorum) {
		return &wire.Error{Code: wire.CodeNoQuorum, Message: "there is no quorum of voters, so this member may lack the latest writes", Suggestion: "see aurumctl members"}
	}
	return worded(err)
}

// enter stamps an entry and proposes it. One that has an id keeps it.
func (a *Agent) enter(ctx context.Context, author string, entry knowledge.Entry) (knowledge.Entry, error) {
	if entry.ID == "" {
		entry.ID = strings.ToLower(rand.Text()[:entryIDLength])
	}
	entry.Author, entry.Site, entry.Time = author, a.config.Site, time.Now().UnixMilli()
	t := a.replica.Load()
	if err := t.write(ctx, record.Record{Entry: &entry}); err != nil {
		return entry, err
	}
	return entry, t.reconcilers.Until(ctx, func() bool { return t.cluster.State().Knowledge.Has(entry.ID) })
}
