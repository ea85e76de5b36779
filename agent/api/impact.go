package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

func listImpact(_ context.Context, snapshot Snapshot, values params) (*wire.Impact, error) {
	engine := snapshot.Engine()
	start, err := resolveTraced(engine, values.Get("target"))
	if err != nil {
		return nil, err
	}
	impact := &wire.Impact{Answer: answerOf(snapshot, nil), Of: wire.Place(start), Results: affectedBy(snapshot, start), Queries: engine.QueriesOf(start)}
	impact.Tell = whomToTell(engine.OwnersOf(start.TableID(), start.Column), impact.Results)
	impact.LookedAt = coverageOf(engine, &impact.Answer)
	return impact, nil
}

func affectedBy(snapshot Snapshot, start knowledge.Place) (all []wire.Affected) {
	engine := snapshot.Engine()
	for _, found := range engine.Views().Impact(start) {
		affected := wire.Affected{
			Table: wire.Table(found.ID), Kind: string(found.Kind), By: found.By, Columns: found.Columns, Whole: found.Whole, Possible: found.Possible,
			Depth: found.Depth, Queries: engine.QueriesOf(knowledge.TablePlace(found.ID)),
			Tell: appendNew(engine.OwnersOf(found.ID, found.Columns...), found.Owner),
		}
		if affected.Tell == nil {
			affected.Tell = appendNew(nil, snapshot.Contact(found.ID))
		}
		for _, via := range found.Via {
			affected.Via = append(affected.Via, wire.Table(via))
		}
		switch {
		case found.Possible:
			affected.Text = "perhaps: its columns are not traced"
		case found.Whole:
			affected.Text = "all of it"
		default:
			affected.Text = strings.Join(found.Columns, ", ")
		}
		all = append(all, affected)
	}
	return all
}

func whomToTell(owners []string, affected []wire.Affected) []string {
	for _, one := range affected {
		owners = append(owners, one.Tell...)
	}
	return slices.Compact(slices.Sorted(slices.Values(owners)))
}

// coverageOf also warns of what could not be looked at.
func coverageOf(engine *query.Engine, answer *wire.Answer) wire.Coverage {
	c := engine.Coverage()
	shown := wire.Coverage{Views: c.Views, Imported: c.Imported, Queries: c.Queries, Skipped: c.Skipped}
	for _, view := range c.Untraced {
		shown.Untraced = append(shown.Untraced, wire.Untraced{Table: wire.Table(view.ID), Reason: view.Untraced})
	}
	shown.Text = fmt.Sprintf("Looked at %s, %s and %s.", english.Plural(c.Views, "view", ""),
		english.Plural(c.Imported, "imported model or job", "imported models or jobs"), english.Plural(c.Queries, "query", ""))
	if c.Skipped > 0 {
		shown.Text += " " + english.Plural(c.Skipped, "more statement", "") + " could not be traced."
	}
	if c.Withheld > 0 {
		answer.Warnings = append(answer.Warnings, "not looked at: "+english.Plural(c.Withheld, "withheld view", ""))
	}
	for _, source := range c.NoViews {
		answer.Warnings = append(answer.Warnings, "not looked at: the present views of "+source.FullName())
	}
	for _, source := range c.NoQueries {
		answer.Warnings = append(answer.Warnings, "not looked at: some or all queries of "+source.FullName())
	}
	return shown
}
