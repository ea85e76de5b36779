package srql

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

type parser struct {
	program  *Program
	tokens   []token // those not yet taken; the endToken stays
	brackets int     // how many are open; line breaks mean nothing inside them
}

func newParser(text string) (*parser, error) {
	if len(text) > MaxLength {
		start := &Program{Text: text[:MaxLength]}
		return nil, start.ErrorAt(0, fmt.Sprintf("the query is %d bytes long, and the limit is %d", len(text), MaxLength), "split it into several queries")
	}
	program := &Program{Text: text}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return nil, program.ErrorAt(Pos(at), "the query is not UTF-8 text", "save it as UTF-8")
		}
	}
	tokens, err := scan(program)
	if err != nil {
		return nil, err
	}
	return &parser{program: program, tokens: tokens}, nil
}

// Parse reads a program. Its error is an *Error.
func Parse(text string) (*Program, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	program := p.program
	if p.peek().kind == endToken {
		return nil, p.fail(p.peek(), "the query is empty", `try schemaSearch("customer")`)
	}
	if program.Statements, err = p.statements(); err != nil {
		return nil, err
	}
	last := program.Statements[len(program.Statements)-1]
	if function, ok := last.(*Function); ok {
		return nil, program.ErrorAt(function.Pos, "the query ends with a definition, so it has no result",
			fmt.Sprintf("call %.40s(...) on a last line that is not indented", function.Name))
	}
	return program, nil
}

func (p *parser) statements() (all []Node, err error) {
	for p.peek().kind != endToken {
		var next Node
		if p.atFunction() {
			next, err = p.function()
		} else {
			next, err = p.statement()
		}
		if err != nil {
			return nil, err
		}
		all = append(all, next)
	}
	return all, nil
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	next := p.tokens[0]
	if next.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return next
}

func (p *parser) accept(text string) bool {
	found := p.peek().is(text)
	if found {
		p.take()
	}
	return found
}

func (p *parser) fail(at token, message, suggestion string) error {
	return p.program.ErrorAt(at.Pos, message, suggestion)
}

// atNameAnd reports whether a name comes next, followed by the given punctuation.
func (p *parser) atNameAnd(mark string) bool {
	return p.peek().kind == nameToken && p.tokens[1].is(mark)
}

// atFunction tells a definition from a call, by the "=" after its brackets.
func (p *parser) atFunction() bool {
	if !p.atNameAnd("(") || p.tokens[1].startsLine {
		return false
	}
	for i := 2; i < len(p.tokens) && !p.tokens[i].is("("); i++ {
		if p.tokens[i].is(")") {
			return p.tokens[i+1].is("=")
		}
	}
	return false
}

// statement reads an assignment or an expression, and what ends it.
func (p *parser) statement() (Node, error) {
	var target token
	if p.atNameAnd("=") {
		target = p.take()
		p.take()
	}
	value, err := p.expression()
	if err != nil {
		return nil, err
	}
	if next := p.peek(); !p.accept(",") && !p.accept(";") && !next.startsLine {
		return nil, p.unexpected("after a complete statement", "join results with AND, OR or EXCEPT, or start a new line")
	}
	if target.kind == nameToken {
		return &Assignment{target.Pos, target.text, value}, nil
	}
	return value, nil
}

// unexpected blames the next token, with better advice than the caller's where the mistake is a common one.
func (p *parser) unexpected(where, suggestion string) error {
	next := p.peek()
	switch upper := strings.ToUpper(next.text); upper {
	case string(And), string(Or), string(Except):
		suggestion = "write " + upper + " in capitals"
	case "NOT", "MINUS":
		suggestion = "write a EXCEPT b"
	case ":":
		suggestion = `put a column's name in double quotes: "orders:id"`
	case ")", "]":
		if p.brackets == 0 {
			suggestion = "remove it, or add the bracket that it closes"
		}
	}
	return p.fail(next, fmt.Sprintf("unexpected %s %s", next, where), suggestion)
}

func (p *parser) function() (Node, error) {
	name := p.take()
	function := &Function{Pos: name.Pos, Name: name.text}
	seen := map[string]bool{}
	err := p.bracketed(")", func() error {
		parameter := p.take()
		if parameter.kind != nameToken {
			return p.fail(parameter, "expected a parameter's name, found "+parameter.String(), "define a function as f(x, y) = ...")
		}
		if seen[parameter.text] {
			return p.fail(parameter, "two parameters are named "+parameter.String(), "rename one")
		}
		seen[parameter.text] = true
		function.Parameters = append(function.Parameters, parameter.text)
		if p.accept(":") {
			if annotation := p.take(); annotation.kind != nameToken {
				return p.fail(annotation, "expected a type, found "+annotation.String(), "write str or drs, or leave out the colon")
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.take() // the "=" that atFunction saw
	function.Body, err = p.body(name.indent)
	return function, err
}

// body reads the indented lines of a function. A body that is not indented ends with its first expression.
func (p *parser) body(outerIndent int) ([]Node, error) {
	indented := p.peek().startsLine && p.peek().indent > outerIndent
	var body []Node
	for {
		if p.atFunction() {
			return nil, p.fail(p.peek(), "a function cannot be defined inside another", "finish the one above with an expression, and do not indent this one")
		}
		returns := p.accept("return")
		statement, err := p.statement()
		if err != nil {
			return nil, err
		}
		body = append(body, statement)
		_, assigns := statement.(*Assignment)
		next := p.peek()
		switch {
		case !indented:
			if returns || !assigns {
				return body, nil
			}
		case next.kind == endToken || next.startsLine && next.indent <= outerIndent:
			return body, nil
		case returns:
			return nil, p.fail(next, "this comes after the function's return", "remove its indent, or move it above the return")
		}
	}
}
