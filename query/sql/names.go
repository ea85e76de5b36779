package sql

import (
	"slices"
	"strconv"
	"strings"
)

// path is a run of names with dots between them.
type path struct {
	parts  []string
	tokens []token
	// table says that it stands where FROM expects a table, and aliased that an alias follows.
	table, aliased bool
}

func (p path) name() string { return strings.Join(p.parts, ".") }

var (
	clauseWords = []string{"WHERE", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "UNION", "INTERSECT", "EXCEPT", "SELECT", "VALUES", "WITH"}
	joinWords   = []string{"JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "ON", "USING"}
)

// findPaths lists a statement's names, without the last part of those that are not tables: that leaves their qualifiers.
func findPaths(tokens []token) []path {
	var paths []path
	inFrom := []bool{false} // for each open parenthesis
	wantTable := false
	for i := 0; i < len(tokens); i++ {
		t, depth, wanted := tokens[i], len(inFrom)-1, wantTable
		wantTable = false
		switch {
		case t.is("("):
			inFrom, wantTable = append(inFrom, wanted), wanted
		case t.is(")"):
			inFrom = inFrom[:max(1, depth)]
		case t.is(","):
			wantTable = inFrom[depth]
		case t.is("JOIN"), t.is("FROM") && (i == 0 || !tokens[i-1].is("DISTINCT")):
			inFrom[depth], wantTable = true, true
		case t.is(clauseWords...):
			inFrom[depth] = false
		default:
			p, next := readPath(tokens, i, wanted)
			if len(p.parts) > 0 {
				paths = append(paths, p)
			}
			i = next - 1
		}
	}
	return paths
}

func readPath(tokens []token, i int, table bool) (p path, next int) {
	p.table = table
	for next = i; next < len(tokens); next += 2 {
		name, ok := tokens[next].name()
		if !ok {
			break
		}
		dotted := next+1 < len(tokens) && tokens[next+1].is(".")
		if dotted || table {
			p.parts, p.tokens = append(p.parts, name), append(p.tokens, tokens[next])
		}
		if !dotted {
			next++
			break
		}
	}
	if next < len(tokens) {
		_, isName := tokens[next].name()
		p.aliased = isName && !tokens[next].is(clauseWords...) && !tokens[next].is(joinWords...)
	}
	return p, max(next, i+1)
}

// quoteDotted turns each dotted table name into one quoted name, since SQLite would take its first part for a database.
// It also returns the names that stand for tables, among which are those of CTEs.
func quoteDotted(statement string, tokens []token) (rewritten string, tables []string) {
	paths := findPaths(tokens)
	qualifiers, plain := map[string]bool{}, map[string]bool{}
	for _, p := range paths {
		if !p.table {
			qualifiers[fold(p.name())] = true
			continue
		}
		plain[fold(p.name())] = true
		tables = append(tables, p.name())
	}
	// The columns of public.orders and of orders.csv may both be qualified with orders.
	aliases := map[string]string{}
	for _, p := range paths {
		if !p.table || p.aliased || len(p.parts) < 2 {
			continue
		}
		aliases[fold(p.name())] = p.name()
		for _, part := range slices.Backward(p.parts[len(p.parts)-2:]) {
			if qualifiers[fold(part)] && (!plain[fold(part)] || part == p.parts[len(p.parts)-1]) {
				aliases[fold(p.name())] = part
				break
			}
		}
	}
	var out strings.Builder
	copied := 0
	for _, p := range paths {
		alias, known := aliases[fold(p.name())]
		if len(p.parts) < 2 || !p.table && !known {
			continue
		}
		out.WriteString(statement[copied:p.tokens[0].start])
		copied = p.tokens[len(p.tokens)-1].end
		switch {
		case !p.table:
			out.WriteString(quote(alias))
		case p.aliased:
			out.WriteString(quote(p.name()) + " ")
		default:
			out.WriteString(quote(p.name()) + " AS " + quote(alias))
		}
	}
	return out.String() + statement[copied:], tables
}

// ColumnNames gives the names by which a statement knows a table's columns. SQL ignores case,
// so a name that repeats an earlier one gets _1, _2 and so on.
func ColumnNames(names []string) []string {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		taken[fold(name)] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		for n := 1; seen[fold(name)] && taken[fold(distinct[i])]; n++ {
			distinct[i] = name + "_" + strconv.Itoa(n)
		}
		seen[fold(name)], taken[fold(distinct[i])] = true, true
	}
	return distinct
}
