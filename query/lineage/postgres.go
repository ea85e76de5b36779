package lineage

import (
	"encoding/json"
	"strings"

	pgparser "github.com/wasilibs/go-pgquery/parser"
)

// pgNode is a part of the tree that PostgreSQL's own parser gives. Any part may be nil.
type pgNode map[string]any

func (n pgNode) node(key string) pgNode {
	child, _ := n[key].(map[string]any)
	return child
}

func (n pgNode) text(key string) string {
	text, _ := n[key].(string)
	return text
}

func (n pgNode) list(key string) (nodes []pgNode) {
	items, _ := n[key].([]any)
	for _, item := range items {
		child, _ := item.(map[string]any)
		nodes = append(nodes, child)
	}
	return nodes
}

func (n pgNode) texts(key string) (texts []string) {
	for _, item := range n.list(key) {
		if text := item.node("String").text("sval"); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func parsePostgres(statement string) (q *query, err error) {
	if nestsTooDeep(statement) || strings.ContainsRune(statement, 0) {
		return nil, ErrSyntax
	}
	defer func() { // the library panics when the parser runs off its stack
		if recover() != nil {
			q, err = nil, ErrSyntax
		}
	}()
	var tree pgNode
	encoded, err := pgparser.ParseToJSON(statement)
	if err != nil || json.Unmarshal([]byte(encoded), &tree) != nil || len(tree.list("stmts")) > 1 {
		return nil, ErrSyntax
	}
	for _, only := range tree.list("stmts") {
		if q = pgStatement(only.node("stmt")); q != nil {
			return q, nil
		}
	}
	return nil, ErrNoQuery
}

// pgStatement returns what a statement reads, or nil.
func pgStatement(wrapped pgNode) *query {
	for kind := range wrapped {
		n := wrapped.node(kind)
		var q *query
		switch kind {
		case "SelectStmt":
			return pgSelect(n)
		case "CreateTableAsStmt", "ViewStmt", "ExplainStmt", "CopyStmt", "DeclareCursorStmt", "PrepareStmt":
			return pgStatement(n.node("query"))
		case "InsertStmt":
			if source := pgStatement(n.node("selectStmt")); source != nil {
				q = &query{cores: []*core{selectAll(source)}}
			}
		case "UpdateStmt", "DeleteStmt", "MergeStmt":
			c := &core{from: pgFrom(pgNode{"RangeVar": n["relation"]})}
			for _, item := range append(append(n.list("fromClause"), n.list("usingClause")...), n.node("sourceRelation")) {
				c.from = append(c.from, pgFrom(item)...)
			}
			pgCondition(&c.filter, n.node("whereClause"))
			pgCondition(&c.filter, n.node("joinCondition"))
			pgRead(&c.filter, n["targetList"])
			q = &query{cores: []*core{c}}
		}
		if q != nil {
			pgWith(q, n.node("withClause"))
			return q
		}
	}
	return nil
}

func pgWith(q *query, with pgNode) {
	q.inOrder = with["recursive"] != true
	for _, item := range with.list("ctes") {
		table := item.node("CommonTableExpr")
		if inner := pgStatement(table.node("ctequery")); inner != nil {
			q.with = append(q.with, &commonTable{name{text: table.text("ctename")}, table.texts("aliascolnames"), inner})
		}
	}
}

func pgSelect(n pgNode) *query {
	q := &query{}
	pgWith(q, n.node("withClause"))
	for _, term := range n.list("sortClause") {
		q.order = append(q.order, pgExpression(term.node("SortBy").node("node")))
	}
	pgRead(&q.limit, n["limitCount"])
	if n.node("larg") == nil {
		q.cores = []*core{pgCore(n)}
		return q
	}
	operator := strings.ToLower(strings.TrimPrefix(n.text("op"), "SETOP_"))
	if operator == "union" && n["all"] == true {
		operator = "union all"
	}
	q.addSide(pgSelect(n.node("larg")), "")
	q.addSide(pgSelect(n.node("rarg")), operator)
	return q
}

func pgCore(n pgNode) *core {
	c := &core{windows: map[string]*expression{}}
	for _, item := range n.list("targetList") {
		c.results = append(c.results, pgResult(item.node("ResTarget")))
	}
	for _, row := range n.list("valuesLists") {
		for i, cell := range row.node("List").list("items") {
			if i == len(c.results) {
				c.results = append(c.results, result{value: &expression{operators: 1}})
			}
			pgRead(c.results[i].value, map[string]any(cell))
		}
	}
	for _, item := range n.list("fromClause") {
		c.from = append(c.from, pgFrom(item)...)
	}
	pgCondition(&c.filter, n.node("whereClause"))
	pgRead(&c.filter, n["havingClause"])
	for _, term := range append(n.list("groupClause"), n.list("distinctClause")...) {
		if len(term) == 0 {
			c.distinct = true
		} else {
			c.group = append(c.group, pgExpression(term))
		}
	}
	for _, item := range n.list("windowClause") {
		window, read := item.node("WindowDef"), &expression{}
		pgRead(read, []any{window["partitionClause"], window["orderClause"]})
		read.windows, c.windows[fold(window.text("name"))] = namesOf(window.text("refname")), read
	}
	return c
}

func pgResult(target pgNode) result {
	value := target.node("val")
	if reference := value.node("ColumnRef"); pgIsStar(reference) {
		if table := reference.texts("fields"); table != nil {
			return result{table: &name{text: table[len(table)-1]}}
		}
		return result{}
	}
	r := result{value: pgExpression(value)}
	if function := value.node("FuncCall").texts("funcname"); function != nil {
		r.text = function[len(function)-1]
	}
	if alias := target.text("name"); alias != "" {
		r.alias = &alias
	}
	return r
}

func pgIsStar(reference pgNode) bool {
	fields := reference.list("fields")
	return len(fields) > 0 && fields[len(fields)-1]["A_Star"] != nil
}

func pgFrom(wrapped pgNode) []*fromItem {
	for kind := range wrapped {
		n, item := wrapped.node(kind), &fromItem{}
		switch kind {
		case "RangeVar":
			item.table = namesOf(n.text("catalogname"), n.text("schemaname"), n.text("relname"))
		case "RangeSubselect":
			item.query, item.lateral = pgSelect(n.node("subquery").node("SelectStmt")), n["lateral"] == true
		case "RangeTableSample":
			return pgFrom(n.node("relation"))
		case "JoinExpr":
			items, last := joined(pgFrom(n.node("larg")), pgFrom(n.node("rarg")))
			last.natural, last.using = n["isNatural"] == true, namesOf(n.texts("usingClause")...)
			if pgCondition(&last.on, n.node("quals")); n["alias"] == nil {
				return items
			}
			item.nested = items
		default: // a function, XMLTABLE or JSON_TABLE
			item.table, item.arguments = namesOf(kind), &expression{}
			pgRead(item.arguments, map[string]any(n))
		}
		if alias := n.node("alias"); alias != nil {
			item.alias, item.columns = new(alias.text("aliasname")), alias.texts("colnames")
		}
		return []*fromItem{item}
	}
	return nil
}

// pgColumn returns the reference that is all of an expression, but for casts and collations.
func pgColumn(n pgNode) []name {
	for _, wrapper := range [...]string{"TypeCast", "CollateClause"} {
		if inner := n.node(wrapper); inner != nil {
			return pgColumn(inner.node("arg"))
		}
	}
	if reference := n.node("ColumnRef"); !pgIsStar(reference) {
		return namesOf(reference.texts("fields")...)
	}
	return nil
}

func pgExpression(n pgNode) *expression {
	e := &expression{operands: 1}
	if pgRead(e, map[string]any(n)); pgColumn(n) == nil {
		position, _ := n.node("A_Const").node("ival")["ival"].(float64)
		e.operators, e.number = 1, int(position)
	}
	return e
}

func pgCondition(e *expression, n pgNode) {
	if both := n.node("BoolExpr"); both.text("boolop") == "AND_EXPR" {
		for _, part := range both.list("args") {
			pgCondition(e, part)
		}
		return
	}
	test := n.node("A_Expr")
	if operator, kind := test.texts("name"), test.text("kind"); len(operator) == 1 && operator[0] == "=" && (kind == "AEXPR_OP" || kind == "AEXPR_NOT_DISTINCT") {
		e.equalities = append(e.equalities, [2][]name{pgColumn(test.node("lexpr")), pgColumn(test.node("rexpr"))})
	}
	pgRead(e, map[string]any(n))
}

// pgRead adds all that any part of a tree reads.
func pgRead(e *expression, tree any) {
	if items, isList := tree.([]any); isList {
		for _, item := range items {
			pgRead(e, item)
		}
		return
	}
	parts, _ := tree.(map[string]any)
	for key, part := range parts {
		n := pgNode(parts).node(key)
		switch key {
		case "ColumnRef":
			if reference := namesOf(n.texts("fields")...); reference != nil && pgIsStar(n) {
				e.references = append(e.references, reference[len(reference)-1:]) // the whole row
			} else if reference != nil {
				e.references = append(e.references, reference)
			}
		case "SubLink":
			sub := subquery{query: pgSelect(n.node("subselect").node("SelectStmt")), exists: n.text("subLinkType") == "EXISTS_SUBLINK"}
			if operator := n.texts("operName"); n.text("subLinkType") == "ANY_SUBLINK" && (operator == nil || operator[0] == "=") {
				sub.member = pgColumn(n.node("testexpr"))
			}
			e.subqueries = append(e.subqueries, sub)
			pgRead(e, n["testexpr"])
		case "over":
			e.windows = append(e.windows, namesOf(n.text("name"), n.text("refname"))...)
			pgRead(e, part)
		default:
			pgRead(e, part)
		}
	}
}
