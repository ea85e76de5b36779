package query

import (
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/knowledge"
)

// OwnersOf lists who looks after some columns of a table: their owners, and the nearest owner of the table, its schema
// or its source.
func (e *Engine) OwnersOf(id catalog.TableID, columns ...string) (owners []string) {
	add := func(place knowledge.Place) bool {
		note := e.NoteOn(place)
		if note != nil && note.Owner != "" && !slices.Contains(owners, note.Owner) {
			owners = append(owners, note.Owner)
		}
		return note != nil && note.Owner != ""
	}
	for _, column := range columns {
		add(knowledge.ColumnPlace(catalog.ColumnID{TableID: id, Column: column}))
	}
	for _, id.Table = range slices.Concat([]string{id.Table}, names.Schemas(id.Table), []string{""}) {
		if add(knowledge.TablePlace(id)) {
			break
		}
	}
	return owners
}

// QueriesOf counts the known queries, of all sources, that read a table or a column.
func (e *Engine) QueriesOf(place knowledge.Place) int { return e.built.Usage.Reads[place] }

// Coverage is what lineage and impact have looked at. Whatever else reads a table is not known to them.
type Coverage struct {
	// Views and Imported count definitions, and Withheld the views whose names stay at their sites.
	Views, Imported, Withheld int
	// Queries were counted, and Skipped could not be traced.
	Queries, Skipped int
	Untraced         []*knowledge.SavedView
	// NoViews and NoQueries are the sources that were asked for theirs in vain.
	NoViews, NoQueries []knowledge.Place
}

// Coverage says what is known of how tables are used.
func (e *Engine) Coverage() (c Coverage) {
	for _, view := range e.Views().All() {
		if view.Kind.IsView() {
			c.Views++
		} else {
			c.Imported++
		}
		if view.Untraced != "" {
			c.Untraced = append(c.Untraced, view)
		}
	}
	for _, survey := range e.built.Surveys {
		c.Withheld, c.Queries, c.Skipped = c.Withheld+survey.WithheldViews, c.Queries+survey.Queries, c.Skipped+survey.Skipped
		if survey.ViewsFailed {
			c.NoViews = append(c.NoViews, survey.Source)
		}
		if survey.QueriesFailed {
			c.NoQueries = append(c.NoQueries, survey.Source)
		}
	}
	return c
}
