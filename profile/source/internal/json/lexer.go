package json

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"aurum/profile/source/internal/nested"
)

const bufferBytes = 64 << 10

// token is a punctuation mark as itself, or one of the constants.
type token byte

const (
	tokenEnd token = iota // of the text, or after a fault
	tokenString
	tokenNumber
	tokenBoolean
	tokenNull
)

// lexer splits UTF-8 text into tokens. It takes what jsontext refuses: Python's NaN and Infinity, comments, and raw
// line ends in strings. It also bounds a token's size, and puts no key or value in its errors.
type lexer struct {
	reader io.Reader
	buffer []byte
	rest   []byte
	line   int // of the buffer's start, from 0
	offset int64
	ended  bool
	text   []byte // of the last string, number or boolean
	err    error
}

func (l *lexer) fail(cause error) token {
	if l.err == nil {
		used := len(l.buffer) - len(l.rest)
		line := l.line + bytes.Count(l.buffer[:used], []byte{'\n'}) + 1
		l.err = fmt.Errorf("line %d, byte %d: %w", line, l.offset+int64(used), cause)
	}
	return tokenEnd
}

// more reports whether a byte is at hand.
func (l *lexer) more() bool { return len(l.rest) > 0 || l.fill() }

func (l *lexer) fill() bool {
	if len(l.text) > nested.MaxCellBytes {
		l.fail(nested.ErrCell)
	}
	for len(l.rest) == 0 && !l.ended && l.err == nil {
		l.line += bytes.Count(l.buffer, []byte{'\n'})
		l.offset += int64(len(l.buffer))
		n, err := l.reader.Read(l.buffer[:cap(l.buffer)])
		l.buffer = l.buffer[:n]
		l.rest = l.buffer
		if l.ended = err != nil; l.ended && !errors.Is(err, io.EOF) {
			l.err = err
		}
	}
	return len(l.rest) > 0
}

func (l *lexer) take() byte {
	if !l.more() {
		return 0
	}
	c := l.rest[0]
	l.rest = l.rest[1:]
	return c
}

func (l *lexer) next() token {
	for l.err == nil && l.more() {
		switch c := l.take(); c {
		case ' ', '\n', '\r', '\t', 0x1e, 0x1a: // 0x1e separates records (RFC 7464), and 0x1a ends DOS files
		case '{', '}', '[', ']', ',', ':':
			return token(c)
		case '"':
			return l.quoted()
		case '/':
			l.comment()
		case '`': // the fence of a Markdown code block
			if [2]byte{l.take(), l.take()} != [2]byte{'`', '`'} {
				return l.fail(errValue)
			}
			l.skipLine()
		default:
			if t, found := l.word(c); found {
				return t
			}
		}
	}
	return tokenEnd
}

func (l *lexer) skipLine() {
	for l.more() && l.rest[0] != '\n' && l.rest[0] != '\r' {
		l.take()
	}
}

func (l *lexer) comment() {
	switch l.take() {
	case '/':
		l.skipLine()
	case '*':
		for star := false; l.more(); {
			c := l.take()
			if star && c == '/' {
				return
			}
			star = c == '*'
		}
		l.fail(errCut)
	default:
		l.fail(errValue)
	}
}

// word reads a number, a boolean or null. It returns false for a byte order mark, which concatenated files have in their middle.
func (l *lexer) word(first byte) (token, bool) {
	if first == 0xef && l.take() == 0xbb && l.take() == 0xbf {
		return tokenEnd, false
	}
	l.text = append(l.text[:0], first)
	for l.more() {
		n := 0
		for n < len(l.rest) && inWord(l.rest[n]) {
			n++
		}
		if l.text, l.rest = append(l.text, l.rest[:n]...), l.rest[n:]; len(l.rest) > 0 {
			break
		}
	}
	switch string(l.text) {
	case "null":
		return tokenNull, true
	case "true", "false":
		return tokenBoolean, true
	case "NaN", "Infinity", "-Infinity":
		return tokenNumber, true
	}
	if !isNumber(l.text) {
		return l.fail(errValue), true
	}
	return tokenNumber, true
}

func inWord(c byte) bool {
	return c-'0' < 10 || (c|0x20)-'a' < 26 || c == '.' || c == '-' || c == '+'
}

func isNumber(text []byte) bool {
	skip := func(marks string) bool {
		for i := range len(marks) {
			if len(text) > 0 && text[0] == marks[i] {
				text = text[1:]
				return true
			}
		}
		return false
	}
	digits := func() bool {
		before := len(text)
		for len(text) > 0 && text[0]-'0' < 10 {
			text = text[1:]
		}
		return len(text) < before
	}
	if skip("-"); !digits() || skip(".") && !digits() {
		return false
	}
	if skip("eE") {
		if skip("+-"); !digits() {
			return false
		}
	}
	return len(text) == 0
}

func (l *lexer) quoted() token {
	l.text = l.text[:0]
	var high rune // the first half of a surrogate pair, which stands as U+FFFD until the second comes
	for l.err == nil && l.more() {
		n := 0
		for n < len(l.rest) && l.rest[n] != '"' && l.rest[n] != '\\' {
			n++
		}
		if n > 0 {
			l.text, l.rest, high = append(l.text, l.rest[:n]...), l.rest[n:], 0
		}
		if len(l.rest) == 0 {
			continue
		}
		if l.take() == '"' {
			return tokenString
		}
		r := l.escape()
		if pair := utf16.DecodeRune(high, r); pair != utf8.RuneError {
			l.text, r = l.text[:len(l.text)-utf8.RuneLen(utf8.RuneError)], pair
		}
		l.text, high = utf8.AppendRune(l.text, r), r
	}
	return l.fail(errCut)
}

func (l *lexer) escape() rune {
	c := l.take()
	if i := bytes.IndexByte([]byte(`"\/'bfnrt`), c); i >= 0 {
		return rune("\"\\/'\b\f\n\r\t"[i])
	}
	if c == 'u' {
		digits := [4]byte{l.take(), l.take(), l.take(), l.take()}
		if code, err := strconv.ParseUint(string(digits[:]), 16, 16); err == nil {
			return rune(code)
		}
	}
	l.fail(errEscape)
	return 0
}
