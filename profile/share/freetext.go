package share

import (
	"bytes"
	"regexp"

	"aurum/profile/catalog"
	"aurum/profile/shapes"
	"aurum/profile/source"
)

// secretMarks start tokens and keys of well-known kinds.
var secretMarks = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]{8,}\.|(?:Bearer|Basic) [\w+/.=-]{16}|A[KS]IA[A-Z\d]{16}|PRIVATE KEY-|://[^/\s:@]+:[^/\s@]+@|` +
	`\b(?:gh[pousr]_|github_pat_|xox[abp]-|[sr]k_live_)\w{8}`)

// secretHints spare most text that pattern.
var secretHints = []string{"eyJ", "Bearer ", "Basic ", "KIA", "SIA", "PRIVATE", "@", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_", "xox", "_live_"}

// FreeText looks inside every value of a column that may hold anything, as a log's do. One sensitive value is enough,
// where a sample of whole values would miss it. The zero value has seen none.
type FreeText struct {
	kind           string
	fields         source.Fields
	cards, numbers int
	pattern        []byte
}

// Add takes one value.
func (f *FreeText) Add(text []byte) {
	if f.kind != "" {
		return
	}
	for _, hint := range secretHints {
		if len(text) > len(hint) && bytes.Contains(text, []byte(hint)) {
			if secretMarks.Match(text) {
				f.kind = secrets
			}
			break
		}
	}
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && isWordByte(text[at]) {
			at++
		}
		if at > start {
			f.addWord(text, start, at)
		}
		at++
	}
}

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' || c == '+' || c == '.'
}

// addWord notes a word that labels a value, or that starts a number.
func (f *FreeText) addWord(text []byte, start, end int) {
	const shortest, longest = len("999-99-9999"), 42
	word, after := bytes.TrimRight(text[start:end], "."), bytes.TrimLeft(text[end:min(end+3, len(text))], `"'`)
	switch {
	case len(word) == 0:
	case word[0]|0x20-'a' < 26 && len(after) > 0 && (after[0] == '=' || after[0] == ':' && isLabel(word, text[end:])):
		f.fields.Add(word)
	case word[0] > '9':
		if len(word) > shortest && len(word) < longest && word[2]-'0' < 10 && shapes.IsIBAN(bytes.ToLower(word)) {
			f.kind = bankAccounts
		}
	case len(word) >= shortest && len(word) < longest:
		f.addNumber(word)
	case len(word) == len("9999") && len(text)-start >= len("9999 9999 9999 9999") && text[end] == ' ':
		if grouped := text[start : start+len("9999 9999 9999 9999")]; grouped[9] == ' ' && grouped[14] == ' ' {
			f.addNumber(grouped)
		}
	}
}

// isLabel tells a key before a colon from a host or a URL's scheme.
func isLabel(word, after []byte) bool {
	return !bytes.ContainsAny(word, "0123456789.") && (after[0] != ':' || bytes.HasPrefix(after, []byte(": ")))
}

func (f *FreeText) addNumber(number []byte) {
	f.pattern = f.pattern[:0]
	digits := 0
	for _, c := range number {
		if c-'0' < 10 {
			c, digits = '9', digits+1
		} else if c|0x20-'a' < 26 {
			return
		}
		f.pattern = append(f.pattern, c)
	}
	if digits >= len("9999999999999") && number[0] > '1' && bytes.IndexByte(number, '.') < 0 {
		if f.numbers++; shapes.IsCardNumber(number) {
			f.cards++
		}
	}
	for _, form := range forms {
		if digits < len(number) && form.label != cardNumbers && form.pattern.Match(f.pattern) {
			f.kind = form.label
		}
	}
}

// Trace notes in a column what its values held.
func (f *FreeText) Trace(column *source.Column) {
	if f.fields.Trace(column, "", ""); f.kind == "" && f.cards > 0 && 100*f.cards >= shapes.MinCardPercent*f.numbers {
		f.kind = cardNumbers
	}
	if f.kind != "" {
		column.Trace(catalog.Provenance{Sensitive: f.kind})
	}
}
