package config

import (
	"regexp"
	"strings"
	"unicode"
)

// MaxShapes limits a site's own shapes, each of which is tried on every column's sample.
const MaxShapes = 1000

// Shape is a kind of value that a site names itself.
type Shape struct {
	Name    string `mapstructure:"name"`
	Pattern string `mapstructure:"pattern"`
}

// Regexp matches the whole values that have the shape, whatever their letter case.
func (s Shape) Regexp() (*regexp.Regexp, error) {
	// Alone first, so that an error quotes only the user's text, and a stray bracket cannot undo the anchors.
	if _, err := regexp.Compile(s.Pattern); err != nil {
		return nil, err
	}
	return regexp.Compile(`(?i)^(?:` + s.Pattern + `)$`)
}

var shapeName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)

func validateShapes(shapes []Shape) error {
	if len(shapes) > MaxShapes {
		return keyError("shapes", "there may be at most %d shapes", MaxShapes)
	}
	first := map[string]int{}
	for i, shape := range shapes {
		key := itemKey("shapes", i)
		if !shapeName.MatchString(shape.Name) {
			return keyError(key+".name", "expected up to 63 lower-case letters, digits and underscores, such as order_number")
		}
		if earlier, taken := first[shape.Name]; taken {
			return keyError(key+".name", "%q is already the name of shapes[%d]", shape.Name, earlier)
		}
		first[shape.Name] = i
		if err := checkGiven(key+".pattern", shape.Pattern); err != nil {
			return err
		}
		if _, err := shape.Regexp(); err != nil {
			return keyError(key+".pattern", "not an RE2 expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
	}
	return nil
}

func validateGlossary(glossary [][]string) error {
	for i, synonyms := range glossary {
		key := itemKey("glossary", i)
		if len(synonyms) < 2 {
			return keyError(key, "expected two or more words or phrases that mean the same, as [customer, client]")
		}
		for j, phrase := range synonyms {
			if !strings.ContainsFunc(phrase, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				return keyError(itemKey(key, j), "expected a word or a phrase")
			}
		}
	}
	return nil
}

// ReadFunctions returns the text of the file of SRQL functions, which is empty if none is named.
func (c *Config) ReadFunctions() (string, error) {
	if c.Functions == "" {
		return "", nil
	}
	text, err := readFile(c.Functions)
	if err != nil {
		return "", keyError("functions", "cannot read %s: %v", c.Functions, err)
	}
	return strings.TrimPrefix(string(text), "\ufeff"), nil
}
