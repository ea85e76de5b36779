package lineage

import (
	"fmt"
	"maps"
	"slices"

	"aurum/profile/catalog"
)

// MaxSteps bounds the work of tracing, which common tables that use each other can multiply.
const MaxSteps = 20_000_000

// querySteps is the cost of entering a query, in copied origins.
const querySteps = 200

type origins map[catalog.ColumnID]bool

func (o origins) sorted() []catalog.ColumnID { return slices.SortedFunc(maps.Keys(o), compareColumns) }

// output is a column of a relation.
type output struct {
	name string
	// unnamed says that name is an expression's text, and aliased that AS gave it.
	unnamed, aliased bool
	origins          origins
	// copies is the column of a table that it only hands on, if any.
	copies *mention
}

// relation is the lineage of a table or a query.
type relation struct {
	columns    []output
	conditions origins
	// compared holds the columns that choose rows without a clause of their own, as under DISTINCT.
	compared origins
}

func newRelation() *relation { return &relation{conditions: origins{}, compared: origins{}} }

// tracer keeps its first error, and from then on traces no further query.
type tracer struct {
	statement    string
	columnsOf    ColumnsOf
	tables       map[catalog.TableID]bool
	steps, depth int
	// unsettled counts the reads of recursive tables that are still being traced.
	unsettled int
	err       error
	// foreign tolerates names that are not known, since the statement's own system knew them.
	foreign  bool
	mentions int
	equal    [][2]mention
	// selected holds what any SELECT of a foreign statement lists. Without it the statement fails, even if it goes no further.
	selected origins
}

func (t *tracer) analysis(q *query) (*Analysis, error) {
	traced := t.query(q, nil, nil, nil)
	if t.err != nil {
		return nil, t.err
	}
	maps.Copy(traced.compared, t.selected)
	analysis := &Analysis{Tables: slices.SortedFunc(maps.Keys(t.tables), catalog.CompareTables)}
	for _, column := range traced.columns {
		if column.unnamed {
			column.name = ""
		}
		analysis.Columns = append(analysis.Columns, Column{Name: column.name, Origins: column.origins.sorted()})
		for origin := range column.origins {
			delete(traced.compared, origin)
		}
	}
	maps.Copy(traced.conditions, traced.compared)
	analysis.Conditions, analysis.Joins = traced.conditions.sorted(), joinsOf(t.equal)
	return analysis, nil
}

func (t *tracer) fail(offset int, format string, arguments ...any) {
	if t.err == nil {
		t.err = errorAt(t.statement, offset, fmt.Sprintf(format, arguments...))
	}
}

// spend reports whether tracing may go on.
func (t *tracer) spend(steps int) bool {
	if t.steps += steps; t.steps > MaxSteps || t.depth > MaxDepth {
		t.fail(0, "it is too intricate: save parts of it as views")
	}
	return t.err == nil
}

func (t *tracer) add(to, from origins) {
	if t.spend(1 + len(from)) {
		maps.Copy(to, from)
	}
}

func (t *tracer) addColumns(to origins, columns []output) {
	for _, column := range columns {
		t.add(to, column.origins)
	}
}

// absorb adds a subquery's conditions to those of the query around it.
func (t *tracer) absorb(whole, part *relation) {
	t.add(whole.conditions, part.conditions)
	t.add(whole.compared, part.compared)
}

// query traces a query within the common tables and the scope around it. If seed is set, it gets the first SELECT of a union,
// which a recursive table starts from.
func (t *tracer) query(q *query, with *bindings, outer *scope, seed func(*relation)) *relation {
	t.depth++
	defer func() { t.depth-- }()
	if !t.spend(querySteps + len(q.with)) {
		return newRelation()
	}
	with = with.extended(q.with, q.inOrder)
	whole, first := t.core(q.cores[0], with, outer)
	if seed != nil {
		seed(whole)
	}
	for _, c := range q.cores[1:] {
		part, _ := t.core(c, with, outer)
		t.combine(whole, part, c)
	}
	for _, term := range q.order {
		switch columns := sortedBy(term, whole.columns, len(q.cores) > 1); {
		case columns != nil:
			t.addColumns(whole.conditions, columns)
		case len(q.cores) > 1: // the term repeats the expression of some column
			t.addColumns(whole.conditions, whole.columns)
		default:
			t.expression(whole.conditions, term, first)
		}
	}
	t.expression(whole.conditions, &q.limit, &scope{with: with})
	return whole
}

// sortedBy returns the columns that a term of ORDER BY names by position or by alias.
func sortedBy(term *expression, columns []output, compound bool) (named []output) {
	if at := term.ordinal(); at > 0 && at <= len(columns) {
		return columns[at-1 : at]
	}
	if reference := term.column(); len(reference) == 1 {
		for _, column := range columns {
			if (column.aliased || compound) && fold(column.name) == fold(reference[0].text) {
				named = append(named, column)
			}
		}
	}
	return named
}

func (t *tracer) combine(whole, part *relation, c *core) {
	if len(part.columns) != len(whole.columns) {
		t.fail(c.offset, "this SELECT has %d columns, and the one before it %d", len(part.columns), len(whole.columns))
		return
	}
	t.absorb(whole, part)
	if c.operator == "except" {
		t.addColumns(whole.conditions, part.columns)
	} else {
		for i, column := range part.columns {
			t.add(whole.columns[i].origins, column.origins)
			whole.columns[i].copies = nil
		}
	}
	if c.operator != "union all" {
		t.addColumns(whole.compared, whole.columns)
	}
}

// core also returns the scope in which its ORDER BY is read.
func (t *tracer) core(c *core, with *bindings, outer *scope) (*relation, *scope) {
	traced := newRelation()
	s := &scope{with: with, outer: outer, windows: c.windows}
	t.from(traced, c.from, s)
	for _, r := range c.results {
		if r.value == nil {
			traced.columns = append(traced.columns, t.star(r.table, s, c.offset)...)
			continue
		}
		column := output{name: r.text, unnamed: true, origins: origins{}}
		t.expression(column.origins, r.value, s)
		if t.foreign {
			t.add(t.selected, column.origins)
		}
		if r.alias != nil {
			column.name, column.unnamed, column.aliased = *r.alias, false, true
		} else if reference := r.value.column(); reference != nil {
			column.name, column.unnamed = t.resultName(reference, s)
		}
		if column.copies = t.copied(r.value.column(), s); r.value.picksRow {
			t.add(traced.compared, column.origins)
		}
		traced.columns = append(traced.columns, column)
	}
	// Only the clauses after the results see their aliases.
	s.results = traced.columns
	for _, joined := range c.from {
		t.expression(traced.conditions, &joined.on, s)
	}
	t.expression(traced.conditions, &c.filter, s)
	for _, term := range c.group {
		if at := term.ordinal(); at > 0 && at <= len(traced.columns) {
			t.add(traced.conditions, traced.columns[at-1].origins)
		}
		t.expression(traced.conditions, term, s)
	}
	if c.distinct {
		t.addColumns(traced.compared, traced.columns)
	}
	return traced, s
}

// expression adds all that decides an expression's value, including what chooses the rows of its subqueries.
func (t *tracer) expression(to origins, e *expression, s *scope) {
	for _, reference := range e.references {
		t.reference(to, reference, s)
	}
	for _, sides := range e.equalities {
		t.equate(t.copied(sides[0], s), t.copied(sides[1], s))
	}
	for _, sub := range e.subqueries {
		traced := t.query(sub.query, s.with, s, nil)
		t.add(to, traced.conditions)
		t.add(to, traced.compared)
		if !sub.exists {
			t.addColumns(to, traced.columns)
		}
		if len(traced.columns) == 1 {
			t.equate(t.copied(sub.member, s), traced.columns[0].copies)
		}
	}
	for _, window := range e.windows {
		t.depth++
		if definition := s.windows[fold(window.text)]; definition == nil {
			t.fail(window.offset, "there is no window %q", window.text)
		} else if t.spend(1) {
			t.expression(to, definition, s)
		}
		t.depth--
	}
}
