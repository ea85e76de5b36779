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
	// attributeShare is what is left of a mention when the name goes on to something else.
	attributeShare = 0.3
	// maxSubjectWords bounds the work of comparing two names.
	maxSubjectWords = 12
)

// label is what the name of a column or a table says.
type label struct {
	subject    []string // the words that say what is named: "customer" of fk_customer_id
	phrase     string   // the subject, run together
	identifier bool     // it has a word such as id or code
	measure    bool     // it ends in a word such as count or price
	role       bool     // it names a person by what they do, as manager and created_by do
	people     bool     // it names people in general
	parent     bool     // it names another row of the same table
	title      bool     // it is just "name"
	spelling   names.Features
}

func newLabel(name string) *label {
	tokens := names.Tokens(name)
	l := &label{spelling: names.FeaturesOf(tokens)}
	for i, word := range tokens {
		if i == len(tokens)-1 {
			l.measure = l.measure || isMeasureWord(word)
			if stem, cut := cutIdentifier(word); cut {
				word, l.identifier = stem, true
			}
		}
		l.measure = l.measure || isStatisticWord(word)
		l.role, l.people = l.role || isRoleWord(word), isPeopleWord(word)
		l.parent = l.parent || word == "parent"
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
	case "dim", "fact", "tbl", "table", "stg", "raw", "data", "dataset", "lookup", "column", "unnamed",
		"of", "the", "from", "to", "via", "by":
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

func isStatisticWord(word string) bool {
	switch word {
	case "min", "max", "minimum", "maximum", "mean", "median", "average":
		return true
	}
	return false
}

func isKindWord(word string) bool {
	switch word {
	case "type", "kind", "status", "category", "class", "group", "name", "date":
		return true
	}
	return false
}

func isRoleWord(word string) bool {
	switch word {
	case "manager", "supervisor", "boss", "head", "owner", "author", "creator", "assignee", "approver", "reviewer",
		"rep", "representative", "salesperson", "by":
		return true
	}
	return false
}

func isPeopleWord(word string) bool {
	switch word {
	case "employee", "staff", "user", "person", "member":
		return true
	}
	return false
}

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
	case len(short) >= shortestPrefix && strings.HasPrefix(long, short):
		return prefixMatch
	}
	return 0
}
