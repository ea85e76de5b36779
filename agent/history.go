package agent

import (
	"context"
	"fmt"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/outbox"
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// renameAuthor is the author of the renames that an agent recognises.
const renameAuthor = "aurum"

func (s self) History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error) {
	return s.replica.agent.site.History(ctx, table)
}

func (b backend) History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error) {
	return b.replica.Load().cluster.Member(table.Site).History(ctx, table)
}

// historyDir is empty for an agent that will not live to see a change.
func (a *Agent) historyDir() string {
	if a.options.Ephemeral {
		return ""
	}
	return a.dir.Path("history")
}

// enterRenames puts this site's renames in the log, so that notes and decisions follow them.
func (t *replica) enterRenames(ctx context.Context) error {
	if !t.cluster.Admitted() {
		return nil
	}
	return t.agent.site.EnterRenames(func(event catalog.PrivateEvent) (err error) {
		if entry := renameEntry(t.cluster.Self(), event); !t.outbox.Knowledge().Has(entry.ID) {
			_, err = t.outbox.Write(ctx, entry)
		}
		return err
	})
}

// renameEntry always makes the same entry of an event, so one that is proposed again counts once.
func renameEntry(site string, event catalog.PrivateEvent) knowledge.Entry {
	to := knowledge.Place{Site: site, Source: event.After.Source, Table: event.After.Table, Column: event.After.Name()}
	from := to
	if event.Kind == catalog.TableRenamed {
		from.Source, from.Table = event.Before.Source, event.Before.Table
	} else {
		from.Column = event.Before.Name() // the rename of its table, if there is one, comes first
	}
	id := blob.Sum(fmt.Appendf(nil, "%d%q%q", event.Time, from, to)).String()[:outbox.IDLength]
	return knowledge.Entry{ID: id, Author: renameAuthor, Site: site, Time: event.Time, Rename: &knowledge.Rename{From: from, To: to}}
}
