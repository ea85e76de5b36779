package lineage

import (
	"fmt"
	"slices"
	"strings"

	"aurum/query/internal/sqltoken"
)

// MaxDepth is how deep brackets, subqueries and common tables may nest.
const MaxDepth = 1000

// parser keeps its first error, and from then on sees only the end of the statement.
type parser struct {
	statement string
	tokens    []sqltoken.Token
	at, depth int
	err       error
}

func parse(statement string) (*query, error) {
	tokens := append(sqltoken.Split(statement), sqltoken.Token{Start: len(statement)})
	if at := slices.IndexFunc(tokens, func(t sqltoken.Token) bool { return t.Kind == sqltoken.Illegal }); at >= 0 {
		return nil, errorAt(statement, tokens[at].Start, "it has a parameter, an unclosed quote or a stray character")
	}
	p := &parser{statement: statement, tokens: tokens}
	q := p.query()
	for p.take(";") {
	}
	if p.peek(0).Kind != sqltoken.End {
		p.fail("expected the end of one SELECT")
	}
	return q, p.err
}

func errorAt(statement string, offset int, cause string) error {
	before := statement[:offset]
	column := len([]rune(before[strings.LastIndexByte(before, '\n')+1:])) + 1
	return fmt.Errorf("cannot trace the statement at line %d, column %d: %s", strings.Count(before, "\n")+1, column, cause)
}

func (p *parser) peek(ahead int) sqltoken.Token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() sqltoken.Token {
	t := p.peek(0)
	p.at++
	return t
}

func (p *parser) fail(cause string) {
	if p.err == nil {
		p.err = errorAt(p.statement, p.peek(0).Start, cause)
	}
	p.at = len(p.tokens)
}

// take passes the keys if they all come next.
func (p *parser) take(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).Key != key {
			return false
		}
	}
	p.at += len(keys)
	return true
}

func (p *parser) expect(key string) {
	if !p.take(key) {
		p.fail("expected " + strings.ToUpper(key))
	}
}

func (p *parser) list(item func()) {
	for item(); p.take(","); {
		item()
	}
}

// descend returns the function that comes back up.
func (p *parser) descend() func() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(fmt.Sprintf("it is nested over %d deep", MaxDepth))
	}
	return func() { p.depth-- }
}

func (p *parser) name() name {
	if !isName(p.peek(0)) {
		p.fail("expected a name")
	}
	t := p.next()
	return name{t.Text, t.Start}
}

func (p *parser) dottedName() []name {
	names := []name{p.name()}
	for p.take(".") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) alias() *string {
	t := p.peek(0)
	if p.take("as") || isName(t) && !joinWords[t.Key] && t.Key != "indexed" && !p.atWindowClause() {
		return new(p.name().text)
	}
	return nil
}

func (p *parser) atWindowClause() bool {
	return p.peek(0).Key == "window" && isName(p.peek(1)) && p.peek(2).Key == "as"
}

func (p *parser) atQuery() bool {
	return p.peek(0).Is("select", "values", "with")
}

func (p *parser) query() *query {
	defer p.descend()()
	q := &query{}
	if p.take("with") {
		p.take("recursive") // SQLite lets a table name itself without it
		p.list(func() { q.with = append(q.with, p.commonTable()) })
	}
	q.cores = []*core{p.core("")}
	for operator := p.compoundOperator(); operator != ""; operator = p.compoundOperator() {
		q.cores = append(q.cores, p.core(operator))
	}
	if p.take("order", "by") {
		p.list(func() { q.order = append(q.order, p.sortTerm(&expression{})) })
	}
	if p.take("limit") {
		if p.expression(&q.limit); p.take("offset") || p.take(",") {
			p.expression(&q.limit)
		}
	}
	return q
}

func (p *parser) compoundOperator() string {
	for _, operator := range [...]string{"union all", "union", "intersect", "except"} {
		if p.take(strings.Fields(operator)...) {
			return operator
		}
	}
	return ""
}

func (p *parser) commonTable() *commonTable {
	table := &commonTable{name: p.name()}
	if p.take("(") {
		p.list(func() { table.columns = append(table.columns, p.name().text) })
		p.expect(")")
	}
	p.expect("as")
	_ = p.take("materialized") || p.take("not", "materialized")
	p.expect("(")
	table.query = p.query()
	p.expect(")")
	return table
}

func (p *parser) core(operator string) *core {
	c := &core{operator: operator, offset: p.peek(0).Start, windows: map[string]*expression{}}
	if p.take("values") {
		p.list(func() { p.valuesRow(c) })
		return c
	}
	p.expect("select")
	c.distinct = !p.take("all") && p.take("distinct")
	p.list(func() { c.results = append(c.results, p.result()) })
	if p.take("from") {
		c.from = p.fromItems()
	}
	if p.take("where") {
		p.expression(&c.filter)
	}
	if p.take("group", "by") {
		p.list(func() { c.group = append(c.group, p.expression(&expression{})) })
	}
	if p.take("having") {
		p.expression(&c.filter)
	}
	if p.take("window") {
		p.list(func() {
			key := fold(p.name().text)
			if c.windows[key] == nil {
				c.windows[key] = &expression{}
			}
			p.expect("as")
			p.window(c.windows[key])
		})
	}
	return c
}

// valuesRow adds a row's expressions to those above them.
func (p *parser) valuesRow(c *core) {
	p.expect("(")
	i := 0
	p.list(func() {
		if i == len(c.results) {
			c.results = append(c.results, result{value: &expression{}, alias: new(fmt.Sprint("column", i+1))})
		}
		p.expression(c.results[i].value)
		i++
	})
	p.expect(")")
}

func (p *parser) result() result {
	if p.take("*") {
		return result{}
	}
	if p.peek(1).Key == "." && p.peek(2).Key == "*" {
		table := p.name()
		p.take(".", "*")
		return result{table: &table}
	}
	start := p.peek(0).Start
	r := result{value: p.expression(&expression{})}
	r.text = strings.TrimSpace(p.statement[start:p.peek(0).Start])
	r.alias = p.alias()
	return r
}

func (p *parser) fromItems() []*fromItem {
	defer p.descend()()
	all := []*fromItem{p.fromItem()}
	if first := all[0]; first.nested != nil && first.alias == nil {
		all = first.nested
	}
	for {
		natural, worded := false, false
		for joinWords[p.peek(0).Key] {
			natural, worded = p.next().Key == "natural" || natural, true
		}
		if worded {
			p.expect("join")
		} else if !p.take("join") && !p.take(",") {
			return all
		}
		s := p.fromItem()
		s.natural = natural
		if p.take("on") {
			p.expression(&s.on)
		} else if p.take("using", "(") {
			p.list(func() { s.using = append(s.using, p.name()) })
			p.expect(")")
		}
		all = append(all, s)
	}
}

func (p *parser) fromItem() *fromItem {
	s := &fromItem{offset: p.peek(0).Start}
	if p.take("(") {
		if p.atQuery() {
			s.query = p.query()
		} else {
			s.nested = p.fromItems()
		}
		p.expect(")")
	} else if s.table = p.dottedName(); p.take("(") {
		s.arguments = &expression{}
		p.list(func() { p.expression(s.arguments) })
		p.expect(")")
	}
	s.alias = p.alias()
	p.take("not", "indexed")
	return s
}
