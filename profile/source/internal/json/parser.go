package json

import (
	"errors"
	"io"

	"aurum/profile/source/internal/nested"
)

var (
	errCut    = errors.New("the JSON ends in the middle of a value; the file may be cut short")
	errValue  = errors.New("not valid JSON: expected a value")
	errEscape = errors.New("not valid JSON: a backslash starts no known escape")
	errKey    = errors.New("not valid JSON: expected a key in double quotes, and a colon")
	errComma  = errors.New("not valid JSON: expected a comma or a closing bracket")
)

// parser walks values. Each method takes a value whose first token was read, and reads it to its end.
// After a fault every loop ends, and err holds the cause.
type parser struct {
	lexer
	key   []byte
	depth int
	// wrappers has a bit for each of MongoDB's that was read.
	wrappers uint
	scratch  []byte
}

func newParser(text io.Reader) *parser {
	return &parser{lexer: lexer{reader: text, buffer: make([]byte, 0, bufferBytes)}}
}

func (p *parser) expected(got token, cause error) {
	if got == tokenEnd {
		cause = errCut
	}
	p.fail(cause)
}

func (t token) scalar() bool { return t >= tokenString && t <= tokenNull }

func (p *parser) visit(t token, each func(token)) {
	if t.scalar() || t == '{' || t == '[' {
		each(t)
	} else {
		p.expected(t, errValue)
	}
}

// documents visits the values at the top of the text, with or without commas between them.
func (p *parser) documents(each func(token)) {
	for t := p.next(); t != tokenEnd; t = p.next() {
		if t != ',' {
			p.visit(t, each)
		}
	}
}

// within visits the first token of each entry up to the closing bracket. A last comma is allowed.
func (p *parser) within(closing token, each func(token)) {
	if p.depth++; p.depth > nested.MaxDepth {
		p.fail(nested.ErrDepth)
	}
	for t := p.next(); t != closing && p.err == nil; t = p.next() {
		each(t)
		if t = p.next(); t == closing {
			break
		} else if t != ',' {
			p.expected(t, errComma)
		}
	}
	p.depth--
}

func (p *parser) items(each func(token)) { p.within(']', func(t token) { p.visit(t, each) }) }

// members visits an object's values. The key of each is in p.key until the next is read.
func (p *parser) members(each func(token)) {
	p.within('}', func(t token) {
		if t != tokenString {
			p.expected(t, errKey)
			return
		}
		p.key, p.text = p.text, p.key[:0]
		if t = p.next(); t != ':' {
			p.expected(t, errKey)
			return
		}
		p.visit(p.next(), each)
	})
}

func (p *parser) skip(t token) {
	switch t {
	case '{':
		p.members(p.skip)
	case '[':
		p.items(p.skip)
	}
}

// flatten gives a value to a builder.
func (p *parser) flatten(t token, b *nested.Builder) {
	switch t {
	case '{':
		p.flattenObject(b)
	case '[':
		b.BeginList()
		p.items(func(t token) { p.flatten(t, b) })
		b.End()
	case tokenNumber:
		b.Number(p.text)
	case tokenNull:
		b.Null()
	default:
		b.Text(p.text)
	}
	if err := b.Err(); err != nil {
		p.fail(err)
	}
}

// flattenObject opens the object only at its first plain key, as it may be the wrapper of one value.
func (p *parser) flattenObject(b *nested.Builder) {
	opened, wrapped := false, false
	p.members(func(t token) {
		if !opened && !wrapped && p.unwrap(t, b) {
			wrapped = true
			return
		}
		if wrapped && !opened && isCompanion(p.key) {
			p.skip(t)
			return
		}
		if !opened {
			opened = true
			b.BeginObject()
		}
		b.Key(p.key)
		p.flatten(t, b)
	})
	if !opened && !wrapped {
		b.BeginObject()
	}
	if opened || !wrapped {
		b.End()
	}
}

func (p *parser) flattenMembers(b *nested.Builder) {
	p.members(func(t token) {
		b.Key(p.key)
		p.flatten(t, b)
	})
}

// spell appends a value as text that this parser reads back, with a comma after it.
func (p *parser) spell(t token, out []byte) []byte {
	switch t {
	case '{':
		out = append(out, '{')
		p.members(func(t token) { out = p.spell(t, append(quote(out, p.key), ':')) })
		out = append(out, '}')
	case '[':
		out = append(out, '[')
		p.items(func(t token) { out = p.spell(t, out) })
		out = append(out, ']')
	case tokenString:
		out = quote(out, p.text)
	default:
		out = append(out, p.text...)
	}
	if len(out) > nested.MaxRowBytes {
		p.fail(nested.ErrRow)
	}
	return append(out, ',')
}

func quote(out, text []byte) []byte {
	out = append(out, '"')
	for _, c := range text {
		if c == '"' || c == '\\' {
			out = append(out, '\\')
		}
		out = append(out, c)
	}
	return append(out, '"')
}
