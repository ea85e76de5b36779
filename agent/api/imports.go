package api

import (
	"context"
	"encoding/json"

	"aurum/agent/wire"
	"aurum/query/imports"
	"aurum/query/knowledge"
)

// MaxImportBytes bounds the request of an import. A file takes a third more in it than on disk.
const MaxImportBytes = 512 << 20

func (c curation) importFile(ctx context.Context, request wire.Import) (imported *wire.Imported, err error) {
	// A plan holds only what differs from the log, so it must see all of that.
	if !request.DryRun {
		if err := c.log.CatchUp(ctx); err != nil {
			return nil, err
		}
	}
	var plan imports.Plan
	err = c.snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		if plan, err = planImport(ctx, snapshot, request); err != nil {
			return err
		}
		imported = &wire.Imported{Answer: answerOf(snapshot, nil), DryRun: request.DryRun, Unchanged: plan.Unchanged}
		for i := range plan.Entries {
			written := writtenOf(&plan.Entries[i], snapshot.Engine().Notes())
			if written.Kind != "lineage" {
				written.Awaits = snapshot.Engine().Knowledge().Awaits(snapshot.Site(), plan.Entries[i].Places()...)
			}
			if len(written.Awaits) > 0 {
				written.Kind = "proposal"
				imported.Warnings = appendNew(imported.Warnings, "what is said of the tables that "+eachOf(written.Awaits)+" curates is only proposed, until a curator there accepts it")
			}
			imported.Results = append(imported.Results, written)
		}
		for _, unfit := range plan.Unfit {
			imported.Unfit = append(imported.Unfit, wire.Unfit(unfit))
		}
		return nil
	})
	if err != nil || request.DryRun {
		return imported, err
	}
	return imported, c.log.WriteAll(ctx, plan.Entries)
}

func planImport(ctx context.Context, snapshot Snapshot, request wire.Import) (plan imports.Plan, err error) {
	if err := expectCatalog(ctx, snapshot); err != nil {
		return plan, err
	}
	importer := snapshot.Engine().Importer(snapshot.Site())
	if request.Source != "" {
		source, err := snapshot.Engine().Names().Source(request.Source)
		if err != nil {
			return plan, err
		}
		importer.Within(source)
	}
	switch request.Kind {
	case wire.ImportDictionary:
		rows := make([]imports.Row, len(request.Rows))
		for i, row := range request.Rows {
			rows[i] = imports.Row(row)
		}
		plan = importer.Dictionary(rows)
	case wire.ImportDBT:
		plan, err = importer.DBT(request.File)
	case wire.ImportOpenLineage:
		plan, err = importer.OpenLineage(request.File)
	default:
		return plan, refuse(wire.CodeBadRequest, "kind must be dictionary, dbt or openlineage, not %.40q", request.Kind)
	}
	if err != nil {
		return plan, refuse(wire.CodeBadRequest, "%v", err)
	}
	if held := snapshot.Engine().Knowledge(); len(held.Entries)+len(held.Tombstones)+len(plan.Entries) > knowledge.MaxEntries {
		return plan, refuse(wire.CodeRefused, "with %d more entries the federation would pass its limit of %d", len(plan.Entries), knowledge.MaxEntries)
	}
	return plan, nil
}

func writtenOf(entry *knowledge.Entry, notes knowledge.Annotations) wire.Written {
	switch {
	case entry.Flow != nil:
		return wire.Written{Kind: "lineage", Place: wire.Place(knowledge.TablePlace(entry.Flow.ID)), Removed: entry.Flow.Drop}
	case entry.Decision != nil:
		written := wire.Written{Kind: "join", Place: wire.Place(entry.Decision.Pairs[0].From), To: new(wire.Place(entry.Decision.Pairs[0].To))}
		if entry.Decision.Proposed {
			written.Kind = "proposal"
		}
		return written
	}
	note, before := entry.Note, notes.Of(entry.Note.Target())
	erases := func(old, written string, dropped bool) bool {
		return old != "" && old != written && (written != "" || dropped)
	}
	replaces := before != nil && (erases(before.Text, note.Text, note.DropText) || erases(before.Owner, note.Owner, note.DropOwner))
	return wire.Written{Kind: "note", Place: wire.Place(note.On), Replaces: replaces}
}

// acceptEvent takes an event as OpenLineage's clients send it.
func (c curation) acceptEvent(ctx context.Context, event map[string]any) (*wire.Imported, error) {
	file, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	return c.importFile(ctx, wire.Import{Kind: wire.ImportOpenLineage, File: file})
}

func listDictionary(ctx context.Context, snapshot Snapshot, values params) (*wire.Dictionary, error) {
	if err := expectCatalog(ctx, snapshot); err != nil {
		return nil, err
	}
	scope, err := scopeOf(snapshot.Engine(), values)
	if err != nil {
		return nil, err
	}
	dictionary := &wire.Dictionary{Answer: answerOf(snapshot, nil)}
	for _, row := range snapshot.Engine().Importer(snapshot.Site()).Rows(scope.Holds) {
		dictionary.Results = append(dictionary.Results, wire.DictionaryRow(row))
	}
	return dictionary, nil
}
