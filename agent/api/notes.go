package api

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"aurum/agent/wire"
	"aurum/query"
	"aurum/query/knowledge"
)

func listNotes(ctx context.Context, snapshot Snapshot, values params) (*wire.Notes, error) {
	names := wire.NoteTarget{Target: values.Get("target"), To: values.Get("to"), Source: values.Bool("source")}
	engine := snapshot.Engine()
	if len(values.Values) == 0 {
		return &wire.Notes{Answer: answerOf(snapshot, nil), Results: placedNotes(engine, engine.Notes().All()...)}, nil
	}
	target, err := resolveTarget(ctx, engine, names)
	notes := &wire.Notes{Answer: answerOf(snapshot, nil), Results: notesOn(engine, target)}
	if values.Bool("history") {
		for _, entry := range slices.Backward(engine.Notes().History(target)) {
			notes.History = append(notes.History, revisionOf(entry))
		}
	}
	return notes, err
}

func revisionOf(entry *knowledge.Entry) wire.NoteRevision {
	change := entry.Note
	revision := wire.NoteRevision{Note: signed(entry), Removed: change.DropAll, RemovedText: change.DropText, RemovedOwner: change.DropOwner, Untag: change.DropTags}
	revision.Text, revision.Owner, revision.Tags, revision.Metadata = change.Text, change.Owner, change.Tags, map[string]string{}
	for _, field := range change.Fields {
		revision.Metadata[field.Key] = field.Value
	}
	return revision
}

// signed returns an empty note with an entry's author, time and version.
func signed(entry *knowledge.Entry) wire.Note {
	return wire.Note{Author: entry.Author, Site: entry.Site, Time: time.UnixMilli(entry.Time).UTC(), Version: strconv.FormatInt(entry.Stamp, 10)}
}

func (c curation) changeNote(ctx context.Context, change wire.NoteChange) (*wire.Notes, error) {
	note := noteFor(change)
	if change.Version != nil {
		since, err := strconv.ParseInt(cmp.Or(*change.Version, "0"), 10, 64)
		if err != nil {
			return nil, refuse(wire.CodeBadRequest, "%.40q is no version of a note: give the one that came with the note, or an empty one if there was none", *change.Version)
		}
		note.Since = &since
	}
	err := c.snapshots.Read(ctx, func(snapshot Snapshot) error {
		engine := snapshot.Engine()
		target, err := resolveTarget(ctx, engine, change.NoteTarget)
		if err != nil {
			return err
		}
		if note.On = target.On; target.IsEdge() {
			note.To = &target.To
		}
		if err := cmp.Or(note.Check(), engine.Notes().CheckRoom(note), checkEdgeNotMeant(engine, note)); err != nil {
			return refuse(wire.CodeBadRequest, "%v", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	entry, err := c.log.Write(ctx, knowledge.Entry{Note: note})
	if err != nil {
		return nil, err
	}
	notes := &wire.Notes{Answer: wire.Done()}
	notes.Warnings = []string{"the change is saved, but this member is behind and does not show it yet"}
	// The write stands, so a failure to read it back is no error.
	_ = c.snapshots.Read(ctx, func(snapshot Snapshot) error {
		if notes.Results = notesOn(snapshot.Engine(), note.Target()); snapshot.Engine().Knowledge().Has(entry.ID) {
			notes.Warnings = nil
		}
		return nil
	})
	if len(c.log.Knowledge().Awaits(entry.Site, entry.Places()...)) > 0 {
		if waiting := c.decisionNamed(ctx, entry.ID, entry.Site); len(waiting.Warnings) > 0 {
			notes.Proposal, notes.Warnings = &waiting.Results[0], waiting.Warnings
		}
	}
	return notes, nil
}

// checkEdgeNotMeant keeps two columns, given as link takes them, from replacing the first one's text.
func checkEdgeNotMeant(engine *query.Engine, note *knowledge.Note) error {
	if note.Target().Kind() == "column" && strings.Contains(note.Text, ":") {
		if _, err := engine.Names().Column(note.Text); err == nil {
			return fmt.Errorf("the text %q only names a column: for a note on the edge, give that column with --to", note.Text)
		}
	}
	return nil
}

func noteFor(change wire.NoteChange) *knowledge.Note {
	note := &knowledge.Note{DropAll: change.Remove, Tags: trimmed(change.Tags), DropTags: trimmed(change.Untag)}
	if change.Text != nil {
		note.Text = strings.TrimSpace(*change.Text)
		note.DropText = note.Text == ""
	}
	if change.Owner != nil {
		note.Owner = strings.TrimSpace(*change.Owner)
		note.DropOwner = note.Owner == ""
	}
	for _, key := range slices.Sorted(maps.Keys(change.Metadata)) {
		note.Fields = append(note.Fields, knowledge.Field{Key: strings.TrimSpace(key), Value: change.Metadata[key]})
	}
	return note
}

func trimmed(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, strings.TrimSpace(text))
	}
	return all
}

func resolveTarget(ctx context.Context, engine *query.Engine, names wire.NoteTarget) (target knowledge.Target, err error) {
	switch {
	case names.Target == "":
		return target, refuse(wire.CodeBadRequest, "name the source, table or column that the note is on")
	case names.Source && names.To != "":
		return target, refuse(wire.CodeBadRequest, "an edge is between two columns, so its target cannot be a source")
	}
	// A note can be reached by its full name even when its target has gone.
	if named := engine.Notes().Where(func(note *knowledge.Annotation) bool { return isNamedInFull(note.Target, names) }); named != nil {
		return named[0].Target, nil
	}
	switch {
	case names.To != "":
		return resolveEdge(ctx, engine, names)
	case names.Source:
		target.On, err = engine.Names().Source(names.Target)
	default:
		target.On, err = engine.Place(names.Target)
	}
	return target, err
}

func isNamedInFull(target knowledge.Target, names wire.NoteTarget) bool {
	if !target.IsEdge() && (!strings.HasPrefix(names.Target, target.On.Site) || !strings.Contains(names.Target, target.On.Table)) {
		return false // most are ruled out before their names are written
	}
	on := target.On.FullName()
	if !target.IsEdge() {
		return names.To == "" && on == names.Target && (!names.Source || target.On.Table == "")
	}
	to := target.To.FullName()
	return on == names.Target && to == names.To || on == names.To && to == names.Target
}

func resolveEdge(ctx context.Context, engine *query.Engine, names wire.NoteTarget) (knowledge.Target, error) {
	pairs, err := resolveJoin(engine, []wire.JoinNames{{From: names.Target, To: names.To}})
	if err != nil {
		return knowledge.Target{}, err
	}
	target := knowledge.Target{On: pairs[0].From, To: pairs[0].To}
	if target.On == target.To {
		return target, refuse(wire.CodeBadRequest, "%s has no edge to itself", target.On.FullName())
	}
	if engine.Notes().Of(target) != nil {
		return target, nil
	}
	found, err := engine.MayHaveEdge(ctx, target.On, target.To)
	if err == nil && !found {
		err = refuse(wire.CodeName, "there is no edge between %s and %s: if they join, link them first", target.On.FullName(), target.To.FullName())
	}
	return target, err
}

// placedNotes leaves out the notes that are nil.
func placedNotes(engine *query.Engine, notes ...*knowledge.Annotation) []wire.PlacedNote {
	list := []wire.PlacedNote{}
	for _, note := range notes {
		if note == nil {
			continue
		}
		placed := wire.PlacedNote{Kind: note.Kind(), On: wire.Place(note.On), Note: *noteOf(note), Dormant: !engine.Holds(note.On)}
		if note.IsEdge() {
			placed.To, placed.Dormant = new(wire.Place(note.To)), placed.Dormant || !engine.Holds(note.To)
		}
		list = append(list, placed)
	}
	return list
}

func sourceNotes(engine *query.Engine) []wire.PlacedNote {
	var notes []*knowledge.Annotation
	seen := map[knowledge.Place]bool{}
	for _, table := range engine.Catalog().Tables {
		if source := knowledge.TablePlace(table.ID).SourcePlace(); !seen[source] {
			seen[source], notes = true, append(notes, engine.NoteOn(source))
		}
	}
	return placedNotes(engine, notes...)
}

// noteDescription adds the notes on a table's source and columns.
func noteDescription(engine *query.Engine, description *wire.Description) {
	table := description.Table
	description.SourceNote = noteOf(engine.NoteOn(knowledge.Place{Site: table.Site, Source: table.Source}))
	for i := range description.Results {
		column := &description.Results[i]
		column.Note = noteOf(engine.NoteOn(knowledge.Place(column.Column)))
		column.Inherited = inheritedNotes(engine, knowledge.Place(column.Column))
	}
}

func noteOf(note *knowledge.Annotation) *wire.Note {
	if note == nil {
		return nil
	}
	shown := signed(note.Entry)
	shown.Text, shown.Owner, shown.Tags, shown.Metadata = note.Text, note.Owner, note.Tags, note.Metadata
	return &shown
}
