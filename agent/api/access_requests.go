package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

func (c curation) requestAccess(ctx context.Context, asked wire.AccessAsk) (*wire.AccessRequests, error) {
	var requests []*knowledge.Request
	var made []wire.AccessRequest
	var answer wire.Answer
	var who viewer
	err := c.snapshots.Read(ctx, func(snapshot Snapshot) error {
		needs, gaps, err := resolveNeeds(ctx, snapshot, asked)
		requests, made = requestsFor(needs, strings.TrimSpace(asked.Reason)), nil
		answer, who = answerOf(snapshot, gaps), viewerOf(ctx, snapshot)
		for _, request := range requests {
			made = append(made, unsentRequest(snapshot, request))
		}
		return err
	})
	if err != nil || asked.DryRun {
		return listOfRequests(answer, made), err
	}
	entries, err := c.entriesOf(ctx, requests, who)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if entry.ID == "" {
			if entry, err = c.log.Write(ctx, entry); err != nil {
				return nil, err
			}
		}
		made[i].ID, made[i].Asked = entry.ID, new(actOf(&entry))
	}
	return listOfRequests(wire.Done(), made), nil
}

// entriesOf checks all requests before any is written. One that is open already keeps its entry.
// The log remembers even a write that it refuses, so those over the limit must not reach it.
func (c curation) entriesOf(ctx context.Context, requests []*knowledge.Request, who viewer) (entries []knowledge.Entry, _ error) {
	for _, request := range requests {
		if err := request.Check(); err != nil {
			return nil, refuse(wire.CodeBadRequest, "%v", err)
		}
		entry := knowledge.Entry{Author: auth.From(ctx).Name, Site: who.site, Request: request}
		twin, err := c.log.Knowledge().OpenTwin(&entry)
		if err != nil {
			return nil, refuse(wire.CodeRefused, "%v", err)
		} else if twin != nil {
			entry = *twin.Entry
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func resolveNeeds(ctx context.Context, snapshot Snapshot, asked wire.AccessAsk) (needs []knowledge.Place, gaps []query.Gap, err error) {
	if len(asked.Tables)+len(asked.Needs) == 0 {
		return nil, nil, refuse(wire.CodeBadRequest, "name the tables to join, or the tables and columns that you need")
	}
	if most := knowledge.MaxNeeds * query.MaxJoined; len(asked.Needs) > most {
		return nil, nil, refuse(wire.CodeBadRequest, "%d tables and columns are named, over the limit of %d for each site", len(asked.Needs), knowledge.MaxNeeds)
	}
	if len(asked.Tables) > 0 {
		if needs, gaps, err = routeNeeds(ctx, snapshot, asked); err != nil {
			return nil, nil, err
		}
	}
	for _, name := range asked.Needs {
		place, err := snapshot.Engine().Place(name)
		if err != nil {
			return nil, nil, err
		}
		needs = append(needs, place)
	}
	return needs, gaps, nil
}

// routeNeeds lists the columns that a route's joins compare.
func routeNeeds(ctx context.Context, snapshot Snapshot, asked wire.AccessAsk) (needs []knowledge.Place, _ []query.Gap, _ error) {
	if asked.Route < 0 || asked.Route > query.MaxRoutes {
		return nil, nil, refuse(wire.CodeBadRequest, "route must be from 1 to %d, not %d", query.MaxRoutes, asked.Route)
	}
	number := cmp.Or(asked.Route, 1)
	routes, err := router{}.find(ctx, snapshot, wire.RouteRequest{Tables: asked.Tables, Hops: asked.Hops, Limit: max(number, routesToChooseFrom)})
	if err != nil {
		return nil, nil, err
	}
	if len(routes.Results) < number {
		return nil, nil, refuse(wire.CodeRefused, "these tables have no route %d%s: see aurumctl join, or name the columns that you need", number, lacking(routes.Missing))
	}
	for _, hop := range routes.Results[number-1].Hops {
		needs = append(needs, knowledge.Place(hop.From), knowledge.Place(hop.To))
		for _, pair := range hop.Also {
			needs = append(needs, knowledge.Place(pair.From), knowledge.Place(pair.To))
		}
		for _, column := range hop.ConditionColumns {
			needs = append(needs, knowledge.Place(column))
		}
	}
	var gaps []query.Gap
	for _, site := range routes.Missing {
		gaps = append(gaps, query.Gap{Site: site, Reason: "the route was chosen without it"})
	}
	return needs, gaps, nil
}

// conditionColumns lists what a polymorphic key reads to tell the referring table's rows apart.
func conditionColumns(hop query.Hop) []wire.Column {
	condition, child := hop.Condition, hop.From
	if condition == nil {
		return nil
	} else if hop.Reversed {
		child = hop.To
	}
	columns := []wire.Column{{Site: child.Site, Source: child.Source, Table: child.Table, Column: condition.Type}}
	if condition.Lookup != "" {
		columns = append(columns, wire.Column{Site: child.Site, Source: child.Source, Table: condition.Lookup, Column: condition.LookupKey})
		for _, test := range condition.Tests {
			columns = append(columns, wire.Column{Site: child.Site, Source: child.Source, Table: condition.Lookup, Column: test.Column})
		}
	}
	return columns
}

// routesToChooseFrom is as many as a join lists by default, so that both number them alike.
const routesToChooseFrom = 10

func lacking(sites []string) string {
	if len(sites) == 0 {
		return ""
	}
	return " without " + knowledge.Sites(sites)
}

// requestsFor makes one for each site, so that none names another site's tables. A whole table covers its columns.
func requestsFor(needs []knowledge.Place, reason string) (requests []*knowledge.Request) {
	whole := map[knowledge.Place]bool{}
	for _, need := range needs {
		whole[need] = need.Column == ""
	}
	slices.SortFunc(needs, func(a, b knowledge.Place) int {
		return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Table, b.Table), cmp.Compare(a.Column, b.Column))
	})
	for _, need := range slices.Compact(needs) {
		if need.Column != "" && whole[knowledge.TablePlace(need.TableID())] {
			continue
		}
		if len(requests) == 0 || requests[len(requests)-1].Owner() != need.Site {
			requests = append(requests, &knowledge.Request{Reason: reason})
		}
		last := requests[len(requests)-1]
		last.Needs = append(last.Needs, need)
	}
	return requests
}

// answerAccess leaves it to the log to refuse an unknown id, or a site that was not asked.
func (c curation) answerAccess(ctx context.Context, reply wire.AccessReply) (*wire.AccessRequests, error) {
	answer := &knowledge.Answer{Of: reply.ID, Approved: reply.State == wire.AccessApproved, Text: strings.TrimSpace(reply.Text)}
	switch err := answer.Check(); {
	case reply.ID == "" || len(reply.ID) > maxDecisionID:
		return nil, refuse(wire.CodeBadRequest, "give the id of a request, as aurumctl access list shows it")
	case !answer.Approved && reply.State != wire.AccessDeclined:
		return nil, refuse(wire.CodeBadRequest, "state must be %s or %s, not %.40q", wire.AccessApproved, wire.AccessDeclined, reply.State)
	case err != nil:
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	if _, err := c.log.Write(ctx, knowledge.Entry{Answer: answer}); err != nil {
		return nil, err
	}
	var answered []wire.AccessRequest
	// The write stands, so a failure to read it back is no error.
	_ = c.snapshots.Read(ctx, func(snapshot Snapshot) error {
		for _, state := range snapshot.Engine().Knowledge().Requests() {
			if state.Entry.ID == reply.ID {
				answered = []wire.AccessRequest{requestOf(snapshot, state, viewerOf(ctx, snapshot))}
			}
		}
		return nil
	})
	return listOfRequests(wire.Done(), answered), nil
}

func listRequests(ctx context.Context, snapshot Snapshot, values params) (*wire.AccessRequests, error) {
	who := viewerOf(ctx, snapshot)
	seen := slices.DeleteFunc(snapshot.Engine().Knowledge().Requests(), func(state *knowledge.RequestState) bool {
		return !who.answers(state) && (state.Entry.Site != who.site || state.Entry.Author != auth.From(ctx).Name)
	})
	slices.SortStableFunc(seen, func(a, b *knowledge.RequestState) int { return cmp.Compare(turnOf(a), turnOf(b)) })
	list := &wire.AccessRequests{Answer: answerOf(snapshot, nil)}
	page := partOf(seen, values.paging(), &list.Answer)
	list.Offset, list.Limit, list.Total = page.Offset, page.Limit, page.Total
	for _, state := range page.Results {
		list.Results = append(list.Results, requestOf(snapshot, state, who))
	}
	return list, nil
}

// turnOf puts the open requests first, and then the latest to be answered.
func turnOf(state *knowledge.RequestState) uint64 {
	if state.Answer == nil {
		return 0
	}
	return ^uint64(state.Answer.Stamp)
}

func (v viewer) answers(state *knowledge.RequestState) bool {
	return v.curates && state.Owner() == v.site
}

func listOfRequests(answer wire.Answer, requests []wire.AccessRequest) *wire.AccessRequests {
	return &wire.AccessRequests{Answer: answer, Part: wire.Part[wire.AccessRequest]{Limit: len(requests), Total: len(requests), Results: requests}}
}

func unsentRequest(snapshot Snapshot, request *knowledge.Request) wire.AccessRequest {
	shown := wire.AccessRequest{Owner: request.Owner(), Reason: request.Reason, State: wire.AccessOpen}
	for _, need := range request.Needs {
		shown.Needs, shown.Contacts = append(shown.Needs, wire.Place(need)), appendNew(shown.Contacts, snapshot.Contact(need.TableID()))
	}
	return shown
}

func requestOf(snapshot Snapshot, state *knowledge.RequestState, who viewer) wire.AccessRequest {
	shown := unsentRequest(snapshot, &state.Request)
	shown.ID, shown.Asked, shown.MayAnswer = state.Entry.ID, new(actOf(state.Entry)), who.answers(state)
	if answer := state.Answer; answer != nil {
		shown.State, shown.Answered, shown.Answer = wire.AccessDeclined, new(actOf(answer)), answer.Answer.Text
		if answer.Answer.Approved {
			shown.State = wire.AccessApproved
		}
	}
	if shown.MayAnswer && shown.State != wire.AccessDeclined {
		shown.Next = howToGrant(state.Needs)
	}
	return shown
}

func howToGrant(needs []knowledge.Place) string {
	var flags []string
	for _, need := range needs {
		flags = appendNew(flags, fmt.Sprintf("--sql-source %q", need.Source))
	}
	return "An answer changes no permission. To grant the rows, send an extract of these columns, or have an admin of this site run " +
		"`aurumctl token create NAME " + strings.Join(flags, " ") + "`, which opens every table of a source that has `sql: true`."
}
