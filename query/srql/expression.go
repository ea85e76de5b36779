package srql

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

func (p *parser) expression() (Node, error) { return p.chain(p.intersection, Or, Except) }

func (p *parser) intersection() (Node, error) { return p.chain(p.operand, And) }

// chain groups operands from the left. No statement starts with an operator, so one always continues the line above.
func (p *parser) chain(operand func() (Node, error), operators ...Operator) (Node, error) {
	left, err := operand()
	for err == nil && slices.Contains(operators, Operator(p.peek().text)) {
		operator := p.take()
		var right Node
		right, err = operand()
		left = &Binary{operator.Pos, Operator(operator.text), left, right}
	}
	return left, err
}

func (p *parser) operand() (Node, error) {
	switch next := p.peek(); {
	case p.atNameAnd("(") && (p.brackets > 0 || !p.tokens[1].startsLine):
		return p.call()
	case next.kind == nameToken:
		return &Variable{p.take().Pos, next.text}, nil
	case next.kind == stringToken:
		literal := &String{Pos: p.take().Pos}
		if err := json.Unmarshal([]byte(next.text), &literal.Value); err != nil {
			return nil, p.fail(next, "this string cannot be read", "strings use JSON's escapes")
		}
		return literal, nil
	case next.kind == numberToken:
		value, err := strconv.ParseFloat(next.text, 64)
		if err != nil {
			return nil, p.fail(next, "this number is too large", "put it in double quotes to search for it")
		}
		return &Number{p.take().Pos, value, next.text}, nil
	case next.is("true"), next.is("false"):
		return &Boolean{p.take().Pos, next.is("true")}, nil
	case next.is("["):
		items, err := p.expressions("]")
		return &List{next.Pos, items}, err
	case next.is("("):
		items, err := p.expressions(")")
		if err != nil {
			return nil, err
		}
		if len(items) != 1 {
			return nil, p.fail(next, "round brackets hold one expression", "write a list as [a, b]")
		}
		return items[0], nil
	case next.is("return"):
		return nil, p.fail(next, "return belongs at the start of a function's last statement", "remove it: a query's result is its last statement")
	default:
		return nil, p.fail(next, "expected a value, found "+next.String(), `write a call, a variable or a "name" here`)
	}
}

func (p *parser) expressions(closing string) (items []Node, err error) {
	err = p.bracketed(closing, func() error {
		item, err := p.expression()
		items = append(items, item)
		return err
	})
	return items, err
}

func (p *parser) call() (Node, error) {
	name := p.take()
	call := &Call{Pos: name.Pos, Name: name.text}
	named := false
	return call, p.bracketed(")", func() (err error) {
		argument := Argument{Pos: p.peek().Pos}
		if p.atNameAnd("=") {
			argument.Name, named = p.take().text, true
			p.take()
		} else if named {
			return p.fail(p.peek(), "an argument without a name follows one with a name", "put named arguments last")
		}
		argument.Value, err = p.expression()
		call.Arguments = append(call.Arguments, argument)
		return err
	})
}

// bracketed reads an opening bracket, items with commas between them, and the closing bracket.
func (p *parser) bracketed(closing string, item func() error) error {
	opening := p.take()
	if p.brackets++; p.brackets > MaxNesting {
		return p.fail(opening, fmt.Sprintf("brackets are nested deeper than the limit of %d", MaxNesting), "give the inner parts to variables")
	}
	for !p.accept(closing) {
		if p.peek().kind == endToken {
			return p.fail(opening, fmt.Sprintf("this %s is never closed", opening), fmt.Sprintf("add %q", closing))
		}
		if err := item(); err != nil {
			return err
		}
		if next := p.peek(); !p.accept(",") && !next.is(closing) && next.kind != endToken {
			return p.unexpected("inside brackets", fmt.Sprintf(`add "," or %q before it`, closing))
		}
	}
	p.brackets--
	return nil
}
