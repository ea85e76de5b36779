package share

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/names"
	"aurum/profile/shapes"
)

const (
	// minSensitivePercent is the share of a column's values that must have a telling pattern.
	minSensitivePercent = 20
	// maxPhraseWords is the most words that a phrase is made of.
	maxPhraseWords = 3
)

// kind is the names of one sort of sensitive column, in one grammar.
type kind struct {
	grammar
	label string
	// phrases may stand anywhere among a name's words, endings only last, and stems even within a word.
	phrases, endings map[string]bool
	stems            []string
	// unless lists words, or the ends of compounds, that give a name another sense.
	unless []string
}

// grammar says how the other words of a name bear on a telling one.
type grammar struct {
	// asides, after a telling word, make a column a key or a fact about the thing: phone_number_type_id, password_length.
	asides map[string]bool
	// fillers add nothing to the end of a name, and links nothing anywhere.
	fillers, links map[string]bool
	// headFirst says that an aside may also lead: tipo_telefono.
	headFirst bool
}

var sensitiveShapes = map[string]string{shapes.IBAN: bankAccounts, shapes.Phone: phoneNumbers}

// sensitiveKind says why a column should share only its schema, or is empty.
func sensitiveKind(tableNames []string, column *catalog.Column) string {
	if column.Type == catalog.Boolean {
		return ""
	}
	if label := sensitiveName(tableNames, column.Name, column.Type.Temporal()); label != "" {
		return "its name suggests " + label
	}
	if label := sensitiveValues(column); label != "" {
		return "its values look like " + label
	}
	return ""
}

// sensitiveName reads a name that says nothing by itself, as in salaries.amount, after each step of its table's names.
func sensitiveName(tableNames []string, name string, temporal bool) string {
	words := wordsOf(name)
	readings := [][]string{words}
	if len(words) == 1 && foreign.fillers[words[0]] {
		for _, step := range strings.FieldsFunc(strings.Join(tableNames, "/"), func(r rune) bool { return r == '/' || r == '#' }) {
			for _, stem := range []string{names.TableStem(step), filetype.Stem(step)} {
				readings = append(readings, append(wordsOf(stem), "amount"), append(wordsOf(stem), words[0]))
			}
		}
	}
	for i := range kinds {
		if k := &kinds[i]; (k.label == birthDates || !temporal) && slices.ContainsFunc(readings, k.names) {
			return k.label
		}
	}
	return ""
}

func sensitiveValues(column *catalog.Column) string {
	if column.CardNumbers {
		return cardNumbers
	}
	if from := column.Provenance; from != nil && from.Sensitive != "" {
		return from.Sensitive
	}
	for _, shape := range column.Shapes {
		if label, found := sensitiveShapes[shape.Label]; found {
			return label
		}
	}
	least := minSensitivePercent
	if from := column.Provenance; from != nil && len(from.Fields) > 0 {
		least = 1 // one field's values are few among those of the others
	}
	for _, form := range forms {
		percent := 0
		for _, pattern := range column.Patterns {
			if form.pattern.MatchString(pattern.Label) {
				percent += int(pattern.Percent)
			}
		}
		if percent >= least {
			return form.label
		}
	}
	return ""
}

// wordsOf leaves out accents and numbers.
func wordsOf(name string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(strings.ReplaceAll(name, "ß", "ss")))
	return slices.DeleteFunc(names.Tokens(plain), func(word string) bool { return word[0] >= '0' && word[0] <= '9' })
}

func (k *kind) names(words []string) bool {
	if k.links != nil {
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return k.links[word] })
	}
	if k.headFirst && len(words) > 0 && k.asides[words[0]] {
		return false
	}
	if slices.ContainsFunc(words, k.excepts) {
		return false
	}
	last := true
	for end := len(words); end > 0; end-- {
		word := words[end-1]
		for start := max(0, end-maxPhraseWords); start < end; start++ {
			phrase := strings.Join(words[start:end], "")
			if k.phrases[phrase] || (last && k.endings[phrase]) || slices.Contains(k.stems, phrase) {
				return true
			}
		}
		if k.within(word) {
			return true
		}
		if k.asides[word] {
			break
		}
		last = last && k.fillers[word]
	}
	return false
}

func (k *kind) excepts(word string) bool {
	return slices.ContainsFunc(k.unless, func(other string) bool { return strings.HasSuffix(word, other) })
}

// within looks into a name that is written as one word, such as basesalary or Bruttogehalt.
func (k *kind) within(word string) bool {
	return slices.ContainsFunc(k.stems, func(stem string) bool {
		_, rest, found := strings.Cut(word, stem)
		for at := range len(rest) {
			if k.asides[rest[at:]] {
				return false
			}
		}
		return found
	})
}
