package rank

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"aurum/profile/filetype"
	"aurum/profile/values"
	"aurum/query/internal/spelling"
)

// MaxWords is how many words of a question are sought, without its small ones.
const MaxWords = 64

// minValueDigits is the length from which a number in a question is likelier a value than a count, as in "the top 10".
const minValueDigits = 3

var (
	// openers ask for something when they start a sentence, and name a thing elsewhere.
	openers = strings.Fields("show list find give return tell get display count compute calculate report please")
	// askingWords say what to do with the data more often than which data.
	askingWords = strings.Fields(`many much number count total sum average mean maximum minimum max min highest lowest largest smallest
		greatest biggest least fewest less greater larger higher lower distinct different unique corresponding ascending descending
		alphabetical sorted ordered one two three either also ever every along together well whose without among across per
		table data dataset column information detail`)
	typedWord  = regexp.MustCompile(`[^\s\x{3000}-\x{3003}，；？！]+`)
	possessive = regexp.MustCompile(`(?i)['’]s$|n['’]t$`)
)

// word is what a person typed between two spaces, without the punctuation around it.
type word struct {
	typed      string
	terms      []string // none for a small word
	start, end int      // in the question, with the punctuation
	weight     float64
	// proper marks what is written as a name or a code is.
	proper bool
	// unsought marks one that the limit kept from being sought in values.
	unsought bool
}

type question struct {
	text  string
	words []word
	// cut says that it has more than MaxWords.
	cut bool
}

func readQuestion(text string) *question {
	q, sought := &question{text: text}, 0
	places := typedWord.FindAllStringIndex(text, -1)
	for i, at := range places {
		w := word{typed: trimmed(text[at[0]:at[1]]), start: at[0], end: at[1], weight: 1}
		small, opens := strings.ToLower(w.typed), i == 0 || strings.ContainsAny(text[places[i-1][1]-1:at[0]], ".?!;")
		capital := small != w.typed && (!opens || len(w.typed) > 1 && w.typed == strings.ToUpper(w.typed))
		w.proper = capital && w.typed != "I" || !spelling.IsLetters(w.typed)
		isSmall := english.IsStopWord(small) && (!w.proper || w.typed != strings.ToUpper(w.typed)) ||
			slices.Contains(openers, small) && opens && len(places) > 2
		if !isSmall {
			w.terms = termsOf(w.typed)
		}
		if slices.Contains(askingWords, small) || len(small) < minValueDigits && values.AllDigits([]byte(small)) {
			w.weight = askingWeight
		}
		if sought += len(w.terms); sought > MaxWords {
			w.terms, q.cut = w.terms[:max(0, len(w.terms)-sought+MaxWords)], true
		}
		if q.words = append(q.words, w); q.cut {
			break
		}
	}
	if sought == 0 { // small words are all there is
		for i := range q.words[:min(len(q.words), MaxWords)] {
			q.words[i].terms = termsOf(q.words[i].typed)
		}
	}
	return q
}

func trimmed(typed string) string {
	edge := func(r rune) bool { return unicode.IsPunct(r) || r == '`' }
	inner := strings.TrimFunc(possessive.ReplaceAllString(strings.TrimRightFunc(typed, edge), ""), edge)
	if inner == "" {
		return typed
	}
	if signed := "-" + inner; unicode.IsDigit(rune(inner[0])) && strings.HasPrefix(typed, signed) {
		return signed
	}
	return inner
}

func termsOf(typed string) []string {
	if terms := wordsOf(filetype.Stem(typed)); terms != nil {
		return terms
	}
	return wordsOf(typed)
}

// asksSeveral reports a question that two tables may answer better than one. The parts of one code or address do not count.
func (q *question) asksSeveral() bool {
	words := slices.DeleteFunc(slices.Clone(q.words), func(w word) bool { return w.terms == nil })
	return len(words) > 1 || strings.ContainsFunc(q.text, values.Unspaced)
}

// phrases returns the runs of words that may be one cell: all of a short question, what is in quotes, and names with capitals.
func (q *question) phrases() (spans []span) {
	add := func(s span) {
		if s.end-s.first > 1 && s.end-s.first <= maxPhraseWords && !slices.Contains(spans, s) {
			spans = append(spans, s)
		}
	}
	add(span{0, len(q.words)})
	quoted, named := -1, 0
	for i, w := range q.words {
		written := []rune(strings.TrimRight(q.text[w.start:w.end], ".,;:?!"))
		if len(written) > 0 && unicode.Is(unicode.Quotation_Mark, written[0]) {
			quoted = i
		}
		if len(written) > 0 && quoted >= 0 && unicode.Is(unicode.Quotation_Mark, written[len(written)-1]) {
			add(span{quoted, i + 1})
			quoted = -1
		}
		if !w.proper {
			named = i + 1
		} else if i+1 == len(q.words) || !q.words[i+1].proper || !strings.HasSuffix(q.text[:w.end], w.typed) {
			add(span{named, i + 1})
			named = i + 1
		}
	}
	return spans
}

// maxPhraseWords is the length of the longest cell that is sought whole.
const maxPhraseWords = 16

// span is some neighbouring words of a question.
type span struct{ first, end int }

// typed returns the words with what stands between them.
func (q *question) typed(s span) string {
	if s.end-s.first == 1 {
		return q.words[s.first].typed
	}
	return strings.Trim(q.text[q.words[s.first].start:q.words[s.end-1].end], `"'“”‘’„«»?,;`)
}
