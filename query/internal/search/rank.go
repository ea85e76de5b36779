package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/query/internal/drs"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// MaxSpreadWords is the most words that are sought one by one, in different parts of a table.
const MaxSpreadWords = 8

// MatchKind is the part of a table that a text was found in.
type MatchKind string

// The kinds of match.
const (
	InTableName  MatchKind = "table"
	InColumnName MatchKind = "column"
	InComment    MatchKind = "comment"
	InNote       MatchKind = "note"
	InTag        MatchKind = "tag"
	InOwner      MatchKind = "owner"
	InValue      MatchKind = "value"
)

// MatchKinds lists the kinds of match.
var MatchKinds = []MatchKind{InTableName, InColumnName, InComment, InNote, InTag, InOwner, InValue}

// The scores of every search. A name or a cell that is just the term has 1.
const (
	partOfName = 0.5 // a name falls towards this as it gains other words
	inComment  = 0.4
	wordOfCell = 0.5 // a value that is only a word in a longer cell

	// Any match as typed scores over partOfName, so it outranks every synonym, and a synonym every typo.
	bySynonym = partOfName
	byTypo    = bySynonym * partOfName

	// When tables are ranked, a match in the table's own name has the weight 1.
	columnWeight = 0.8
	valueWeight  = 0.7
	lesserTable  = 0.7 // for each step by which its standing is low
	spreadWeight = 0.5 // the words were found in different places
)

// Match is one place where a text was found.
type Match struct {
	Kind   MatchKind
	Column string   // empty for the table itself
	Text   string   // the name, comment, note, tag or owner; empty for a value
	Words  []string // of Text, as written there; shared, and must not be changed
	Whole  bool     // a value is a whole cell, not a word in one
	Score  float64
}

// FoundTable is a table with its matches, best first.
type FoundTable struct {
	Table   uint32
	Matches []Match
}

// Request seeks a text. A Kind keeps the matches of that kind, and a Site the tables of that site.
type Request struct {
	Text string
	Kind MatchKind
	Site string
}

// Results lists tables, best first.
type Results struct {
	Tables []FoundTable
	// Kinds and Sites count the tables that each choice of that filter would give.
	Kinds, Sites map[string]int
}

// rank is the order of tables in every search: by the best match, then by standing, then by the number of matches,
// then as in the catalog. A copy, a summary or a deprecated table counts for less.
func rank(s *snapshot.Snapshot, matches map[uint32][]Match) []FoundTable {
	standings := make(map[uint32]snapshot.Standing, len(matches))
	score := func(f FoundTable) float64 {
		return f.Matches[0].Score * math.Pow(lesserTable, float64(max(-standings[f.Table], 0)))
	}
	found := make([]FoundTable, 0, len(matches))
	for table, all := range matches {
		slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
		found, standings[table] = append(found, FoundTable{table, all}), s.Standing(table)
	}
	slices.SortFunc(found, func(a, b FoundTable) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(standings[b.Table], standings[a.Table]),
			cmp.Compare(len(b.Matches), len(a.Matches)), cmp.Compare(a.Table, b.Table))
	})
	return found
}

// Tables seeks a text in names, comments, notes and values at once.
func (x *Index) Tables(ctx context.Context, r *snapshot.Reader, request Request, glossary Glossary) (*Results, error) {
	matches := x.findWords(r.Snapshot, request.Text, glossary)
	for table, spread := range x.findSpread(r.Snapshot, strings.Fields(request.Text), glossary) {
		if matches[table] == nil {
			matches[table] = spread
		}
	}
	values, err := Values(ctx, r, request.Text)
	if err != nil {
		return nil, err
	}
	for _, column := range drs.Lookup("", drs.Columns, values).Items {
		table := r.Catalog.TableOf(column.ID)
		match := Match{Kind: InValue, Column: r.Catalog.Column(column.ID).Name, Whole: column.Certainty == 1, Score: column.Certainty * valueWeight}
		matches[table] = append(matches[table], match)
	}
	return narrow(r.Catalog, rank(r.Snapshot, matches), request), ctx.Err()
}

// narrow applies the request's filters, and counts the choices of each under the other.
func narrow(c *catalog.Catalog, all []FoundTable, request Request) *Results {
	results := &Results{Kinds: map[string]int{}, Sites: map[string]int{}}
	for _, found := range all {
		site := c.Tables[found.Table].ID.Site
		atSite := request.Site == "" || request.Site == site
		for _, kind := range MatchKinds {
			if atSite && slices.ContainsFunc(found.Matches, func(match Match) bool { return match.Kind == kind }) {
				results.Kinds[string(kind)]++
			}
		}
		found.Matches = slices.DeleteFunc(found.Matches, func(match Match) bool { return request.Kind != "" && match.Kind != request.Kind })
		if len(found.Matches) == 0 {
			continue
		}
		results.Sites[site]++
		if atSite {
			results.Tables = append(results.Tables, found)
		}
	}
	return results
}

// AsTyped keeps the tables whose full name has every word of a text that may be half typed.
// First come the names that start with the text, then those that hold it; among equals, the shortest.
func AsTyped(s *snapshot.Snapshot, tables []uint32, text string) (kept []uint32) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "" {
		return tables
	}
	words, matches := strings.Fields(text), map[uint32][]Match{}
	for _, table := range tables {
		id := s.Catalog.Tables[table].ID
		own, full := strings.ToLower(id.Table), strings.ToLower(id.String())
		score := 1 / float64(2+len(id.Table)) // under 1, so it only parts equals
		switch {
		case full == text || strings.HasPrefix(own, text):
			score += 2
		case strings.Contains(own, text):
			score++
		case slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(full, word) }):
			continue
		}
		matches[table] = []Match{{Kind: InTableName, Score: score}}
	}
	for _, found := range rank(s, matches) {
		kept = append(kept, found.Table)
	}
	return kept
}

// findWords returns, by table, the names, comments and notes that have every word of the term.
func (x *Index) findWords(s *snapshot.Snapshot, term string, glossary Glossary) map[uint32][]Match {
	c, matches := s.Catalog, map[uint32][]Match{}
	for _, hit := range x.find(drs.Tables, term, glossary) {
		words := hit.matched()
		for _, number := range hit.IDs {
			table := s.Catalog.Tables[number]
			match := Match{Kind: InTableName, Text: table.ID.Table, Words: words, Score: hit.Certainty}
			if hit.isComment {
				place := knowledge.TablePlace(table.ID)
				match.Kind, match.Text = textKind(hit.text, table.Comment, s.NoteOn(place), s.NoteOn(place.SourcePlace())), hit.text
			}
			matches[number] = append(matches[number], match)
		}
	}
	for _, hit := range x.find(drs.Columns, term, glossary) {
		words := hit.matched()
		for _, number := range hit.IDs {
			column := c.Column(number)
			match := Match{Kind: InColumnName, Column: column.Name, Text: hit.text, Words: words, Score: hit.Certainty * columnWeight}
			if hit.isComment {
				match.Kind = textKind(hit.text, column.Comment, s.NoteOn(knowledge.ColumnPlace(c.ColumnID(number))))
			}
			table := c.TableOf(number)
			matches[table] = append(matches[table], match)
		}
	}
	return matches
}

func textKind(text, comment string, notes ...*knowledge.Annotation) MatchKind {
	for _, note := range notes {
		switch {
		case note == nil:
		case note.Owner == text:
			return InOwner
		case slices.Contains(note.Tags, text):
			return InTag
		}
	}
	if text == comment {
		return InComment
	}
	return InNote
}

// findSpread returns the tables that have each word somewhere, so that "customer email" finds customers:email.
func (x *Index) findSpread(s *snapshot.Snapshot, words []string, glossary Glossary) map[uint32][]Match {
	if len(words) < 2 || len(words) > MaxSpreadWords {
		return nil
	}
	spread := map[uint32][]Match{}
	for i, word := range words {
		next := map[uint32][]Match{}
		for table, matches := range x.findWords(s, word, glossary) {
			if i == 0 || spread[table] != nil {
				best := slices.MaxFunc(matches, func(a, b Match) int { return cmp.Compare(a.Score, b.Score) })
				best.Score *= spreadWeight
				next[table] = addMatch(spread[table], best)
			}
		}
		spread = next
	}
	return spread
}

// addMatch keeps one match for each place, with the words and the best score of all.
func addMatch(matches []Match, match Match) []Match {
	at := slices.IndexFunc(matches, func(m Match) bool { return m.Kind == match.Kind && m.Column == match.Column && m.Text == match.Text })
	if at < 0 {
		return append(matches, match)
	}
	matches[at].Words = slices.Compact(slices.Concat(matches[at].Words, match.Words))
	matches[at].Score = max(matches[at].Score, match.Score)
	return matches
}

// Values returns the columns that hold any of the terms, whole or as a word, at every site that can be reached.
func Values(ctx context.Context, r *snapshot.Reader, terms ...string) (matches []drs.Match, err error) {
	var hashes []uint64
	var termOf []string
	for _, term := range terms {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, hash := range r.Key.SearchHashes(term) {
			hashes, termOf = append(hashes, hash), append(termOf, term)
		}
	}
	hits, gaps, err := r.Values.Search(ctx, hashes)
	if err != nil {
		return nil, fmt.Errorf("searching values: %w", err)
	}
	r.Lack(gaps...)
	for _, hit := range hits {
		if hit.Hash < 0 || hit.Hash >= len(hashes) {
			return nil, fmt.Errorf("searching values: site %q answered for a value that was not asked for", hit.ID.Site)
		}
		if column, found := r.Catalog.FindColumn(hit.ID); found {
			match := drs.Match{ID: column, Term: termOf[hit.Hash], Certainty: wordOfCell}
			if hit.Whole {
				match.Certainty = 1
			}
			matches = append(matches, match)
		}
	}
	return matches, nil
}
