package search

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// WithNotes returns an index that also searches a snapshot's notes, as it does comments.
// They have an index of their own, so a new note does not cost indexing every name again.
func (x *Index) WithNotes(s *snapshot.Snapshot) *Index {
	next := *x
	next.tableNotes = sync.OnceValue(func() *wordIndex { return indexNotes(tableNotes(s)) })
	next.columnNotes = sync.OnceValue(func() *wordIndex { return indexNotes(columnNotes(s)) })
	return &next
}

// tableNotes gives a table the texts of its own note, and of its source's.
func tableNotes(s *snapshot.Snapshot) map[uint32][]string {
	texts := map[uint32][]string{}
	for number, table := range s.Catalog.Tables {
		place := knowledge.TablePlace(table.ID)
		for _, note := range [...]*knowledge.Annotation{s.NoteOn(place), s.NoteOn(place.SourcePlace())} {
			if note != nil {
				texts[uint32(number)] = append(texts[uint32(number)], note.Texts()...)
			}
		}
	}
	return texts
}

// ColumnNotes yields each column with its own note, those on its edges, and those that it inherits.
func ColumnNotes(s *snapshot.Snapshot) iter.Seq2[uint32, *knowledge.Annotation] {
	return func(yield func(uint32, *knowledge.Annotation) bool) {
		more := true
		add := func(place knowledge.Place, note *knowledge.Annotation) {
			if column, found := s.Catalog.FindColumn(place.ColumnID()); more && found && place.Column != "" {
				more = yield(column, note)
			}
		}
		for _, note := range s.Notes().All() {
			add(note.On, note)
			add(note.To, note)
			for _, member := range s.Members(note.On) {
				add(knowledge.ColumnPlace(catalog.ColumnID{TableID: s.Catalog.Tables[member].ID, Column: note.On.Column}), note)
			}
		}
		for _, view := range s.Views().All() {
			for _, column := range view.Columns {
				place := knowledge.ColumnPlace(catalog.ColumnID{TableID: view.ID, Column: column.Name})
				for _, note := range s.InheritedNotes(place) {
					add(place, note)
				}
			}
		}
	}
}

func columnNotes(s *snapshot.Snapshot) map[uint32][]string {
	texts := map[uint32][]string{}
	for column, note := range ColumnNotes(s) {
		texts[column] = append(texts[column], note.Texts()...)
	}
	return texts
}

func indexNotes(texts map[uint32][]string) *wordIndex {
	index, numbers := newWordIndex(), map[phraseKey]uint32{}
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		for _, text := range texts[id] {
			index.addPhrase(numbers, phraseKey{text, true}, id)
		}
	}
	index.indexVocabulary()
	return index
}

// wordsOf returns the indexes that a search at one grain reads.
func (x *Index) wordsOf(grain drs.Grain) []*wordIndex {
	names, notes := x.columnWords, x.columnNotes
	if grain == drs.Tables {
		names, notes = x.tableWords, x.tableNotes
	}
	if notes == nil {
		return []*wordIndex{names()}
	}
	return []*wordIndex{names(), notes()}
}

// hasWord reports whether any name, comment or note has a word, which is then no typo.
func (x *Index) hasWord(word string) bool {
	has := func(w *wordIndex) bool { return w.byWord[word] != nil }
	return slices.ContainsFunc(x.wordsOf(drs.Tables), has) || slices.ContainsFunc(x.wordsOf(drs.Columns), has)
}
