package api

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query/knowledge"
)

func (s *server) caller(w http.ResponseWriter, r *http.Request) error {
	if _, err := parameters(r); err != nil {
		return err
	}
	caller := auth.From(r.Context())
	return writeJSON(w, wire.Caller{Answer: wire.Done(), Name: caller.Name, Role: string(caller.Role), SQL: caller.SQL})
}

func (s *server) problems(w http.ResponseWriter, r *http.Request) error {
	page, err := onlyPaging(r)
	if err != nil {
		return err
	}
	return s.respond(w, r, func(snapshot Snapshot) (any, error) {
		var all []wire.Problem
		for _, problem := range snapshot.Problems() {
			all = append(all, wire.Problem{Table: wire.Table(problem.TableID), Message: problem.Message})
		}
		problems := wire.Problems{Answer: answerOf(snapshot, nil)}
		problems.Part = partOf(all, page, &problems.Answer)
		return problems, nil
	})
}

func (s *server) disclosedColumns(w http.ResponseWriter, r *http.Request) error {
	page, err := onlyPaging(r)
	if err != nil {
		return err
	}
	columns, err := s.backend.DisclosedColumns(r.Context(), page.offset, page.limit)
	if err != nil {
		return err
	}
	return writeJSON(w, columns)
}

func (s *server) reviewQueue(w http.ResponseWriter, r *http.Request) error {
	lists := [...]string{"proposals", "decisions"}
	values, err := parameters(r, lists[:]...)
	if err != nil {
		return err
	}
	var pages [len(lists)]paging
	for i, name := range lists {
		offset, err := strconv.Atoi(cmp.Or(values.Get(name), "0"))
		if err != nil || offset < 0 {
			return refuse(wire.CodeBadRequest, "%s must be an offset from 0 up, not %q", name, values.Get(name))
		}
		pages[i] = paging{offset, DefaultPageLength}
	}
	return s.respond(w, r, func(snapshot Snapshot) (any, error) {
		engine := snapshot.Engine()
		edges, gaps, err := engine.Doubtful(r.Context(), defaultDoubtful)
		if err != nil {
			return nil, err
		}
		queue := wire.ReviewQueue{Answer: answerOf(snapshot, gaps), Doubtful: []wire.DoubtfulJoin{}}
		for _, edge := range edges {
			queue.Doubtful = append(queue.Doubtful, wire.DoubtfulJoin{Hop: hopOf(edge), Evidence: engine.Grounds(edge)})
		}
		open, past := openAndPast(decisionsIn(engine))
		// Each list has its own total, so neither marks the whole answer as truncated.
		queue.Proposals.Part, queue.Decisions.Part = partOf(open, pages[0], &wire.Answer{}), partOf(past, pages[1], &wire.Answer{})
		return queue, nil
	})
}

// openAndPast parts the open proposals from the rest, of which the latest to change comes first.
func openAndPast(all []wire.Decision) (open, past []wire.Decision) {
	for _, decision := range all {
		if decision.State == string(knowledge.Proposed) {
			open = append(open, decision)
		} else {
			past = append(past, decision)
		}
	}
	slices.Reverse(past)
	slices.SortStableFunc(past, func(a, b wire.Decision) int { return lastChange(b).Compare(lastChange(a)) })
	return open, past
}

func lastChange(decision wire.Decision) time.Time {
	if n := len(decision.Reviews); n > 0 {
		return decision.Reviews[n-1].Time
	}
	return decision.Time
}

func onlyPaging(r *http.Request) (paging, error) {
	values, err := parameters(r, "offset", "limit")
	if err != nil {
		return paging{}, err
	}
	return pagingIn(values)
}

// partOf falls back to the last page, since a list can shrink under its reader.
func partOf[Item any](items []Item, page paging, answer *wire.Answer) wire.Part[Item] {
	if page.offset >= len(items) {
		page.offset = max(0, len(items)-1) / page.limit * page.limit
	}
	return wire.Part[Item]{Offset: page.offset, Limit: page.limit, Total: len(items), Results: orEmpty(pageOf(items, page, answer))}
}
