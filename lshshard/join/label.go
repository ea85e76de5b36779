package join

import (
	"hash/maphash"
	"slices"
	"strings"
)

// maxSubjectWords bounds the work of comparing two names.
const maxSubjectWords = 12

// label is what the name of a column or a table says.
type label struct {
	subject []string // the words that say what is named: "customer" of fk_customer_id
	sense
	digest uint64 // of both
}

// sense is the rest of a label.
type sense struct {
	phrase     string // the subject, run together
	head       int    // the word of the subject that the others describe: "address" of billing_address_id
	headFirst  bool   // the first word may be the head instead, as in id_tipo_cliente
	module     string // the word before a table's subject that marks its part of an application: "auth" of auth_user
	identifier bool   // it has a word such as id or code
	numbered   bool   // its only such word is "number"
	measure    bool   // it names a quantity or a flag
	role       bool   // it names a person by what they do, as manager and created_by do
	people     bool   // it names people in general
	kin        bool   // it names another row of the same table
	superior   bool   // it names who is above, as manager and reports_to do
	pointing   bool   // it ends as ship_via does
	title      bool   // it is just "name"
	familiar   bool   // it has a word that this package knows
}

// sealed completes a label.
func (l *label) sealed() *label {
	l.digest = maphash.Comparable(digestSeed, l.sense) ^ maphash.String(digestSeed, strings.Join(l.subject, " "))
	return l
}

// columnLabel reads a column's name.
func (v *vocabulary) columnLabel(tokens []string) *label {
	l := &label{sense: sense{head: -1, title: slices.Equal(tokens, []string{"name"})}}
	if l.title {
		return l
	}
	words, identifiers := v.words(tokens), 0
	for i, word := range words {
		l.familiar = l.familiar || isMeasureWord(word) || isKindWord(word)
		l.measure = l.measure || isStatisticWord(word)
		l.role, l.kin, l.superior = l.role || isRoleWord(word), l.kin || isKinWord(word), l.superior || isSuperiorWord(word)
		if !v.identifies(word) {
			l.addToSubject(word)
			continue
		}
		l.numbered = isNumberWord(word) && identifiers == 0
		l.identifier, l.headFirst = true, l.headFirst || i == 0
		if identifiers++; l.head < 0 {
			// What follows an identifier is a role, as in team_id_winner.
			l.head = len(l.subject) - 1
		}
	}
	if len(l.subject) == 0 && identifiers > 1 && words[len(words)-1] == "id" {
		l.subject = words[:1] // code_id
	}
	if last := len(words) - 1; last >= 0 {
		l.measure = l.measure || isMeasureWord(words[last])
		l.pointing = last > 0 && (words[last] == "via" || words[last] == "to" || words[last] == "from")
		if last > 0 && words[last] == "to" {
			l.superior = l.superior || words[last-1] == "report"
			l.role = l.role || l.superior || strings.HasSuffix(words[last-1], "ed")
		}
		if last > 0 && opensMeasure(words[0]) && (identifiers == 0 || identifiers == 1 && words[0] == "number") {
			l.measure, l.identifier = true, false
		}
	}
	if l.head < 0 {
		l.head = len(l.subject) - 1
	}
	l.familiar = l.familiar || l.identifier
	l.phrase = strings.Join(l.subject, "")
	return l
}

// tableLabel reads a table's name.
func (v *vocabulary) tableLabel(tokens []string) *label {
	l := &label{}
	if len(tokens) > 1 && v.modules[tokens[0]] {
		l.module, tokens = tokens[0], tokens[1:]
	}
	var identifiers []string
	for _, token := range tokens {
		for _, word := range v.split(withoutTbl(token)) {
			if isIdentifierWord(word) {
				identifiers = append(identifiers, word)
			} else {
				l.addToSubject(word)
			}
		}
	}
	if last := len(l.subject) - 1; last > 0 && isListWord(l.subject[last]) {
		l.subject = l.subject[:last]
	}
	switch {
	case len(l.subject) > 0:
	case !isFillerWord(l.module):
		l.subject, l.module = []string{l.module}, ""
	default:
		l.subject = identifiers
	}
	l.head, l.phrase = len(l.subject)-1, strings.Join(l.subject, "")
	l.people = l.head >= 0 && isPeopleWord(l.subject[l.head])
	return l
}

func withoutTbl(word string) string {
	if stem, cut := strings.CutPrefix(word, "tbl"); cut && stem != "" {
		return stem
	}
	return word
}

func (l *label) addToSubject(word string) {
	if !isFillerWord(word) && len(l.subject) < maxSubjectWords && !slices.Contains(l.subject, word) {
		l.subject = append(l.subject, word)
	}
}

// blank reports a name that says nothing, such as column_1.
func (l *label) blank() bool { return len(l.subject) == 0 && !l.identifier && !l.title }

// refers reports a name that promises a row elsewhere.
func (l *label) refers() bool { return l.identifier && !l.numbered || l.role || l.kin || l.pointing }
