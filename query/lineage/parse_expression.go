package lineage

import (
	"strconv"
	"strings"

	"aurum/query/internal/sqltoken"
)

// expression adds what the next expression reads to e, and returns e.
func (p *parser) expression(e *expression) *expression {
	defer p.descend()()
	for p.operand(e); p.operator(e); {
	}
	return e
}

// operator passes one operator with its right side, if one comes next.
func (p *parser) operator(e *expression) bool {
	if p.take("collate") {
		p.name()
		return true
	}
	negated := p.take("not")
	switch {
	case p.take("isnull"), p.take("notnull"), negated && p.take("null"):
	case p.take("is"):
		p.take("not")
		p.take("distinct", "from")
		p.operand(e)
	case p.take("in"):
		p.members(e)
	case binaryOperators[p.peek(0).Key]:
		p.next()
		p.operand(e)
	default:
		if negated {
			p.fail("expected an operator after NOT")
		}
		return false
	}
	e.operators++
	return true
}

// members passes the right side of IN, where a table stands for all its columns.
func (p *parser) members(e *expression) {
	switch offset := p.peek(0).Start; {
	case p.take("(", ")"):
	case p.peek(0).Key == "(":
		p.operand(e)
	default:
		all := &core{results: []result{{}}, from: []*fromItem{{table: p.dottedName(), offset: offset}}, offset: offset}
		e.subqueries = append(e.subqueries, subquery{query: &query{cores: []*core{all}}})
	}
}

func (p *parser) operand(e *expression) {
	for prefixOperators[p.peek(0).Key] {
		p.next()
		e.operators++
	}
	if p.take("(") {
		if p.atQuery() {
			e.operands++
			e.subqueries = append(e.subqueries, subquery{query: p.query()})
		} else {
			p.list(func() { p.expression(e) })
		}
		p.expect(")")
		return
	}
	e.operands++
	switch t := p.peek(0); {
	case t.Kind == sqltoken.Number:
		e.number = integer(p.next().Text)
	case constantWords[t.Key], t.Kind == sqltoken.Blob, t.Kind == sqltoken.String && p.peek(1).Key != ".":
		p.next()
	case p.take("exists", "("):
		e.subqueries = append(e.subqueries, subquery{query: p.query(), exists: true})
		p.expect(")")
	case p.take("cast", "("):
		p.cast(e)
	case p.take("case"):
		p.cases(e)
	case !isName(t):
		p.fail("expected an expression")
	case p.peek(1).Key == "(":
		p.call(e)
	default:
		e.references = append(e.references, p.dottedName())
	}
}

// integer returns 0 for any other number.
func integer(text string) int {
	digits, base := strings.ReplaceAll(fold(text), "_", ""), 10
	if hex, found := strings.CutPrefix(digits, "0x"); found {
		digits, base = hex, 16
	}
	n, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		return 0
	}
	return int(n)
}

func (p *parser) cast(e *expression) {
	p.expression(e)
	p.expect("as")
	for isName(p.peek(0)) {
		p.next()
	}
	if p.take("(") {
		p.skipConstants()
	}
	p.expect(")")
}

// skipConstants passes a type's size or a window's frame, which cannot read a column, and its closing bracket.
func (p *parser) skipConstants() {
	for t := p.peek(0); t.Kind != sqltoken.End && t.Key != "(" && t.Key != ")"; t = p.peek(0) {
		p.next()
	}
	p.expect(")")
}

func (p *parser) cases(e *expression) {
	if p.peek(0).Key != "when" {
		p.expression(e)
	}
	for p.take("when") {
		p.expression(e)
		p.expect("then")
		p.expression(e)
	}
	if p.take("else") {
		p.expression(e)
	}
	p.expect("end")
}

func (p *parser) call(e *expression) {
	function := fold(p.name().text)
	e.picksRow = e.picksRow || function == "min" || function == "max"
	p.expect("(")
	_ = p.take("distinct") || p.take("all")
	if !p.take("*") && p.peek(0).Key != ")" {
		p.list(func() { p.expression(e) })
	}
	p.orderBy(e)
	p.expect(")")
	if p.take("filter", "(", "where") {
		p.expression(e)
		p.expect(")")
	}
	switch {
	case p.peek(1).Key == "(" && p.take("over"):
		p.window(e)
	case isName(p.peek(1)) && p.take("over"):
		e.windows = append(e.windows, p.name())
	}
}

var windowWords = wordSet("partition rows range groups")

func (p *parser) window(e *expression) {
	p.expect("(")
	if t := p.peek(0); isName(t) && !windowWords[t.Key] {
		e.windows = append(e.windows, p.name())
	}
	if p.take("partition", "by") {
		p.list(func() { p.expression(e) })
	}
	p.orderBy(e)
	if p.take("rows") || p.take("range") || p.take("groups") {
		p.skipConstants()
	} else {
		p.expect(")")
	}
}

func (p *parser) orderBy(e *expression) {
	if p.take("order", "by") {
		p.list(func() { p.sortTerm(e) })
	}
}

func (p *parser) sortTerm(e *expression) *expression {
	p.expression(e)
	_ = p.take("asc") || p.take("desc")
	_ = p.take("nulls", "first") || p.take("nulls", "last")
	return e
}
