package join

import (
	"slices"
	"strings"
	"unicode"

	"aurum/profile/names"
)

// How well two words match when they are not equal, and how long the shorter must be.
const (
	insideMatch    = 0.9 // "order" in "salesorder"
	prefixMatch    = 0.7 // "ship" for "shipper"
	shortestInside = 4
	shortestPrefix = 3
	// maxSubjectWords bounds the work of comparing two names.
	maxSubjectWords = 12
)

// label is what the name of a column or a table says.
type label struct {
	subject    []string // the words that say what is named: "customer" of fk_customer_id
	phrase     string   // the subject, run together
	identifier bool     // it has a word such as id or code
	measure    bool     // it ends in a word such as count or price
	spelling   names.Features
}

func newLabel(name string) *label {
	tokens := names.Tokens(name)
	l := &label{spelling: names.FeaturesOf(tokens)}
	for i, word := range tokens {
		if i == len(tokens)-1 {
			l.measure = isMeasureWord(word)
			if stem, cut := cutIdentifier(word); cut {
				word, l.identifier = stem, true
			}
		}
		switch {
		case isIdentifierWord(word):
			l.identifier = true
		case !isFillerWord(word) && len(l.subject) < maxSubjectWords && !slices.Contains(l.subject, word):
			l.subject = append(l.subject, word)
		}
	}
	l.phrase = strings.Join(l.subject, "")
	// "number_of_seats" and "count_teams" count things.
	if len(tokens) > 1 && (tokens[0] == "number" || tokens[0] == "count" || tokens[0] == "total") {
		l.measure, l.identifier = true, false
	}
	return l
}

// cutIdentifier splits words that were run together, such as customerid.
func cutIdentifier(word string) (string, bool) {
	for _, ending := range [...]string{"id", "key", "code"} {
		if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= shortestInside {
			return strings.Join(names.Tokens(stem), ""), true
		}
	}
	return word, false
}

func isIdentifierWord(word string) bool {
	switch word {
	case "id", "key", "code", "number", "pk", "fk", "sk", "reference", "uuid", "guid":
		return true
	}
	return false
}

func isFillerWord(word string) bool {
	switch word {
	case "dim", "fact", "tbl", "table", "stg", "raw", "data", "dataset", "lookup", "of", "the":
		return true
	}
	return len(word) < 2 || !strings.ContainsFunc(word, unicode.IsLetter)
}

func isMeasureWord(word string) bool {
	switch word {
	case "count", "quantity", "amount", "total", "sum", "price", "cost", "rate", "percent", "score", "rating", "rank",
		"level", "age", "size", "length", "width", "height", "weight", "duration", "position", "sequence",
		"year", "month", "week", "day", "hour", "minute", "second", "flag", "version":
		return true
	}
	return false
}

// mentions is how clearly two names speak of the same thing, from 0 to 1.
func (l *label) mentions(other *label) float64 {
	if len(l.subject) == 0 || len(other.subject) == 0 {
		return 0
	}
	shared := (matchedShare(l.subject, other.subject) + matchedShare(other.subject, l.subject)) / 2
	return shared * shared
}

func matchedShare(words, among []string) float64 {
	sum := 0.0
	for _, word := range words {
		best := 0.0
		for _, other := range among {
			best = max(best, wordMatch(word, other))
		}
		sum += best
	}
	return sum / float64(len(words))
}

func wordMatch(short, long string) float64 {
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case short == long:
		return 1
	case len(short) >= shortestInside && len(long)-len(short) >= shortestInside && strings.Contains(long, short):
		return insideMatch
	case len(short) >= shortestPrefix && strings.HasPrefix(long, short):
		return prefixMatch
	}
	return 0
}
