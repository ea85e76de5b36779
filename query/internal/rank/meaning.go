package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/spelling"
	"aurum/query/sentence"
)

// Meanings holds a model's vectors of the tables and the words of one index. One that is not yet computed is nil.
type Meanings struct {
	of      *sentence.Vectors
	version uint64
	// A table has a vector of all that is written about it, and one of the names of its columns.
	tables, headings []sentence.Vector
	words            []string
	vectors          []sentence.Vector
	lacking, all     int
}

// Texts lists what a model must read.
func (x *Index) Texts() []string { return slices.Concat(x.tableTexts(), x.headings(), x.plainWords()) }

func spoken(name string) string {
	return strings.ToLower(strings.Join(slices.Collect(names.Words(name)), " "))
}

// heading has no more columns than the model would read.
func heading(table *catalog.Table) string {
	columns := make([]string, min(len(table.Columns), sentence.MaxTokens/2))
	for i := range columns {
		columns[i] = spoken(table.Columns[i].Name)
	}
	return strings.Join(columns, ", ")
}

func (x *Index) headings() (texts []string) {
	for _, table := range x.catalog.Tables {
		texts = append(texts, heading(table))
	}
	return texts
}

func (x *Index) tableTexts() []string {
	texts := make([]string, len(x.catalog.Tables))
	for table, t := range x.catalog.Tables {
		own, outer := ownName(x.names, uint32(table))
		about := t.Comment
		for _, note := range x.notes()[uint32(table)] {
			if note.kind == InNote && note.column == "" {
				about = note.shown
				break
			}
		}
		texts[table] = strings.TrimSpace(spoken(outer+" "+own) + ": " + about[:min(len(about), maxAboutBytes)] + " " + heading(t))
	}
	return texts
}

// maxAboutBytes of a table's note leave the model room for its columns.
const maxAboutBytes = 240

func (x *Index) plainWords() (words []string) {
	for _, l := range x.lexicons() {
		for _, word := range l.sorted {
			if len(word) >= minStartLetters && spelling.IsLetters(word) {
				words = append(words, word)
			}
		}
	}
	return words
}

// Meanings returns the vectors that a model has so far, or nil without a model.
func (x *Index) Meanings(model *sentence.Vectors) *Meanings {
	if model == nil {
		return nil
	}
	if m := x.meanings.Load(); m != nil && m.of == model && (m.lacking == 0 || m.version == model.Version()) {
		return m
	}
	m := &Meanings{of: model, version: model.Version(), words: x.plainWords()}
	lookUp := func(texts []string) []sentence.Vector {
		vectors := make([]sentence.Vector, len(texts))
		for i, text := range texts {
			if vectors[i], m.all = model.Of(text), m.all+1; vectors[i] == nil {
				m.lacking++
			}
		}
		return vectors
	}
	m.tables, m.headings, m.vectors = lookUp(x.tableTexts()), sentence.Centred(lookUp(x.headings())), lookUp(m.words)
	x.meanings.Store(m)
	return m
}

// Headings returns, by table, what sets the names of its columns apart from other tables'.
func (m *Meanings) Headings() []sentence.Vector { return m.headings }

// OfName returns the mean vector of a name's words, or nil if none has one.
func (m *Meanings) OfName(name string) sentence.Vector {
	var vectors []sentence.Vector
	for _, word := range wordsOf(name) {
		vectors = append(vectors, m.of.Of(word))
	}
	return sentence.Mean(vectors)
}

// Doubt says that the model is not done, or is empty.
func (m *Meanings) Doubt() string {
	if m == nil || m.lacking == 0 {
		return ""
	}
	return fmt.Sprintf("the model has yet to read %d of %d names, so those were compared by their words alone", m.lacking, m.all)
}

type near struct {
	at       int
	likeness float64
}

// nearest returns up to so many vectors that are close to one. Models differ in how alike unrelated texts are, so 0 is
// the mean likeness.
func nearest(to sentence.Vector, all []sentence.Vector, count int, least float64) (found []near) {
	likeness, sum, known := make([]float64, len(all)), 0.0, 0.0
	for i, vector := range all {
		if vector != nil {
			likeness[i] = to.Likeness(vector)
			sum, known = sum+likeness[i], known+1
		}
	}
	usual := sum / (known + sentence.FewTexts)
	for i, l := range likeness {
		if l = (l - usual) / (1 - usual); l > least && all[i] != nil {
			found = append(found, near{i, l})
		}
	}
	slices.SortFunc(found, func(a, b near) int { return cmp.Or(cmp.Compare(b.likeness, a.likeness), a.at-b.at) })
	return found[:min(len(found), count)]
}

// readMeanings reads each word also as those that mean much the same, and returns the tables that are close to the whole question.
func (s *searcher) readMeanings(model *sentence.Vectors) []near {
	m := s.index.Meanings(model)
	if doubt := m.Doubt(); doubt != "" {
		s.warn(doubt)
	}
	texts := []string{s.question.text}
	words := slices.DeleteFunc(slices.Clone(s.clues), func(c *clue) bool {
		return c.isPair || c.weight < 1 || len(c.term) < minStartLetters
	})
	for _, c := range words {
		if model.Of(c.term) == nil {
			texts = append(texts, c.term)
		}
	}
	vectors := model.Embed(texts...)
	for _, c := range words {
		vector := model.Of(c.term)
		if at := slices.Index(texts, c.term); at >= 0 {
			vector = vectors[at]
		}
		for _, n := range nearest(vector, m.vectors, meantWords, leastWordLikeness) {
			c.read(m.words[n.at], when(s.has(c.term), byMeaningToo, byMeaning)*min(1, (n.likeness-leastWordLikeness)/(synonymLikeness-leastWordLikeness)))
		}
	}
	return nearest(vectors[0], m.tables, meantTables, leastTableLikeness)
}
