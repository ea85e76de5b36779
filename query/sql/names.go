package sql

import (
	"slices"
	"strconv"
	"strings"

	"aurum/profile/source/quote"
	"aurum/query/internal/sqltoken"
)

// path is a run of names with dots between them.
type path struct {
	parts  []string
	tokens []sqltoken.Token
	// table says that it stands where FROM expects a table, and aliased that an alias follows.
	table, aliased bool
}

func (p path) name() string { return strings.Join(p.parts, ".") }

var (
	clauseWords = []string{"where", "group", "having", "window", "order", "limit", "union", "intersect", "except", "select", "values", "with"}
	joinWords   = []string{"join", "inner", "left", "right", "full", "cross", "natural", "on", "using"}
)

func isName(t sqltoken.Token) bool {
	return t.Kind == sqltoken.Word || t.Kind == sqltoken.QuotedName || t.Kind == sqltoken.Number
}

// splitDots cuts numbers at their dots, since sales.2024.csv may name a table.
func splitDots(tokens []sqltoken.Token) (split []sqltoken.Token) {
	for i, t := range tokens {
		beforeWord := strings.HasSuffix(t.Text, ".") && i+1 < len(tokens) && tokens[i+1].Kind == sqltoken.Word // as in 1. FROM
		for t.Kind == sqltoken.Number && !beforeWord && strings.Contains(t.Text, ".") {
			before, after, _ := strings.Cut(t.Text, ".")
			dot := t.Start + len(before)
			if before != "" {
				split = append(split, sqltoken.Token{Kind: sqltoken.Number, Text: before, Start: t.Start, End: dot})
			}
			split = append(split, sqltoken.Token{Kind: sqltoken.Symbol, Key: ".", Start: dot, End: dot + 1})
			t.Text, t.Start = after, dot+1
		}
		if t.Start < t.End {
			split = append(split, t)
		}
	}
	return split
}

// findPaths lists a statement's table names, and the qualifiers of its columns: the t of t.id.
func findPaths(tokens []sqltoken.Token) []path {
	var paths []path
	inFrom := []bool{false} // for each open parenthesis
	wantTable := false
	for i := 0; i < len(tokens); i++ {
		t, depth, wanted := tokens[i], len(inFrom)-1, wantTable
		wantTable = false
		switch {
		case t.Is("("):
			inFrom, wantTable = append(inFrom, wanted), wanted
		case t.Is(")"):
			inFrom = inFrom[:max(1, depth)]
		case t.Is(","):
			wantTable = inFrom[depth]
		case t.Is("join"), t.Is("from") && (i == 0 || !tokens[i-1].Is("distinct")):
			inFrom[depth], wantTable = true, true
		case t.Is(clauseWords...):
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

func readPath(tokens []sqltoken.Token, i int, table bool) (p path, next int) {
	p.table = table
	for next = i; next < len(tokens); next += 2 {
		if !isName(tokens[next]) {
			break
		}
		dotted := next+1 < len(tokens) && tokens[next+1].Is(".")
		if dotted || table {
			p.parts, p.tokens = append(p.parts, tokens[next].Text), append(p.tokens, tokens[next])
		}
		if !dotted {
			next++
			break
		}
	}
	if next < len(tokens) {
		p.aliased = isName(tokens[next]) && !tokens[next].Is(clauseWords...) && !tokens[next].Is(joinWords...)
	}
	return p, max(next, i+1)
}

// Rewrite returns a statement as SQLite gets it, with each dotted table name quoted as one.
func Rewrite(statement string) (string, error) {
	tokens, err := checkForm(statement)
	if err != nil {
		return "", err
	}
	rewritten, _ := quoteDotted(statement, tokens)
	return rewritten, nil
}

// quoteDotted turns each dotted table name into one quoted name, since SQLite would take its first part for a database.
// It also returns the names that stand for tables, among which are those of CTEs.
func quoteDotted(statement string, tokens []sqltoken.Token) (rewritten string, tables []string) {
	paths := findPaths(tokens)
	qualifiers, plain := map[string]bool{}, map[string]bool{}
	for _, p := range paths {
		if !p.table {
			qualifiers[sqltoken.Fold(p.name())] = true
			continue
		}
		plain[sqltoken.Fold(p.name())] = true
		tables = append(tables, p.name())
	}
	// The columns of public.orders and of orders.csv may both be qualified with orders.
	aliases := map[string]string{}
	for _, p := range paths {
		if !p.table || p.aliased || len(p.parts) < 2 {
			continue
		}
		aliases[sqltoken.Fold(p.name())] = p.name()
		for _, part := range slices.Backward(p.parts[len(p.parts)-2:]) {
			if qualifiers[sqltoken.Fold(part)] && (!plain[sqltoken.Fold(part)] || part == p.parts[len(p.parts)-1]) {
				aliases[sqltoken.Fold(p.name())] = part
				break
			}
		}
	}
	var out strings.Builder
	copied := 0
	for _, p := range paths {
		alias, known := aliases[sqltoken.Fold(p.name())]
		if len(p.parts) < 2 || !p.table && !known {
			continue
		}
		out.WriteString(statement[copied:p.tokens[0].Start])
		copied = p.tokens[len(p.tokens)-1].End
		switch {
		case !p.table:
			out.WriteString(quote.Name(alias))
		case p.aliased:
			out.WriteString(quote.Name(p.name()) + " ")
		default:
			out.WriteString(quote.Name(p.name()) + " AS " + quote.Name(alias))
		}
	}
	return out.String() + statement[copied:], tables
}

// ColumnNames gives the names by which a statement knows a table's columns. SQL ignores case,
// so a name that repeats an earlier one gets _1, _2 and so on.
func ColumnNames(names []string) []string {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		taken[sqltoken.Fold(name)] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		for n := 1; seen[sqltoken.Fold(name)] && taken[sqltoken.Fold(distinct[i])]; n++ {
			distinct[i] = name + "_" + strconv.Itoa(n)
		}
		seen[sqltoken.Fold(name)], taken[sqltoken.Fold(distinct[i])] = true, true
	}
	return distinct
}
