package agent

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/internal/record"
	"aurum/query/knowledge"
)

// entryIDLength gives an id 60 random bits, and keeps it short enough to type.
const entryIDLength = 12

func (b backend) Book() knowledge.Book { return b.tenure.Load().cluster.State().Book }

func (b backend) Write(ctx context.Context, entry knowledge.Entry) (knowledge.Entry, error) {
	return b.enter(ctx, auth.From(ctx).Name, entry)
}

// enter stamps an entry and proposes it. One that has an id keeps it.
func (a *Agent) enter(ctx context.Context, author string, entry knowledge.Entry) (knowledge.Entry, error) {
	if entry.ID == "" {
		entry.ID = strings.ToLower(rand.Text()[:entryIDLength])
	}
	entry.Author, entry.Site, entry.Time = author, a.config.Site, time.Now().UnixMilli()
	t := a.tenure.Load()
	if err := t.write(ctx, record.Record{Entry: &entry}); err != nil {
		return entry, err
	}
	return entry, t.duties.Until(ctx, func() bool { return t.cluster.State().Book.Has(entry.ID) })
}
