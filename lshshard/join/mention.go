package join

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// naming is how clearly a column's name speaks of a table or of a key. The examples are of a table address_type.
type naming uint8

const (
	unnamed  naming = iota
	aboutIt         // a word in common, but the column names something else: type_count
	partOfIt        // the column names what the table is only about: address_id
	sameKind        // the same head, described otherwise: phone_type_id
	headOfIt        // the head alone: type_id
	inRole          // all of it, and more words: billing_address_type_id
	allOfIt         // address_type_id; or type_id, in a table named address
)

// mention is what a column's name says of another name.
type mention struct {
	naming naming
	loose  bool  // a word is abbreviated
	helped bool  // the column's own table supplies a word
	words  uint8 // how many words of the other name it accounts for
}

// strength orders mentions, from 0 to about 1. Of two that are alike, the firmer and then the longer comes first.
func (m mention) strength() float64 {
	return (float64(m.naming) - when(m.loose, 0.5) + float64(min(m.words, 4))/8) / float64(allOfIt)
}

func stronger(a, b mention) mention {
	if b.strength() > a.strength() {
		return b
	}
	return a
}

// mentions compares a column's label with a table's or a key's. The column need not repeat the words of its own
// table, and the words of the other's table are no sign of a role.
func (l *label) mentions(other *label, ownTable, otherTable []string) mention {
	switch {
	case l.phrase == "" || other.phrase == "":
		return mention{}
	case l.phrase == other.phrase:
		return mention{naming: allOfIt, words: uint8(len(other.subject))}
	}
	var m mention
	var said, heard uint16 // a bit for each word of the column's name, and of the other, that both have
	for i, word := range l.subject {
		best, at := different, 0
		for j, otherWord := range other.subject {
			if match := matchWords(word, otherWord); match > best {
				best, at = match, j
			}
		}
		if best != different {
			said, heard, m.loose = said|1<<i, heard|1<<at, m.loose || best == abbreviated
		} else if len(other.subject) > 1 && runTogether(word, other.subject) {
			said, heard, m.loose = said|1<<i, 1<<len(other.subject)-1, m.loose || word != other.phrase
		}
	}
	if said == 0 {
		return m
	}
	extra, missing, otherHead := false, false, other.head
	for i, word := range l.subject {
		extra = extra || said&(1<<i) == 0 && word != other.module && matchAmong(word, otherTable) != same
	}
	for j, word := range slices.Backward(other.subject) {
		switch {
		case heard&(1<<j) != 0:
			m.words++
		case matchAmong(word, ownTable) == same:
			if m.helped = true; j == otherHead && !isKindWord(word) {
				otherHead-- // a port_template's port_id may name another template
			} else {
				m.words++
			}
		default:
			missing = true
		}
	}
	switch {
	case said&(1<<l.head) == 0 && (!l.headFirst || said&1 == 0):
		m.naming = aboutIt
	case heard&(1<<max(otherHead, 0)) == 0 && (!l.headFirst && !other.headFirst || heard&1 == 0):
		m.naming = partOfIt
	case missing && extra:
		m.naming = sameKind
	case missing:
		m.naming = headOfIt
	case extra:
		m.naming = inRole
	default:
		m.naming = allOfIt
	}
	return m
}

// wordMatch is how alike two words are.
type wordMatch uint8

const (
	different wordMatch = iota
	abbreviated
	same
)

func matchAmong(word string, others []string) (best wordMatch) {
	for _, other := range others {
		best = max(best, matchWords(word, other))
	}
	return best
}

func matchWords(short, long string) wordMatch {
	if len(short) > len(long) {
		short, long = long, short
	}
	switch {
	case len(short) >= shortestWord && len(long)-len(short) >= shortestPart && strings.HasSuffix(long, short):
		return abbreviated // "user" for "appuser"
	case short[0] != long[0]:
		return different
	case short == long || sharesStem(short, long):
		return same
	case len(short) >= shortestPart && (strings.HasPrefix(long, short) || dropsVowels(short, long)):
		return abbreviated
	}
	return different
}

// sharesStem reports words that differ only in an ending, as plurals and cases do in many languages.
func sharesStem(short, long string) bool {
	const shortestStem, longestEnding = 5, 3
	_, last := utf8.DecodeLastRuneInString(short)
	stem := short[:len(short)-last]
	ending, shared := strings.CutPrefix(long, stem)
	if shared && utf8.RuneCountInString(stem) >= shortestStem && utf8.RuneCountInString(ending) <= longestEnding {
		return true
	}
	ending, shared = strings.CutPrefix(long, short)
	return shared && len(short) >= shortestPart && slices.Contains([]string{"s", "e", "es", "n", "en"}, ending)
}

// dropsVowels reports an abbreviation such as whs for warehouse.
func dropsVowels(short, long string) bool {
	if strings.ContainsAny(short[1:], "aeiou") {
		return false
	}
	for i := range len(short) {
		at := strings.IndexByte(long, short[i])
		if at < 0 || short[i] >= utf8.RuneSelf {
			return false
		}
		long = long[at+1:]
	}
	return true
}

// runTogether reports a word made of the starts of all the words, as cdemo is of customer and demographics.
func runTogether(word string, words []string) bool {
	if len(words) == 0 || word == "" {
		return len(words) == 0 && word == ""
	}
	for n := 1; n <= min(len(word), len(words[0])) && word[n-1] == words[0][n-1]; n++ {
		if runTogether(word[n:], words[1:]) {
			return true
		}
	}
	return false
}
