package query

import (
	"aurum/profile/catalog"
	"aurum/query/knowledge"
)

// Views returns the present views, including those that are not in the snapshot.
func (e *Engine) Views() knowledge.Views {
	if e.views == nil {
		return knowledge.Views{}
	}
	return e.views()
}

// InheritedNotes returns the notes on the columns that a view's column is made from, nearest first.
func (e *Engine) InheritedNotes(place knowledge.Place) (notes []*knowledge.Annotation) {
	for _, origin := range e.Views().Ancestors(place.ColumnID()) {
		if note := e.NoteOn(knowledge.ColumnPlace(origin)); note != nil {
			notes = append(notes, note)
		}
	}
	return notes
}

// addInheritedTexts lets a search find a view's column by the notes on its origins.
func (e *Engine) addInheritedTexts(texts map[uint32][]string) {
	for _, view := range e.Views().All() {
		for _, column := range view.Columns {
			id := catalog.ColumnID{TableID: view.ID, Column: column.Name}
			if number, found := e.Catalog().FindColumn(id); found {
				for _, note := range e.InheritedNotes(knowledge.ColumnPlace(id)) {
					texts[number] = append(texts[number], note.Texts()...)
				}
			}
		}
	}
}
