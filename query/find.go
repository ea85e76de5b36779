package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"aurum/query/internal/drs"
	"aurum/query/internal/search"
	"aurum/query/knowledge"
)

// MaxSpreadWords is the most words that Find seeks one by one, in different parts of a table.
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

// Weights that rank a table's own name over a column's, that over a value, and words found together over words found apart.
const (
	columnWeight = 0.8
	valueWeight  = 0.7
	spreadWeight = 0.5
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

// Find seeks a text in names, comments, notes and values at once, and returns the best table first.
func (e *Engine) Find(ctx context.Context, text string, vocabulary Vocabulary) ([]FoundTable, []Gap, error) {
	matches := e.findWords(text, vocabulary.glossary)
	for table, spread := range e.findSpread(strings.Fields(text), vocabulary.glossary) {
		if matches[table] == nil {
			matches[table] = spread
		}
	}
	gaps, err := e.findValue(ctx, text, matches)
	if err != nil {
		return nil, nil, err
	}
	found := make([]FoundTable, 0, len(matches))
	for table, all := range matches {
		slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
		found = append(found, FoundTable{table, all})
	}
	slices.SortFunc(found, func(a, b FoundTable) int {
		return cmp.Or(cmp.Compare(b.Matches[0].Score, a.Matches[0].Score), cmp.Compare(len(b.Matches), len(a.Matches)), cmp.Compare(a.Table, b.Table))
	})
	return found, gaps, ctx.Err()
}

// findWords returns, by table, the names, comments and notes that have every word of the term.
func (e *Engine) findWords(term string, glossary search.Glossary) map[uint32][]Match {
	c, matches := e.Catalog(), map[uint32][]Match{}
	for _, hit := range e.words.Find(drs.Tables, term, glossary) {
		text, isRemark := hit.Text()
		words := hit.Matched()
		for _, number := range hit.IDs {
			table := c.Tables[number]
			match := Match{Kind: InTableName, Text: table.ID.Table, Words: words, Score: hit.Certainty}
			if isRemark {
				place := knowledge.TablePlace(table.ID)
				match.Kind, match.Text = remarkKind(text, table.Comment, e.NoteOn(place), e.NoteOn(place.SourcePlace())), text
			}
			matches[number] = append(matches[number], match)
		}
	}
	for _, hit := range e.words.Find(drs.Columns, term, glossary) {
		text, isRemark := hit.Text()
		words := hit.Matched()
		for _, number := range hit.IDs {
			column := c.Column(number)
			match := Match{Kind: InColumnName, Column: column.Name, Text: text, Words: words, Score: hit.Certainty * columnWeight}
			if isRemark {
				match.Kind = remarkKind(text, column.Comment, e.NoteOn(knowledge.ColumnPlace(c.ColumnID(number))))
			}
			table := c.TableOf(number)
			matches[table] = append(matches[table], match)
		}
	}
	return matches
}

func remarkKind(text, comment string, notes ...*knowledge.Annotation) MatchKind {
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
func (e *Engine) findSpread(words []string, glossary search.Glossary) map[uint32][]Match {
	if len(words) < 2 || len(words) > MaxSpreadWords {
		return nil
	}
	spread := map[uint32][]Match{}
	for i, word := range words {
		next := map[uint32][]Match{}
		for table, matches := range e.findWords(word, glossary) {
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

// findValue adds a match for each column that holds the value.
func (e *Engine) findValue(ctx context.Context, value string, matches map[uint32][]Match) ([]Gap, error) {
	hits, missing, err := e.snapshot.Values.Search(ctx, e.snapshot.Key.SearchHashes(value))
	if err != nil {
		return nil, fmt.Errorf("searching values: %w", err)
	}
	c, whole := e.Catalog(), map[uint32]bool{}
	var columns []uint32
	for _, hit := range hits {
		if column, found := c.FindColumn(hit.ID); found {
			columns, whole[column] = append(columns, column), whole[column] || hit.Whole
		}
	}
	slices.Sort(columns)
	for _, column := range slices.Compact(columns) {
		match := Match{Kind: InValue, Column: c.Column(column).Name, Whole: whole[column], Score: valueWeight}
		if !match.Whole {
			match.Score *= wordOfCell
		}
		table := c.TableOf(column)
		matches[table] = append(matches[table], match)
	}
	gaps := gapSet{}
	for _, gap := range missing {
		gaps.add(gap.Reason, gap.Site)
	}
	return gaps.sorted(), nil
}
