// Package inert keeps users' text from acting on a terminal or a spreadsheet.
package inert

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape spells out the characters that could move the cursor, restyle a terminal or reorder a line.
func Escape(text string) string {
	if !strings.ContainsFunc(text, unsafeRune) && utf8.ValidString(text) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafeRune(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func unsafeRune(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// NoFormula puts an apostrophe before text that a spreadsheet would run.
func NoFormula(text string) string {
	if start := strings.TrimLeftFunc(text, unicode.IsSpace); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
