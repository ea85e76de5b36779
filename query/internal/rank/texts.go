package rank

import (
	"iter"
	"slices"
	"strings"

	"aurum/profile/filetype"
	"aurum/profile/names"
	"aurum/profile/values"
	"aurum/query/internal/naming"
	"aurum/query/internal/search"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// MatchKind is the part of a table that a word was found in.
type MatchKind string

// The kinds of match.
const (
	InTableName  MatchKind = "table"
	InColumnName MatchKind = "column"
	InPlace      MatchKind = "place" // the name of its source, folder or schema
	InComment    MatchKind = "comment"
	InNote       MatchKind = "note"
	InTag        MatchKind = "tag"
	InOwner      MatchKind = "owner"
	InValue      MatchKind = "value"
	InMeaning    MatchKind = "meaning" // the model finds the table as a whole close to the question
	OnRoute      MatchKind = "join"    // it leads from one table that matches to another
)

// MatchKinds lists the kinds of match.
var MatchKinds = []MatchKind{InTableName, InColumnName, InPlace, InComment, InNote, InTag, InOwner, InValue, InMeaning, OnRoute}

// kinds is a set of kinds of match.
type kinds uint16

func (k MatchKind) set() kinds { return 1 << slices.Index(MatchKinds, k) }

// text is one thing that is written about a table.
type text struct {
	kind   MatchKind
	column string // empty for the table itself
	shown  string
	sought string // what is shown, less any file ending
}

// ownName returns a table's name without its folders and endings, and those folders.
func ownName(n *naming.Index, table uint32) (own, outer string) {
	name := n.Plain(table)
	outer = names.Outer(name)
	if own = filetype.Stem(name[len(outer):]); strings.HasSuffix(outer, "#") {
		outer = filetype.Stem(strings.TrimSuffix(outer, "#"))
	}
	return own, outer
}

// namesOf yields a table's names and comments.
func (x *Index) namesOf(table uint32) iter.Seq[text] {
	return func(yield func(text) bool) {
		t := x.catalog.Tables[table]
		own, outer := ownName(x.names, table)
		place := strings.TrimRight(t.ID.Source+"/"+outer, "/.")
		more := yield(text{InTableName, "", t.ID.Table, own}) && yield(text{InPlace, "", place, filetype.Stem(t.ID.Source) + " " + outer}) &&
			yield(text{InComment, "", t.Comment, t.Comment})
		for i := 0; more && i < len(t.Columns); i++ {
			c := &t.Columns[i]
			more = yield(text{InColumnName, c.Name, c.Name, c.Name}) && yield(text{InComment, c.Name, c.Comment, c.Comment})
		}
	}
}

// noteTexts returns, by table, what curators wrote about it, about its columns, and about what holds it.
func noteTexts(s *snapshot.Snapshot) map[uint32][]text {
	texts := map[uint32][]text{}
	add := func(table uint32, column string, note *knowledge.Annotation) {
		for _, said := range note.Texts() {
			kind := InNote
			if said == note.Owner {
				kind = InOwner
			} else if slices.Contains(note.Tags, said) {
				kind = InTag
			}
			if said != "" {
				texts[table] = append(texts[table], text{kind, column, said, said})
			}
		}
	}
	for table, t := range s.Catalog.Tables {
		for _, note := range s.NotesAround(t.ID) {
			add(uint32(table), "", note)
		}
	}
	for column, note := range search.ColumnNotes(s) {
		add(s.Catalog.TableOf(column), s.Catalog.Column(column).Name, note)
	}
	return texts
}

// wordsOf splits a text into the words that are compared: bare, singular and spelt out.
func wordsOf(written string) (words []string) {
	for _, token := range names.Tokens(written) {
		words = append(words, values.Pieces(names.Singular(values.Bare(token)))...)
	}
	return words
}
