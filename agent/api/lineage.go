package api

import (
	"context"

	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

func traceLineage(_ context.Context, snapshot Snapshot, values params) (*wire.Lineage, error) {
	target, direction := values.Get("target"), values.Get("direction")
	engine := snapshot.Engine()
	start, err := resolveTraced(engine, target)
	if err != nil {
		return nil, err
	}
	lineage := wire.Lineage{Answer: answerOf(snapshot, nil), Of: wire.Place(start), Results: []wire.LineageStep{}}
	add := func(towards string, walk func(knowledge.Place) []knowledge.Step) {
		if direction != "" && direction != towards {
			return
		}
		for _, step := range walk(start) {
			var kind knowledge.FlowKind
			if made := engine.Views().Of(step.Place.TableID()); made != nil {
				kind = made.Kind
			}
			lineage.Results = append(lineage.Results, wire.LineageStep{
				Kind: string(kind), Direction: towards, Depth: step.Depth, Place: wire.Place(step.Place), Via: wire.Place(step.Via),
				Role: string(step.Role), Repeated: step.Repeated, Dormant: !engine.Holds(step.Place),
			})
		}
	}
	add(wire.Upstream, engine.Views().Upstream)
	add(wire.Downstream, engine.Views().Downstream)
	lineage.LookedAt = coverageOf(engine, &lineage.Answer)
	return &lineage, nil
}

// resolveTraced also takes the full name of what a view knows and the snapshot lacks, such as a column that has gone.
func resolveTraced(engine *query.Engine, name string) (knowledge.Place, error) {
	for _, place := range engine.Views().Places() {
		if place.FullName() == name {
			return place, nil
		}
	}
	place, err := engine.Place(name)
	if err == nil && place.Table == "" {
		err = refuse(wire.CodeBadRequest, "%s is a source: name one of its tables or columns", place.FullName())
	}
	return place, err
}

func inheritedNotes(engine *query.Engine, place knowledge.Place) (notes []wire.InheritedNote) {
	for _, note := range engine.InheritedNotes(place) {
		notes = append(notes, wire.InheritedNote{From: wire.Column(note.On), Note: *noteOf(note)})
	}
	return notes
}

// notesOn returns a target's own note, and then those that it inherits.
func notesOn(engine *query.Engine, target knowledge.Target) []wire.PlacedNote {
	notes := placedNotes(engine, engine.Notes().Of(target))
	if target.IsEdge() {
		return notes
	}
	if shared := engine.FamilyNote(target.On); shared != nil {
		notes = append(notes, wire.PlacedNote{Kind: target.Kind(), On: wire.Place(target.On), InheritedFrom: new(wire.Place(shared.On)), Note: *noteOf(shared)})
	}
	for _, note := range inheritedNotes(engine, target.On) {
		notes = append(notes, wire.PlacedNote{
			Kind: target.Kind(), On: wire.Place(target.On), InheritedFrom: new(wire.Place(note.From)),
			Note: note.Note, Dormant: !engine.Holds(target.On),
		})
	}
	return notes
}
