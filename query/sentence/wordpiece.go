package sentence

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenizer is what tokenizer.json says of a WordPiece tokenizer.
type tokenizer struct {
	Normalizer struct {
		Lowercase    bool  `json:"lowercase"`
		StripAccents *bool `json:"strip_accents"`
	} `json:"normalizer"`
	Model struct {
		Vocabulary map[string]int `json:"vocab"`
	} `json:"model"`
}

// maxWordRunes is the longest word that WordPiece takes apart.
const maxWordRunes = 100

// tokens returns the numbers of a text's pieces between the marks of its start and end, at most so many in all.
func (t *tokenizer) tokens(text string, most int) []int {
	tokens := []int{t.Model.Vocabulary["[CLS]"]}
	for word := range strings.FieldsSeq(t.spaced(text)) {
		if tokens = t.appendPieces(tokens, word); len(tokens) >= most {
			break
		}
	}
	return append(tokens[:min(len(tokens), most-1)], t.Model.Vocabulary["[SEP]"])
}

// spaced cleans a text, and puts spaces around whatever is a word by itself.
func (t *tokenizer) spaced(text string) string {
	bare := *cmp.Or(t.Normalizer.StripAccents, &t.Normalizer.Lowercase)
	if bare {
		text = norm.NFD.String(text)
	}
	if t.Normalizer.Lowercase {
		text = strings.ToLower(text)
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == utf8.RuneError || unicode.Is(unicode.C, r) || bare && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Han, r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// appendPieces takes the longest known piece each time. A word with any part left over is unknown as a whole.
func (t *tokenizer) appendPieces(tokens []int, word string) []int {
	first, lead := len(tokens), ""
	for rest := word; rest != ""; lead = "##" {
		end, token, known := len(rest), 0, false
		for short := utf8.RuneCountInString(word) <= maxWordRunes; short && end > 0; end-- {
			if token, known = t.Model.Vocabulary[lead+rest[:end]]; known {
				break
			}
		}
		if !known {
			return append(tokens[:first], t.Model.Vocabulary["[UNK]"])
		}
		tokens, rest = append(tokens, token), rest[end:]
	}
	return tokens
}
