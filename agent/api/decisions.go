package api

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/knowledge"
)

// defaultDoubtful is how many doubtful joins come with the proposals, unless the caller says.
const defaultDoubtful = 10

func (s *server) link(w http.ResponseWriter, r *http.Request) error { return s.decide(w, r, false) }

func (s *server) unlink(w http.ResponseWriter, r *http.Request) error { return s.decide(w, r, true) }

func (s *server) decide(w http.ResponseWriter, r *http.Request, unlink bool) error {
	var request wire.JoinRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	if len(request.Pairs) > knowledge.MaxJoinPairs {
		return refuse(wire.CodeBadRequest, "the join has %d pairs of columns, over the limit of %d", len(request.Pairs), knowledge.MaxJoinPairs)
	}
	decision := knowledge.Decision{Unlink: unlink, Proposed: !auth.From(r.Context()).Role.Includes(auth.Curator), Reason: request.Reason}
	err := s.backend.Read(r.Context(), func(snapshot Snapshot) (err error) {
		decision.Pairs, err = resolveJoin(snapshot.Engine(), request.Pairs)
		return err
	})
	if err != nil {
		return err
	}
	if err := decision.Check(); err != nil {
		return refuse(wire.CodeBadRequest, "%v", err)
	}
	for _, open := range s.backend.Knowledge().Decisions() {
		if decision.Proposed && open.Status == knowledge.Proposed && open.Unlink == unlink && slices.Equal(open.Pairs, decision.Pairs) {
			return refuse(wire.CodeRefused, "%s has already proposed this, as %s", open.Entry.Author, open.Entry.ID)
		}
	}
	entry, err := s.backend.Write(r.Context(), knowledge.Entry{Decision: &decision})
	if err != nil {
		return err
	}
	return writeJSON(w, s.decisionNamed(entry.ID))
}

func resolveJoin(engine *query.Engine, names []wire.JoinNames) (pairs []knowledge.JoinPair, _ error) {
	for _, pair := range names {
		var places [2]knowledge.Place
		for i, name := range [...]string{pair.From, pair.To} {
			column, err := engine.ResolveColumn(name)
			if err != nil {
				return nil, err
			}
			places[i] = knowledge.ColumnPlace(engine.Catalog().ColumnID(column))
		}
		pairs = append(pairs, knowledge.JoinPair{From: places[0], To: places[1]})
	}
	return pairs, nil
}

// reviewBy leaves it to the log to refuse an unknown id, since this member may not have applied it yet.
func (s *server) reviewBy(action knowledge.Action) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var request wire.ReviewRequest
		if err := readJSON(w, r, &request); err != nil {
			return err
		}
		if request.ID == "" || len(request.ID) > maxDecisionID {
			return refuse(wire.CodeBadRequest, "give the id of a proposal or a decision, as aurumctl decisions lists it")
		}
		if _, err := s.backend.Write(r.Context(), knowledge.Entry{Review: &knowledge.Review{Of: request.ID, Action: action}}); err != nil {
			return err
		}
		return writeJSON(w, s.decisionNamed(request.ID))
	}
}

// maxDecisionID keeps what cannot be an id out of the log.
const maxDecisionID = 64

func (s *server) decisionNamed(id string) wire.Decisions {
	list := wire.Decisions{Answer: wire.Done(), Results: []wire.Decision{}}
	for _, state := range s.backend.Knowledge().Decisions() {
		if state.Entry.ID == id {
			list.Results = append(list.Results, decisionOf(state))
		}
	}
	return list
}

func (s *server) decisions(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	return s.respond(w, r, func(snapshot Snapshot) (any, error) {
		return wire.Decisions{Answer: answerOf(snapshot, nil), Results: decisionsIn(snapshot.Engine())}, nil
	})
}

func (s *server) proposals(w http.ResponseWriter, r *http.Request) error {
	values, err := parameters(r, "doubtful")
	if err != nil {
		return err
	}
	count := defaultDoubtful
	if values.Has("doubtful") {
		if count, err = strconv.Atoi(values.Get("doubtful")); err != nil || count < 0 || count > query.MaxDoubtful {
			return refuse(wire.CodeBadRequest, "doubtful must be a count from 0 to %d, not %q", query.MaxDoubtful, values.Get("doubtful"))
		}
	}
	return s.respond(w, r, func(snapshot Snapshot) (any, error) {
		engine := snapshot.Engine()
		edges, gaps, err := engine.Doubtful(r.Context(), count)
		if err != nil {
			return nil, err
		}
		open := slices.DeleteFunc(decisionsIn(engine), func(d wire.Decision) bool { return d.State != string(knowledge.Proposed) })
		list := wire.Proposals{Decisions: wire.Decisions{Answer: answerOf(snapshot, gaps), Results: open}, Doubtful: []wire.Hop{}}
		for _, edge := range edges {
			list.Doubtful = append(list.Doubtful, hopOf(edge))
		}
		return list, nil
	})
}

func decisionsIn(engine *query.Engine) []wire.Decision {
	lacks := func(id catalog.ColumnID) bool {
		_, found := engine.Catalog().FindColumn(id)
		return !found
	}
	list := []wire.Decision{}
	for _, state := range engine.Knowledge().Decisions() {
		decision := decisionOf(state)
		decision.Dormant = slices.ContainsFunc(state.Pairs, func(p knowledge.JoinPair) bool {
			return lacks(p.From.ColumnID()) || lacks(p.To.ColumnID())
		})
		list = append(list, decision)
	}
	return list
}

func decisionOf(state knowledge.DecisionState) wire.Decision {
	var pairs []wire.ColumnPair
	for _, pair := range state.Pairs {
		pairs = append(pairs, wire.ColumnPair{From: columnOf(pair.From.ColumnID()), To: columnOf(pair.To.ColumnID())})
	}
	action := "link"
	if state.Unlink {
		action = "unlink"
	}
	decision := wire.Decision{
		ID: state.Entry.ID, Act: actOf(action, state.Entry), State: string(state.Status),
		From: pairs[0].From, To: pairs[0].To, Also: pairs[1:], Reason: state.Reason,
	}
	for _, entry := range state.Reviews {
		decision.Reviews = append(decision.Reviews, actOf(string(entry.Review.Action), entry))
	}
	return decision
}

func actOf(action string, entry *knowledge.Entry) wire.Act {
	return wire.Act{Action: action, Author: entry.Author, Site: entry.Site, Time: time.UnixMilli(entry.Time).UTC()}
}
