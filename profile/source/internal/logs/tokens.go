package logs

import (
	"bytes"
	"regexp"
	"strings"
	"time"
)

// class is what a token looks like.
type class uint8

const (
	mixed class = iota // of a field whose tokens differ in class
	word
	coded // it has a digit
	level
	moment
)

// token is a run of a line between formatting characters, or what quotes or brackets hold.
type token struct {
	// before is the formatting characters since the last token, without spaces.
	before string
	text   []byte
	start  int // in the line, with its opening quote or bracket
	class  class
}

// maxBracketed is the longest text in brackets that is one token.
const maxBracketed = 200

const clock = `\d\d?:\d\d:\d\d(?:[.,]\d+)?`

var (
	momentPattern = regexp.MustCompile(`^(?:\d{4}[-/.]\d\d[-/.]\d\d(?:T|  ?)|\d\d?[-/.](?:\d\d?|[A-Z][a-z]{2})[-/.]\d{2,4}[ :]|(?:[A-Z][a-z]{2},? )?[A-Z][a-z]{2} +\d\d?(?:, \d{4})? )?` +
		clock + `(?: ?[AP]M\b)?(?:Z| ?[+-]\d\d:?\d\d\b| UTC\b)?`)
	year   = regexp.MustCompile(`^ (?:19|20)\d\d\b`)
	levels = regexp.MustCompile(`^(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRIT(?:ICAL)?|FATAL|PANIC|FINE|LOG|[Tt]race|[Dd]ebug|[Ii]nfo|[Nn]otice|[Ww]arn(?:ing)?|[Ee]rror|[Cc]rit(?:ical)?|[Ff]atal)$`)
)

// tokenizer walks one line.
type tokenizer struct {
	line []byte
	at   int
}

// formats reports whether the byte at an offset sets tokens apart. A colon does only at a token's end.
func (t *tokenizer) formats(at int) bool {
	switch t.line[at] {
	case ' ', '\t', '[', ']', '(', ')', '{', '}', '<', '>', ',', ';', '|', '=', '"':
		return true
	case ':':
		return at+1 == len(t.line) || t.line[at+1] == ' ' || t.line[at+1] == '\t' || at > 0 && strings.IndexByte(`])"`, t.line[at-1]) >= 0
	}
	return false
}

// next returns the next token. At the line's end it fails, and the token holds the formatting characters that close it.
func (t *tokenizer) next() (token, bool) {
	var room [8]byte
	before := room[:0]
	for ; t.at < len(t.line) && t.formats(t.at); t.at++ {
		c := t.line[t.at]
		if c == ' ' || c == '\t' && len(before) == 0 && t.at == 0 {
			continue
		}
		if end := t.closing(c); end > 0 {
			found := token{before: string(append(before, c)), text: t.line[t.at+1 : end], start: t.at}
			found.class, t.at = classOf(found.text), end+1
			return found, true
		}
		before = append(before, c)
	}
	found := token{before: string(before), start: t.at}
	if size := momentSize(t.line[t.at:]); size > 0 {
		found.text, found.class, t.at = t.line[t.at:t.at+size], moment, t.at+size
		if t.at < len(t.line) && t.line[t.at] == ':' {
			t.at++
		}
		return found, true
	}
	for t.at < len(t.line) && !t.formats(t.at) {
		t.at++
	}
	found.text = t.line[found.start:t.at]
	found.class = classOf(found.text)
	return found, len(found.text) > 0
}

// closing returns where the quote or bracket at the current offset is closed, if all that it holds is one token.
func (t *tokenizer) closing(opening byte) int {
	rest := t.line[t.at+1:]
	switch {
	case opening == '"' && (t.at == 0 || t.line[t.at-1] != '\\'):
		for i := 0; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case '"':
				return t.at + 1 + i
			}
		}
	case opening == '[':
		rest = rest[:min(len(rest), maxBracketed)]
		if end := bytes.IndexAny(rest, "[]="); end >= 0 && rest[end] == ']' {
			if size := momentSize(rest); size == 0 || size == end {
				return t.at + 1 + end
			}
		}
	}
	return 0
}

// momentSize is the length of the time with which some text starts, or zero.
func momentSize(text []byte) int {
	const colonWithin, longest = len("Wed, Mar 11, 2024 10:"), 64
	if len(text) == 0 || text[0] > 'Z' || bytes.IndexByte(text[:min(len(text), colonWithin)], ':') < 0 {
		return 0
	}
	size := len(momentPattern.Find(text[:min(len(text), longest)]))
	if size > 0 && text[0] > '9' {
		size += len(year.Find(text[size:min(len(text), longest)]))
	}
	return size
}

func classOf(text []byte) class {
	switch {
	case bytes.ContainsAny(text, "0123456789"):
		if momentSize(text) == len(text) {
			return moment
		}
		return coded
	case len(text) <= len("CRITICAL ") && levels.Match(bytes.TrimSpace(text)):
		return level
	}
	return word
}

// spellMoment writes the times of Apache, C and Java as ISO text. One without a year stays as it is.
func spellMoment(text []byte) []byte {
	if len(text) > len("2006-01-02 1") && text[4] == '-' && text[11] != ' ' {
		return bytes.Replace(text, []byte(","), []byte("."), 1)
	}
	for _, layout := range []string{"02/Jan/2006:15:04:05 -0700", time.ANSIC, "02-Jan-2006 15:04:05", "2006/01/02 15:04:05", time.DateTime} {
		if at, err := time.Parse(layout, string(text)); err == nil {
			return at.UTC().AppendFormat(nil, "2006-01-02 15:04:05.999999999")
		}
	}
	return text
}

// isKey reports whether a word may name a field.
func isKey(text []byte) bool {
	const longest = 64
	for i, c := range text {
		if c|0x20-'a' >= 26 && c != '_' && (i == 0 || c-'0' >= 10 && c != '.' && c != '-') {
			return false
		}
	}
	return len(text) > 0 && len(text) <= longest
}

// eachLabelled visits the values in free text that follow a word. Firm says that = or : stands between them.
func eachLabelled(text []byte, visit func(label []byte, value token, firm bool)) {
	t := tokenizer{line: text}
	var last token
	for found, more := t.next(); more; found, more = t.next() {
		sign := strings.TrimRight(found.before, `"[`)
		if firm := sign == "=" || sign == ":" && found.class != word; isKey(last.text) && (firm || sign == "" && found.class == coded && last.class == word) {
			if !strings.HasSuffix(found.before, `"`) {
				found.text = bytes.TrimRight(bytes.TrimPrefix(found.text, []byte("#")), ".")
			}
			visit(last.text, found, firm)
			found.text = nil
		}
		last = found
	}
}
