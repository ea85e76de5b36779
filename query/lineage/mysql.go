package lineage

import (
	"sync"

	"vitess.io/vitess/go/vt/sqlparser"
)

var mysqlParser = sync.OnceValues(func() (*sqlparser.Parser, error) { return sqlparser.New(sqlparser.Options{}) })

func parseMySQL(statement string) (q *query, err error) {
	parser, err := mysqlParser()
	if err != nil || nestsTooDeep(statement) {
		return nil, ErrSyntax
	}
	defer func() { // its grammar's actions panic on some input
		if recover() != nil {
			q, err = nil, ErrSyntax
		}
	}()
	// The lenient Parse would log a statement that it cannot read.
	parsed, err := parser.ParseStrictDDL(statement)
	if err != nil {
		return nil, ErrSyntax
	}
	if q = myStatement(parsed); q == nil {
		return nil, ErrNoQuery
	}
	return q, nil
}

// myStatement returns what a statement reads, or nil.
func myStatement(statement sqlparser.SQLNode) *query {
	q := &query{}
	switch s := statement.(type) {
	case *sqlparser.Select:
		q.cores = []*core{myCore(s)}
		return myClauses(q, s.With, s.OrderBy)
	case *sqlparser.Union:
		operator := "union all"
		if s.Distinct {
			operator = "union"
		}
		q.addSide(mySelect(s.Left), "")
		q.addSide(mySelect(s.Right), operator)
		return myClauses(q, s.With, s.OrderBy)
	case *sqlparser.Insert:
		return myStatement(s.Rows)
	case *sqlparser.CreateView:
		return myStatement(s.Select)
	case *sqlparser.CreateTable:
		return myStatement(s.Select)
	case *sqlparser.Update:
		q.cores = []*core{myCore(&sqlparser.Select{From: s.TableExprs, Where: s.Where})}
		myRead(&q.cores[0].filter, s.Exprs)
		return myClauses(q, s.With, nil)
	case *sqlparser.Delete:
		q.cores = []*core{myCore(&sqlparser.Select{From: s.TableExprs, Where: s.Where})}
		return myClauses(q, s.With, nil)
	}
	return nil
}

// mySelect takes VALUES for a query that reads nothing.
func mySelect(statement sqlparser.SQLNode) *query {
	if q := myStatement(statement); q != nil {
		return q
	}
	return &query{cores: []*core{{}}}
}

func myClauses(q *query, with *sqlparser.With, order sqlparser.OrderBy) *query {
	if with != nil {
		q.inOrder = !with.Recursive
		for _, table := range with.CTEs {
			q.with = append(q.with, &commonTable{name{text: table.ID.String()}, myTexts(table.Columns), mySelect(table.Subquery)})
		}
	}
	for _, term := range order {
		q.order = append(q.order, myExpression(term.Expr))
	}
	return q
}

func myTexts(columns sqlparser.Columns) (texts []string) {
	for _, column := range columns {
		texts = append(texts, column.String())
	}
	return texts
}

func myCore(s *sqlparser.Select) *core {
	c := &core{distinct: s.Distinct, windows: map[string]*expression{}}
	for _, item := range s.GetColumns() {
		var r result
		switch item := item.(type) {
		case *sqlparser.StarExpr:
			if !item.TableName.IsEmpty() {
				r.table = &name{text: item.TableName.Name.String()}
			}
		case *sqlparser.AliasedExpr:
			if r.value = myExpression(item.Expr); !item.As.IsEmpty() {
				r.alias = new(item.As.String())
			}
		}
		c.results = append(c.results, r)
	}
	c.from = myFrom(s.From...)
	for _, clause := range [...]*sqlparser.Where{s.Where, s.Having} {
		if clause != nil {
			myCondition(&c.filter, clause.Expr)
		}
	}
	for _, term := range s.GroupByExprs() {
		c.group = append(c.group, myExpression(term))
	}
	for _, named := range s.Windows {
		for _, window := range named.Windows {
			read := &expression{}
			myRead(read, window.WindowSpec)
			c.windows[fold(window.Name.String())] = read
		}
	}
	return c
}

func myFrom(tables ...sqlparser.TableExpr) (items []*fromItem) {
	for _, table := range tables {
		switch t := table.(type) {
		case *sqlparser.ParenTableExpr:
			items = append(items, myFrom(t.Exprs...)...)
		case *sqlparser.JoinTableExpr:
			both, last := joined(myFrom(t.LeftExpr), myFrom(t.RightExpr))
			last.natural = t.Join == sqlparser.NaturalJoinType || t.Join == sqlparser.NaturalLeftJoinType || t.Join == sqlparser.NaturalRightJoinType
			if t.Condition != nil {
				last.using = namesOf(myTexts(t.Condition.Using)...)
				myCondition(&last.on, t.Condition.On)
			}
			items = append(items, both...)
		case *sqlparser.JSONTableExpr:
			items = append(items, &fromItem{table: namesOf("json_table"), alias: new(t.Alias.String()), arguments: myExpression(t.Expr)})
		case *sqlparser.AliasedTableExpr:
			items = append(items, myItem(t))
		}
	}
	return items
}

func myItem(t *sqlparser.AliasedTableExpr) *fromItem {
	item := &fromItem{columns: myTexts(t.Columns)}
	if !t.As.IsEmpty() {
		item.alias = new(t.As.String())
	}
	if derived, is := t.Expr.(*sqlparser.DerivedTable); is {
		item.query, item.lateral = mySelect(derived.Select), derived.Lateral
	} else if table, _ := t.Expr.(sqlparser.TableName); table.Name.String() == "dual" || table.Name.IsEmpty() {
		item.query = mySelect(nil)
	} else {
		item.table = namesOf(table.Qualifier.String(), table.Name.String())
	}
	return item
}

// myColumn returns the reference that is all of an expression, but for casts and collations.
func myColumn(e sqlparser.Expr) []name {
	switch e := e.(type) {
	case *sqlparser.ColName:
		return namesOf(e.Qualifier.Qualifier.String(), e.Qualifier.Name.String(), e.Name.String())
	case *sqlparser.CastExpr:
		return myColumn(e.Expr)
	case *sqlparser.ConvertExpr:
		return myColumn(e.Expr)
	case *sqlparser.ConvertUsingExpr:
		return myColumn(e.Expr)
	case *sqlparser.CollateExpr:
		return myColumn(e.Expr)
	}
	return nil
}

func myExpression(node sqlparser.Expr) *expression {
	e := &expression{operands: 1}
	if myRead(e, node); myColumn(node) == nil {
		e.operators = 1
	}
	if literal, is := node.(*sqlparser.Literal); is && literal.Type == sqlparser.IntVal {
		e.number = integer(literal.Val)
	}
	return e
}

func myCondition(e *expression, node sqlparser.Expr) {
	if both, is := node.(*sqlparser.AndExpr); is {
		myCondition(e, both.Left)
		myCondition(e, both.Right)
		return
	}
	if test, is := node.(*sqlparser.ComparisonExpr); is && (test.Operator == sqlparser.EqualOp || test.Operator == sqlparser.NullSafeEqualOp) {
		e.equalities = append(e.equalities, [2][]name{myColumn(test.Left), myColumn(test.Right)})
	}
	myRead(e, node)
}

// myRead adds all that any part of a tree reads.
func myRead(e *expression, tree sqlparser.SQLNode) {
	_ = sqlparser.Walk(func(node sqlparser.SQLNode) (deeper bool, _ error) { // nothing here fails
		switch n := node.(type) {
		case *sqlparser.ColName:
			if reference := myColumn(n); reference != nil {
				e.references = append(e.references, reference)
			}
		case *sqlparser.ExistsExpr:
			e.subqueries = append(e.subqueries, subquery{query: mySelect(n.Subquery.Select), exists: true})
		case *sqlparser.Subquery:
			e.subqueries = append(e.subqueries, subquery{query: mySelect(n.Select)})
		case *sqlparser.ComparisonExpr:
			list, isQuery := n.Right.(*sqlparser.Subquery)
			if !isQuery || n.Operator != sqlparser.InOp && n.Operator != sqlparser.NotInOp {
				return true, nil
			}
			e.subqueries = append(e.subqueries, subquery{query: mySelect(list.Select), member: myColumn(n.Left)})
			myRead(e, n.Left)
		case *sqlparser.OverClause:
			e.windows = append(e.windows, namesOf(n.WindowName.String())...)
			return true, nil
		case *sqlparser.WindowSpecification:
			e.windows = append(e.windows, namesOf(n.Name.String())...)
			return true, nil
		default:
			return true, nil
		}
		return false, nil
	}, tree)
}
