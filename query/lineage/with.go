package lineage

// bindings are the tables of one WITH, which all see each other, within those of the queries around it.
type bindings struct {
	tables map[string]*binding
	outer  *bindings
}

type binding struct {
	*commonTable
	with *bindings
	// While it is traced, known is what it is known to hold so far, and reads counts its reads of itself.
	tracing bool
	known   *relation
	reads   int
	// settled caches its lineage for uses outside any correlated subquery.
	settled *relation
}

func (b *bindings) extended(tables []*commonTable, inOrder bool) *bindings {
	for ; inOrder && len(tables) > 0; tables = tables[1:] {
		b = &bindings{map[string]*binding{fold(tables[0].name.text): {commonTable: tables[0], with: b}}, b}
	}
	if len(tables) == 0 {
		return b
	}
	inner := &bindings{tables: map[string]*binding{}, outer: b}
	for _, table := range tables {
		inner.tables[fold(table.name.text)] = &binding{commonTable: table, with: inner}
	}
	return inner
}

func (b *bindings) find(table []name) *binding {
	for ; b != nil && len(table) == 1; b = b.outer {
		if bound := b.tables[fold(table[0].text)]; bound != nil {
			return bound
		}
	}
	return nil
}

// commonTable traces a table where it is used, as SQLite reads it. A recursive one is traced until it gains nothing.
func (t *tracer) commonTable(b *binding, outer *scope) *relation {
	switch {
	case b.tracing && b.known == nil:
		t.fail(b.name.offset, "the first SELECT of %q uses the table itself", b.name.text)
		return newRelation()
	case b.tracing:
		b.reads++
		t.unsettled++
		return b.known
	case b.settled != nil && outer == nil:
		return b.settled
	}
	b.tracing, b.known, b.reads = true, nil, 0
	unsettled := t.unsettled
	seed := func(first *relation) {
		if b.known == nil {
			b.known = t.renamed(first, b)
		}
	}
	for size := -1; ; size = b.known.size() {
		b.known = t.renamed(t.query(b.query, b.with, outer, seed), b)
		if b.reads == 0 || b.known.size() == size || t.err != nil {
			break
		}
	}
	b.tracing = false
	if t.unsettled -= b.reads; t.unsettled == unsettled && outer == nil {
		b.settled = b.known
	}
	return b.known
}

// renamed gives a relation the names that its common table lists, if any.
func (t *tracer) renamed(r *relation, b *binding) *relation {
	if b.columns == nil {
		return r
	}
	if len(b.columns) != len(r.columns) && (!t.foreign || len(b.columns) > len(r.columns)) {
		t.fail(b.name.offset, "%q names %d columns, and its SELECT has %d", b.name.text, len(b.columns), len(r.columns))
		return r
	}
	named := &relation{conditions: r.conditions, compared: r.compared}
	for i, name := range b.columns {
		named.columns = append(named.columns, output{name: name, origins: r.columns[i].origins, copies: r.columns[i].copies})
	}
	named.columns = append(named.columns, r.columns[len(b.columns):]...)
	return named
}

func (r *relation) size() int {
	size := len(r.conditions) + len(r.compared)
	for _, column := range r.columns {
		size += len(column.origins)
	}
	return size
}
