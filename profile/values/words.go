package values

import (
	"unicode"
	"unicode/utf8"
)

// AppendWords appends the words of a canonical text: what stands between spaces, trimmed of punctuation,
// and the alphanumeric parts of that. They are slices of text, still to be normalised.
func AppendWords(words [][]byte, text []byte) [][]byte {
	if letters, ok := markPlain(text); ok {
		return appendMarked(words, text, letters)
	}
	return appendAnyWords(words, text)
}

func appendAnyWords(words [][]byte, text []byte) [][]byte {
	var start, end, parts int // the current token, and its parts so far
	for i := 0; i < len(text); {
		from := i
		i = skipAlphanumeric(text, i)
		if i > from {
			words = append(words, text[from:i])
			if parts == 0 {
				start = from
				if from > 0 && text[from-1] == '-' && isDigit(text[from]) {
					start-- // a sign is no punctuation
					parts++
				}
			}
			end = i
			parts++
		}
		r, size := ' ', 1
		if i < len(text) && text[i] != ' ' {
			r, size = utf8.DecodeRune(text[i:])
		}
		if i += size; r == ' ' || i >= len(text) || unicode.IsSpace(r) {
			if parts > 1 {
				words = append(words, text[start:end])
			}
			parts = 0
		}
	}
	return words
}

func skipAlphanumeric(text []byte, i int) int {
	for i < len(text) {
		c := text[i]
		if c-'a' < 26 || isDigit(c) {
			i++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) {
			break
		}
		i += size
	}
	return i
}
