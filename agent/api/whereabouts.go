package api

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query"
	"aurum/query/knowledge"
)

// successorsAmong is how many of a site's newest changes are searched for a successor.
const successorsAmong = 2000

func (h historian) whereabouts(ctx context.Context, snapshot Snapshot, values params) (*wire.Whereabouts, error) {
	engine, name := snapshot.Engine(), values.Get("table")
	found := &wire.Whereabouts{Answer: answerOf(snapshot, nil), State: wire.Present}
	asked, err := engine.Place(name)
	if query.IsUnknownName(err) {
		asked, err = formerName(engine, name, err)
	}
	asked.Column = values.Get("column")
	// Only a name that is not in use leads elsewhere. If the column has gone, its table may not have.
	for _, place := range []knowledge.Place{asked, knowledge.TablePlace(asked.TableID())} {
		if now := presentName(engine, place); err == nil && now.Table != "" && engine.Holds(now) {
			if found.Place = wire.Place(now); now != place {
				found.State = wire.Renamed
			} else if view := engine.Views().Of(now.TableID()); view != nil && !engine.Names().Holds(now) {
				found.State, found.Notes, found.Used = wire.UnreadView, notesIn(engine, view.ID), engine.Views().Using(view.ID) != nil
				for _, column := range view.Columns {
					found.Columns = append(found.Columns, column.Name)
				}
			}
			return found, nil
		}
	}
	if err == nil {
		name, err = presentName(engine, knowledge.TablePlace(asked.TableID())).FullName(), refuse(wire.CodeName, "there is no table %q", name)
	}
	gone, gaps, err := h.findGone(ctx, name, err)
	if err != nil {
		return nil, err
	}
	found.Answer, found.State, found.Place = answerOf(snapshot, gaps), wire.Gone, wire.Place(knowledge.TablePlace(gone.Table))
	found.Gone, found.Columns = new(time.UnixMilli(gone.Time).UTC()), gone.Columns
	found.Notes, found.Used = notesIn(engine, gone.Table), engine.Views().Using(gone.Table) != nil
	gathered := h.sources.Changes(ctx, gone.Table.Site, catalog.ChangeQuery{Limit: successorsAmong})
	if successor, likely := gathered.Successor(engine.Catalog(), knowledge.Place(found.Place)); likely {
		found.Successor = new(wire.Place(successor))
	}
	return found, nil
}

// formerName finds a table among the names that have been given up, or returns unknown.
func formerName(engine *query.Engine, name string, unknown error) (knowledge.Place, error) {
	var former []catalog.TableID
	for _, rename := range engine.Knowledge().Renames() {
		former = append(former, rename.From.TableID())
	}
	if place, err := query.PlaceAmong(outlinesOf(former), name); !query.IsUnknownName(err) {
		return place, err
	}
	return knowledge.Place{}, unknown
}

func outlinesOf(ids []catalog.TableID) (tables []*catalog.Table) {
	for _, id := range slices.Compact(slices.SortedFunc(slices.Values(ids), catalog.CompareTables)) {
		tables = append(tables, &catalog.Table{ID: id})
	}
	return tables
}

func presentName(engine *query.Engine, place knowledge.Place) knowledge.Place {
	if !engine.Holds(place) {
		for _, rename := range engine.Knowledge().Renames() {
			place = rename.Follow(place)
		}
	}
	return place
}

// findGone asks the sites for a table that has vanished. If none has, the error is that of the name.
func (h historian) findGone(ctx context.Context, name string, unknown error) (catalog.TableChange, []query.Gap, error) {
	if fault, ambiguous := errors.AsType[*query.NameError](unknown); ambiguous && fault.MatchCount > 0 {
		return catalog.TableChange{}, nil, unknown
	}
	gathered := h.sources.Changes(ctx, "", catalog.ChangeQuery{Limit: successorsAmong, Gone: path.Base(name)})
	var ids []catalog.TableID
	for _, item := range gathered.Items {
		ids = append(ids, item.Table)
	}
	place, err := query.PlaceAmong(outlinesOf(ids), name)
	if query.IsUnknownName(err) {
		err = unknown
	}
	if err != nil {
		return catalog.TableChange{}, nil, err
	}
	return gathered.Items[slices.Index(ids, place.TableID())], gathered.Gaps, nil
}

func notesIn(engine *query.Engine, table catalog.TableID) []wire.PlacedNote {
	return placedNotes(engine, engine.Notes().Where(func(note *knowledge.Annotation) bool { return !note.IsEdge() && note.On.TableID() == table })...)
}

// strandedPlaces groups the notes on what is not in the snapshot. Those on the columns of such a table go with it.
func strandedPlaces(engine *query.Engine, site string) (places []wire.StrandedPlace) {
	at := map[knowledge.Place]int{}
	for _, note := range engine.Notes().Where(func(note *knowledge.Annotation) bool {
		return (site == "" || note.On.Site == site) && !note.IsEdge() && note.On.Table != "" && !names.IsSchema(note.On.Table) && !engine.Holds(note.On)
	}) {
		gone := note.On
		if table := knowledge.TablePlace(gone.TableID()); !engine.Holds(table) {
			gone = table
		}
		if _, listed := at[gone]; !listed {
			at[gone], places = len(places), append(places, wire.StrandedPlace{On: wire.Place(gone)})
		}
		places[at[gone]].Notes = append(places[at[gone]].Notes, placedNotes(engine, note)...)
	}
	return places
}

func (h historian) stranded(ctx context.Context, snapshot Snapshot, values params) (*wire.Stranded, error) {
	engine, only := snapshot.Engine(), catalog.TableID{}
	if name := values.Get("table"); name != "" {
		number, err := engine.Names().Table(name)
		if err != nil {
			return nil, err
		}
		only = engine.Catalog().Tables[number].ID
	}
	places := strandedPlaces(engine, only.Site)
	if places == nil {
		return &wire.Stranded{Answer: answerOf(snapshot, nil)}, nil
	}
	gathered := h.sources.Changes(ctx, only.Site, catalog.ChangeQuery{Limit: successorsAmong})
	stranded := &wire.Stranded{Answer: answerOf(snapshot, gathered.Gaps)}
	for _, place := range places {
		successor, likely := gathered.Successor(engine.Catalog(), knowledge.Place(place.On))
		if likely {
			place.Successor = new(wire.Place(successor))
		}
		if only.Table == "" || likely && successor.TableID() == only {
			stranded.Results = append(stranded.Results, place)
		}
	}
	return stranded, nil
}

func (c curation) move(ctx context.Context, move wire.Move) (*wire.Answer, error) {
	var rename knowledge.Rename
	err := c.snapshots.Read(ctx, func(snapshot Snapshot) (err error) {
		rename, err = resolveMove(snapshot.Engine(), move)
		return err
	})
	if err == nil {
		_, err = c.log.Write(ctx, knowledge.Entry{Rename: &rename})
	}
	return new(wire.Done()), err
}

func resolveMove(engine *query.Engine, move wire.Move) (rename knowledge.Rename, err error) {
	var gone []*catalog.Table
	for _, place := range strandedPlaces(engine, "") {
		id := knowledge.Place(place.On).TableID()
		if len(gone) == 0 || gone[len(gone)-1].ID != id {
			gone = append(gone, &catalog.Table{ID: id})
		}
		if last := gone[len(gone)-1]; place.On.Column != "" {
			last.Columns = append(last.Columns, catalog.Column{Name: place.On.Column})
		}
	}
	if rename.From, err = query.PlaceAmong(gone, move.From); query.IsUnknownName(err) || err == nil && engine.Holds(rename.From) {
		return rename, refuse(wire.CodeName, "%q names nothing that has notes and has gone: see aurumctl note --stranded", move.From)
	} else if err != nil {
		return rename, err
	}
	if rename.To, err = engine.Place(move.To); err != nil {
		return rename, err
	}
	if from, to := rename.From, rename.To; (knowledge.Target{On: from}).Kind() != (knowledge.Target{On: to}).Kind() || from.Column != "" && from.TableID() != to.TableID() {
		return rename, refuse(wire.CodeBadRequest, "a table's notes move to a table, and a column's to another of its table")
	}
	return rename, nil
}
