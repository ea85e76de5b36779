package join

import (
	"slices"
	"strings"
	"unicode/utf8"

	"aurum/profile/names"
)

// How well two words match when they are not equal, and how long the shorter must be.
const (
	insideMatch    = 0.9  // "order" in "salesorder"
	inflectedMatch = 0.85 // "cliente" and "clienti"
	shortestStem   = 5
	prefixMatch    = 0.7 // "ship" for "shipper"
	shortestInside = 4
	shortestPrefix = 3
	// attributeShare is what is left of a mention when the name goes on to something else.
	attributeShare = 0.3
	// headMention is the least that a role followed by a whole name says, as last_editor_user_id does of users.
	headMention = 0.7
	// maxSubjectWords bounds the work of comparing two names.
	maxSubjectWords = 12
)

// label is what the name of a column or a table says.
type label struct {
	subject    []string // the words that say what is named: "customer" of fk_customer_id
	phrase     string   // the subject, run together
	identifier bool     // it has a word such as id or code
	numbered   bool     // its only such word is "number", which also ends line_number and street_number
	measure    bool     // it ends in a word such as count or price
	role       bool     // it names a person by what they do, as manager and created_by do
	people     bool     // it names people in general
	parent     bool     // it names another row of the same table
	superior   bool     // it names who is above, as manager and reports_to do
	title      bool     // it is just "name"
	derived    bool     // it has a word such as backup or info
	familiar   bool     // it has a word that this package knows
	spelling   names.Features
}

func newLabel(name string) *label {
	tokens := names.Tokens(name)
	l := &label{spelling: names.FeaturesOf(tokens)}
	for i, word := range tokens {
		if stem, cut := strings.CutPrefix(word, "tbl"); cut && stem != "" {
			word = stem
		}
		l.derived = l.derived || isDerivedWord(word)
		l.familiar = l.familiar || isMeasureWord(word) || isKindWord(word)
		if i == len(tokens)-1 {
			l.measure = l.measure || isMeasureWord(word)
			if i > 0 && word == "to" {
				l.superior = l.superior || tokens[i-1] == "report"
				l.role = l.role || l.superior || strings.HasSuffix(tokens[i-1], "ed")
			}
			if stem, cut := cutIdentifier(word); cut {
				word, l.identifier = stem, true
			}
		}
		l.measure = l.measure || isStatisticWord(word)
		l.role, l.people = l.role || isRoleWord(word), isPeopleWord(word)
		l.parent, l.superior = l.parent || word == "parent", l.superior || isSuperiorWord(word)
		switch {
		case isIdentifierWord(word):
			l.identifier = true
		case !isFillerWord(word) && len(l.subject) < maxSubjectWords && !slices.Contains(l.subject, word):
			l.subject = append(l.subject, word)
		}
	}
	if l.title = slices.Equal(tokens, []string{"name"}); l.title {
		l.subject = nil
	}
	l.phrase = strings.Join(l.subject, "")
	// "number_of_seats" and "count_teams" count things.
	if len(tokens) > 1 && (tokens[0] == "number" || tokens[0] == "count" || tokens[0] == "total") {
		l.measure, l.identifier = true, false
	}
	l.familiar = l.familiar || l.identifier
	l.numbered = l.identifier && tokens[len(tokens)-1] == "number" && !slices.ContainsFunc(tokens[:len(tokens)-1], isIdentifierWord)
	return l
}

// blank reports a name that says nothing, such as column_1.
func (l *label) blank() bool { return len(l.subject) == 0 && !l.identifier && !l.title }

// mentions is how clearly two names speak of the same thing, from 0 to 1.
func (l *label) mentions(other *label) float64 {
	if len(l.subject) == 0 || len(other.subject) == 0 {
		return 0
	}
	mine, theirs := matchedShare(l.subject, other.subject), matchedShare(other.subject, l.subject)
	if mine == 0 || mine < 1 && theirs < 1 && l.sharesOnlyKind(other) {
		return 0
	}
	shared := (mine + theirs) / 2
	return shared * shared
}

// sharesOnlyKind reports names such as tax_type and phone_type.
func (l *label) sharesOnlyKind(other *label) bool {
	last := len(l.subject) - 1
	return last > 0 && isKindWord(l.subject[last]) && matchedShare(l.subject[:last], other.subject) == 0
}

// pointsAt is like mentions, but knows that film_runtime and film_type_id are facts about a film.
func (l *label) pointsAt(other *label) float64 {
	mention := l.mentions(other)
	if mention == 0 {
		return 0
	}
	last := l.subject[len(l.subject)-1:]
	if (!l.identifier || isKindWord(last[0])) && matchedShare(last, other.subject) == 0 {
		return mention * attributeShare
	}
	if l.identifier && strings.HasSuffix(l.phrase, other.phrase) && !isKindWord(last[0]) && matchedShare(other.subject, l.subject) == 1 {
		return max(mention, headMention)
	}
	return mention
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
	case sharesStem(short, long):
		return inflectedMatch
	case len(short) >= shortestPrefix && strings.HasPrefix(long, short):
		return prefixMatch
	}
	return 0
}

// sharesStem reports words that differ only in an ending, as plurals and cases do in many languages.
func sharesStem(short, long string) bool {
	const longestEnding = 2
	_, last := utf8.DecodeLastRuneInString(short)
	stem := short[:len(short)-last]
	ending, shared := strings.CutPrefix(long, stem)
	return shared && utf8.RuneCountInString(stem) >= shortestStem && utf8.RuneCountInString(ending) <= longestEnding+1
}
