package api

import (
	"context"
	"slices"
	"strings"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile/form"
	"aurum/query"
	"aurum/query/knowledge"
)

// defaultDoubtful is how many doubtful joins come with the proposals, unless the caller says.
const defaultDoubtful = 10

// curation answers the requests that add to the federation's knowledge.
type curation struct {
	snapshots Snapshots
	log       Knowledge
}

func (c curation) link(ctx context.Context, request wire.JoinRequest) (*wire.Decisions, error) {
	return c.decide(ctx, request, false)
}

func (c curation) unlink(ctx context.Context, request wire.JoinRequest) (*wire.Decisions, error) {
	return c.decide(ctx, request, true)
}

func (c curation) decide(ctx context.Context, request wire.JoinRequest, unlink bool) (*wire.Decisions, error) {
	if len(request.Pairs) > knowledge.MaxJoinPairs {
		return nil, refuse(wire.CodeBadRequest, "the join has %d pairs of columns, over the limit of %d", len(request.Pairs), knowledge.MaxJoinPairs)
	}
	decision := knowledge.Decision{Unlink: unlink, Proposed: !auth.From(ctx).Role.Includes(auth.Curator), Reason: request.Reason}
	err := c.snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		decision.Pairs, err = resolveJoin(snapshot.Engine(), request.Pairs)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := decision.Check(); err != nil {
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	entry, err := c.log.Write(ctx, knowledge.Entry{Decision: &decision})
	if err != nil {
		return nil, err
	}
	return c.decisionNamed(ctx, entry.ID, entry.Site), nil
}

func resolveJoin(engine *query.Engine, names []wire.JoinNames) (pairs []knowledge.JoinPair, _ error) {
	for _, pair := range names {
		var places [2]knowledge.Place
		var forms [2]form.Form
		for i, name := range [...]string{pair.From, pair.To} {
			column, err := engine.Names().Column(name)
			if err != nil {
				return nil, err
			}
			places[i] = knowledge.ColumnPlace(engine.Catalog().ColumnID(column))
			steps, err := form.Parse([...]string{pair.FromForm, pair.ToForm}[i])
			if err != nil {
				return nil, refuse(wire.CodeBadRequest, "%s: %v", name, err)
			}
			forms[i] = form.Of(steps...)
		}
		pairs = append(pairs, knowledge.JoinPair{From: places[0], To: places[1], Forms: form.Pair{Child: forms[0], Key: forms[1]}})
	}
	return pairs, nil
}

// reviewBy leaves it to the log to refuse an unknown id, since this member may not have applied it yet.
func (c curation) reviewBy(action knowledge.Action) func(context.Context, wire.ReviewRequest) (*wire.Decisions, error) {
	return func(ctx context.Context, request wire.ReviewRequest) (*wire.Decisions, error) {
		if request.ID == "" || len(request.ID) > maxDecisionID {
			return nil, refuse(wire.CodeBadRequest, "give the id of a proposal or a decision, as aurumctl decisions lists it")
		}
		entry, err := c.log.Write(ctx, knowledge.Entry{Review: &knowledge.Review{Of: request.ID, Action: action}})
		if err != nil {
			return nil, err
		}
		return c.decisionNamed(ctx, request.ID, entry.Site), nil
	}
}

// maxDecisionID keeps what cannot be an id out of the log.
const maxDecisionID = 64

func listDecisions(ctx context.Context, snapshot Snapshot, _ params) (*wire.Decisions, error) {
	return &wire.Decisions{Answer: answerOf(snapshot, nil), Results: decisionsIn(snapshot.Engine(), viewerOf(ctx, snapshot))}, nil
}

func listProposals(ctx context.Context, snapshot Snapshot, values params) (*wire.Proposals, error) {
	engine := snapshot.Engine()
	edges, gaps, err := engine.Doubtful(ctx, values.Int("doubtful"))
	if err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(decisionsIn(engine, viewerOf(ctx, snapshot)), func(d wire.Decision) bool { return d.State != string(knowledge.Proposed) })
	list := wire.Proposals{Decisions: wire.Decisions{Answer: answerOf(snapshot, gaps), Results: open}, Doubtful: []wire.Hop{}}
	for _, edge := range edges {
		list.Doubtful = append(list.Doubtful, hopOf(edge))
	}
	return &list, nil
}

func decisionOf(state knowledge.DecisionState, who viewer) wire.Decision {
	var named []query.Pair
	var pairs []wire.ColumnPair
	for i, pair := range state.Pairs {
		named = append(named, query.Pair{From: pair.From.ColumnID(), To: pair.To.ColumnID(), FromForm: pair.Forms.Child, ToForm: pair.Forms.Key})
		pairs = append(pairs, pairOf(named[i]))
	}
	decision := standingOf(&state.Standing, who)
	decision.From, decision.To, decision.Forms, decision.Also = pairs[0].From, pairs[0].To, pairs[0].Forms, pairs[1:]
	decision.Spelling, decision.Reason = query.SpellingOf(named), state.Reason
	for _, entry := range state.Reviews {
		if again := entry.Decision; again != nil && !strings.Contains(decision.Reason, again.Reason) {
			decision.Reason = strings.TrimPrefix(decision.Reason+"; "+again.Reason, "; ")
		}
	}
	return decision
}

func actOf(entry *knowledge.Entry) wire.Act {
	act := wire.Act{Action: entry.Kind(), Author: entry.Author, Site: entry.Site, Time: time.UnixMilli(entry.Time).UTC()}
	switch {
	case entry.Review != nil:
		act.Action = string(entry.Review.Action)
	case entry.Decision != nil && entry.Decision.Unlink:
		act.Action = "unlink"
	case entry.Decision != nil:
		act.Action = "link"
	}
	return act
}
