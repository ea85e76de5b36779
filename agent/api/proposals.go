package api

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

// viewer is a caller, as far as that decides what they may do to a proposal or a request.
type viewer struct {
	site    string
	curates bool
}

func viewerOf(ctx context.Context, snapshot Snapshot) viewer {
	return viewer{snapshot.Site(), auth.From(ctx).Role.Includes(auth.Curator)}
}

// standingOf gives the parts that a decision on a join and a proposed note have in common.
func standingOf(standing *knowledge.Standing, who viewer) wire.Decision {
	decision := wire.Decision{ID: standing.Entry.ID, Act: actOf(standing.Entry), State: string(standing.Status), Awaits: standing.Awaits()}
	for _, entry := range standing.Reviews {
		decision.Reviews = append(decision.Reviews, actOf(entry))
	}
	for _, action := range [...]knowledge.Action{knowledge.Accept, knowledge.Reject, knowledge.Undo} {
		if who.curates && standing.Check(action, who.site) == nil {
			decision.May = append(decision.May, string(action))
		}
	}
	return decision
}

func proposedNoteOf(proposal *knowledge.NoteProposal, notes knowledge.Annotations, who viewer) wire.Decision {
	decision, target := standingOf(&proposal.Standing, who), proposal.Note.Target()
	decision.From, decision.To = wire.Column(target.On), wire.Column(target.To)
	decision.Note = &wire.ProposedNote{Kind: target.Kind(), Change: revisionOf(proposal.Entry)}
	if proposal.Status == knowledge.Proposed {
		after := notes.After(&proposal.Note)
		after.Entry = proposal.Entry
		decision.Note.Present, decision.Note.Proposed = noteOf(notes.Of(target)), noteOf(after)
	}
	return decision
}

// decisionsWhere lists the decisions on joins and the proposed notes, oldest first.
func decisionsWhere(base knowledge.Base, who viewer, wanted func(*knowledge.Standing) bool) []wire.Decision {
	list, stamps := []wire.Decision{}, map[string]int64{}
	for _, state := range base.Decisions() {
		if wanted(&state.Standing) {
			list, stamps[state.Entry.ID] = append(list, decisionOf(state, who)), state.Entry.Stamp
		}
	}
	for _, proposal := range base.NoteProposals() {
		if wanted(&proposal.Standing) {
			list, stamps[proposal.Entry.ID] = append(list, proposedNoteOf(proposal, base.Annotations(), who)), proposal.Entry.Stamp
		}
	}
	slices.SortStableFunc(list, func(a, b wire.Decision) int { return cmp.Compare(stamps[a.ID], stamps[b.ID]) })
	return list
}

func decisionsIn(engine *query.Engine, who viewer) []wire.Decision {
	lacks := func(column wire.Column) bool {
		_, found := engine.Catalog().FindColumn(knowledge.Place(column).ColumnID())
		return !found
	}
	list := decisionsWhere(engine.Knowledge(), who, func(*knowledge.Standing) bool { return true })
	for i, d := range list {
		if d.Note != nil {
			list[i].Dormant = !engine.Holds(knowledge.Place(d.From)) || d.To != wire.Column{} && lacks(d.To)
			continue
		}
		list[i].Dormant = lacks(d.From) || lacks(d.To) || slices.ContainsFunc(d.Also, func(p wire.ColumnPair) bool { return lacks(p.From) || lacks(p.To) })
	}
	return list
}

// decisionNamed answers a write, and warns if an owner has yet to give it effect.
func (c curation) decisionNamed(ctx context.Context, id, site string) *wire.Decisions {
	who := viewer{site, auth.From(ctx).Role.Includes(auth.Curator)}
	list := &wire.Decisions{Answer: wire.Done()}
	list.Results = decisionsWhere(c.log.Knowledge(), who, func(standing *knowledge.Standing) bool { return standing.IsNamed(id) })
	for _, decision := range list.Results {
		if len(decision.Awaits) > 0 {
			list.Warnings = append(list.Warnings, fmt.Sprintf("this is the proposal %s, which has no effect until a curator of %s accepts it", decision.ID, eachOf(decision.Awaits)))
		}
	}
	return list
}

func eachOf(sites []string) string {
	if len(sites) > 1 {
		return "each of " + knowledge.Sites(sites)
	}
	return knowledge.Sites(sites)
}

// recordCounts writes those of verify's figures that this site may record, and says so if there are others.
func (c curation) recordCounts(ctx context.Context, entries []knowledge.Entry, site string, report *wire.Verification) error {
	unrecorded := 0
	for _, entry := range entries {
		entry, leftOut := c.log.Knowledge().Recordable(entry, site)
		if unrecorded += leftOut; len(entry.Exact.Counts) == 0 {
			continue
		}
		if _, err := c.log.Write(ctx, entry); err != nil {
			return err
		}
		report.Recorded += len(entry.Exact.Counts)
	}
	if unrecorded > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("%d of the figures were not recorded and change no edge, since other sites curate their tables: run verify there", unrecorded))
	}
	return nil
}
