package lineage

// query is a whole SELECT, with its unions.
type query struct {
	with []*commonTable
	// inOrder says that each common table sees only those before it.
	inOrder bool
	cores   []*core
	order   []*expression
	limit   expression
}

// commonTable is one table of a WITH.
type commonTable struct {
	name    name
	columns []string
	query   *query
}

// core is one SELECT or VALUES of a query.
type core struct {
	// operator joins it to those before it: union, union all, intersect or except.
	operator string
	distinct bool
	results  []result
	from     []*fromItem
	// filter holds WHERE and HAVING.
	filter  expression
	group   []*expression
	windows map[string]*expression
	offset  int
}

// result is an expression, or a star with any table before it.
type result struct {
	value *expression
	table *name
	alias *string
	// text names a column without an alias within the statement.
	text string
}

// fromItem is a table, a table function with its arguments, a subquery, or a join in brackets.
type fromItem struct {
	table     []name
	arguments *expression
	query     *query
	nested    []*fromItem

	alias *string
	// columns renames its first columns, and lateral lets a subquery see the items before it.
	columns []string
	lateral bool
	natural bool
	using   []name
	on      expression
	offset  int
}

type name struct {
	text   string
	offset int
}

// expression lists what an expression reads. It has no tree, since precedence does not affect lineage.
type expression struct {
	// references are columns, each after any schema and table.
	references [][]name
	subqueries []subquery
	windows    []name
	// picksRow says that it calls min or max, which choose the row that a group's other columns come from.
	picksRow bool
	// operands and operators tell a lone column or number from the rest. Brackets and COLLATE do not count.
	operands, operators int
	number              int
	// equalities are the references that must be equal for it to be true. Only other systems' statements have them.
	equalities [][2][]name
}

type subquery struct {
	query  *query
	exists bool
	// member is the reference that is looked for in its only column.
	member []name
}

// column returns the reference that is the whole expression, or nil.
func (e *expression) column() []name {
	if e.operands == 1 && e.operators == 0 && len(e.references) == 1 {
		return e.references[0]
	}
	return nil
}

// ordinal returns the position, from 1, that a term of GROUP BY or ORDER BY may stand for, or 0.
func (e *expression) ordinal() int {
	if e.operands == 1 {
		return e.number
	}
	return 0
}
