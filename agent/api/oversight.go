package api

import (
	"context"
	"slices"
	"time"

	"aurum/agent/wire"
	"aurum/query/knowledge"
)

func listProblems(_ context.Context, snapshot Snapshot, values params) (*wire.Problems, error) {
	problems := wire.Problems{Answer: answerOf(snapshot, nil)}
	problems.Part = partOf(problemsOf(snapshot), values.paging(), &problems.Answer)
	return &problems, nil
}

func problemsOf(snapshot Snapshot) (all []wire.Problem) {
	for _, problem := range snapshot.Problems() {
		all = append(all, wire.Problem{Table: wire.Table(problem.TableID), Message: problem.Message})
	}
	return all
}

func reviewQueue(ctx context.Context, snapshot Snapshot, values params) (*wire.ReviewQueue, error) {
	proposals, decisions := paging{values.Int("proposals"), DefaultPageLength}, paging{values.Int("decisions"), DefaultPageLength}
	engine, who := snapshot.Engine(), viewerOf(ctx, snapshot)
	edges, gaps, err := engine.Doubtful(ctx, defaultDoubtful)
	if err != nil {
		return nil, err
	}
	queue := wire.ReviewQueue{Answer: answerOf(snapshot, gaps), Doubtful: []wire.DoubtfulJoin{}}
	for _, edge := range edges {
		awaits := engine.Knowledge().Awaits(who.site, knowledge.ColumnPlace(edge.From), knowledge.ColumnPlace(edge.To))
		queue.Doubtful = append(queue.Doubtful, wire.DoubtfulJoin{Hop: hopOf(edge), Evidence: edge.Evidence(), Decides: who.curates && len(awaits) == 0})
	}
	open, past := openAndPast(decisionsIn(engine, who))
	// Each list has its own total, so neither marks the whole answer as truncated.
	queue.Proposals.Part, queue.Decisions.Part = partOf(open, proposals, &wire.Answer{}), partOf(past, decisions, &wire.Answer{})
	return &queue, nil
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

// partOf falls back to the last page, since a list can shrink under its reader.
func partOf[Item any](items []Item, page paging, answer *wire.Answer) wire.Part[Item] {
	if page.offset >= len(items) {
		page.offset = max(0, len(items)-1) / page.limit * page.limit
	}
	return wire.Part[Item]{Offset: page.offset, Limit: page.limit, Total: len(items), Results: orEmpty(pageOf(items, page, answer))}
}
