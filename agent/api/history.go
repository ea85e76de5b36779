package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/common/model"

	"aurum/agent/internal/feed"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/knowledge"
)

// maxNamedEvents and maxNamedAffected bound a change's line of text.
const maxNamedEvents, maxNamedAffected = 5, 3

// historian answers from the sites' journals.
type historian struct{ sources Sources }

func (h historian) history(ctx context.Context, snapshot Snapshot, values params) (*wire.History, error) {
	var id catalog.TableID
	if number, err := snapshot.Engine().Names().Table(values.Get("table")); err == nil {
		id = snapshot.Engine().Catalog().Tables[number].ID
	} else if gone, _, err := h.findGone(ctx, values.Get("table"), err); err == nil {
		id = gone.Table
	} else {
		return nil, err
	}
	var gaps []query.Gap
	events, err := h.sources.History(ctx, id)
	if err != nil {
		gaps = append(gaps, query.Gap{Site: id.Site, Reason: "it keeps the table's history, and did not give it: " + err.Error()})
	}
	history := wire.History{Answer: answerOf(snapshot, gaps), Table: wire.Table(id), Results: []wire.Event{}}
	for _, e := range events {
		history.Results = append(history.Results, eventOf(e, nil))
	}
	return &history, nil
}

func (h historian) changes(ctx context.Context, snapshot Snapshot, values params) (*wire.Changes, error) {
	page := values.paging()
	question := catalog.ChangeQuery{Limit: page.offset + page.limit + 1}
	if text := values.Get("since"); text != "" {
		since, err := readSince(text)
		if err != nil {
			return nil, err
		}
		question.Since = since.UnixMilli()
	}
	gathered := h.sources.Changes(ctx, "", question)
	changes := &wire.Changes{Answer: answerOf(snapshot, gathered.Gaps)}
	changes.Results = DescribeChanges(snapshot, gathered, pageOf(gathered.Items, page, &changes.Answer))
	changes.Truncated = changes.Truncated || gathered.More
	return changes, nil
}

func readSince(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if since, err := time.Parse(layout, text); err == nil {
			return since, nil
		}
	}
	if back, err := model.ParseDuration(strings.ToLower(text)); err == nil {
		return time.Now().Add(-time.Duration(back)), nil
	}
	if back, err := time.ParseDuration(text); err == nil && back >= 0 {
		return time.Now().Add(-back), nil
	}
	return time.Time{}, refuse(wire.CodeBadRequest, "since must be a duration such as 90m, 12h or 7d, or a date such as 2026-01-31, not %.40q", text)
}

// DescribeChanges words some items of a feed, and adds their impact.
func DescribeChanges(snapshot Snapshot, gathered feed.Feed, items []catalog.TableChange) (changes []wire.Change) {
	engine := snapshot.Engine()
	parents := sync.OnceValue(func() map[string]catalog.TableID { return gathered.Parents(engine) })
	for _, item := range items {
		change := wire.Change{Table: wire.Table(item.Table), Time: time.UnixMilli(item.Time).UTC(), Impact: []wire.Affected{}}
		var texts, columns, affected []string
		for _, e := range slices.Backward(item.Events) {
			change.Events = append(change.Events, eventOf(e, parents))
		}
		slices.SortStableFunc(change.Events, func(a, b wire.Event) int { return joinsLast(a) - joinsLast(b) })
		for _, e := range change.Events {
			if texts = append(texts, e.Text); !breaksNothing[catalog.EventKind(e.Kind)] {
				columns = append(columns, e.Column)
			}
		}
		// What a change of the whole table affects includes the rest, and it sorts first.
		for _, column := range slices.Compact(slices.Sorted(slices.Values(columns))) {
			for _, found := range affectedBy(snapshot, knowledge.ColumnPlace(catalog.ColumnID{TableID: item.Table, Column: column})) {
				if !slices.ContainsFunc(change.Impact, func(a wire.Affected) bool { return a.Table == found.Table }) {
					change.Impact, affected = append(change.Impact, found), append(affected, found.Table.Table)
					if found.Possible {
						affected[len(affected)-1] += " (perhaps)"
					}
				}
			}
		}
		change.Text, change.ImpactText = firstOf(texts, maxNamedEvents, "; "), firstOf(affected, maxNamedAffected, ", ")
		change.Tell = whomToTell(engine.OwnersOf(item.Table, columns...), change.Impact)
		changes = append(changes, change)
	}
	return changes
}

var breaksNothing = map[catalog.EventKind]bool{catalog.FirstSeen: true, catalog.TableReturned: true, catalog.ColumnAdded: true, catalog.JoinCame: true}

func joinsLast(e wire.Event) int {
	if catalog.EventKind(e.Kind).IsOfJoin() {
		return 1
	}
	return 0
}

func firstOf(texts []string, most int, separator string) string {
	if len(texts) <= most {
		return strings.Join(texts, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(texts[:most], separator), separator, len(texts)-most)
}

var eventTexts = map[catalog.EventKind]string{
	catalog.FirstSeen:     "first seen",
	catalog.TableRenamed:  "renamed from FROM to TO",
	catalog.TableDropped:  "table dropped",
	catalog.TableReturned: "table back again",
	catalog.ColumnAdded:   "column COLUMN added",
	catalog.ColumnDropped: "column COLUMN dropped",
	catalog.ColumnRenamed: "column FROM renamed to TO",
	catalog.ColumnRetyped: "column COLUMN changed from FROM to TO",
	catalog.RowsJumped:    "rows went from FROM to TO",
	catalog.NullsJumped:   "nulls in COLUMN went from FROM to TO",
	catalog.JoinCame:      "COLUMN now joins TO",
	catalog.JoinBroke:     "COLUMN no longer joins TO",
	catalog.RuleWorse:     `rows that break the rule "RULE" went from FROM to TO`,
}

func eventOf(e catalog.Event, parents func() map[string]catalog.TableID) wire.Event {
	event := wire.Event{Time: time.UnixMilli(e.Time).UTC(), Kind: string(e.Kind), Column: e.Column, From: e.From, To: e.To, Rule: e.Rule}
	if e.Kind.IsOfJoin() && parents != nil {
		parent, named := parents()[e.To]
		if event.From, event.To, e.To = "", "", "a table that "+e.From+" no longer lists"; named {
			event.Parent, e.To = new(wire.Table(parent)), parent.String()
		}
	}
	event.Text = strings.NewReplacer("COLUMN", e.Column, "RULE", e.Rule, "FROM", e.From, "TO", e.To).Replace(cmp.Or(eventTexts[e.Kind], event.Kind))
	return event
}
