package eval

import (
	"context"

	"aurum/lshshard"
	"aurum/query/internal/drs"
)

// implementation returns a value's content: a *drs.Set that it has passed to keep, or a relation.
type implementation func(r *run, ctx context.Context, call invocation) (any, error)

type primitive struct {
	signature
	doc string
	run implementation
}

// primitives are SRQL's built-in functions. A new one needs a line here, and a row in docs/srql.md.
var primitives = []primitive{
	{"all()", "every column", (*run).allColumns},
	{"where(x, type?, unique?, site?, source?, shape?, min_rows?, tag?, owner?, kind?)", "those with the given properties", (*run).where},
	{"columns(x...)", "the same things as columns", convertTo(drs.Columns)},
	{"table(x...)", "the same things as tables", convertTo(drs.Tables)},
	{"rank(x, by)", "the same results, by certainty or by coverage", (*run).rank},
	{"top(x, k)", "the first k results", (*run).top},

	{"schemaSearch(words...)", "columns whose name, comment or note has any of the words", searchNames(drs.Columns)},
	{"tableSearch(words...)", "tables whose name, comment or note has any of the words", searchNames(drs.Tables)},
	{"valueSearch(values...)", "columns that hold any of the values, whole or as a word", (*run).searchValues},
	{"viewSearch(names...?, values?, hops=4, k=10)", "sets of tables, with their joins, that together give these columns", (*run).viewSearch},

	{"jaccardContentSim(x?, min?)", "columns with much the same values", follow(lshshard.Jaccard)},
	{"cosineSim(x?, min?)", "columns of text with much the same words", follow(lshshard.Cosine)},
	{"rangeSim(x?, min?)", "columns whose numbers or dates are spread alike", follow(lshshard.Range)},
	{"attributeNameSim(x?, min?)", "columns with a similar name", follow(lshshard.Name)},
	{"overlap(x?, min?)", "keys that hold a column's values, and columns whose values a key holds", follow(lshshard.Overlap)},
	{"pkfkCandidate(x?, min?)", "keys that a column refers to, and columns that refer to a key", follow(lshshard.PKFK)},
	{"contentSim(x?)", "columns with like values, words or ranges", (*run).contentSim},
	{"match(x)", "columns with like content and a similar name", (*run).matchColumns},
	{"traverse(x, relation, hops=2)", "all that lies within reach of x", (*run).traverse},
	{"path(a, b, relation, hops=3, limit=1000)", "the ways from a to b, shortest first", (*run).findPaths},
	{"route(tables..., hops=6, limit=10)", "the ways that a person would join the tables, best first", (*run).findRoutes},

	{"joinable(column, k=10)", "the columns of other tables that share the most values with it", bestForEach("column", drs.Columns, (*run).joinable)},
	{"schemaComplement(table, k=10)", "tables that join it on a key, and add columns to its rows", bestForEach("table", drs.Tables, (*run).schemaComplement)},
	{"unionable(table, k=10)", "tables that hold the same kind of rows, with their columns aligned", bestForEach("table", drs.Tables, (*run).unionable)},
	{"entityComplement(table, k=10)", "tables that have most of its columns, and add rows to it", bestForEach("table", drs.Tables, (*run).entityComplement)},
	{"duplicates(x?)", "tables that are copies or near copies, and how they differ", (*run).duplicates},
}

func primitiveNamed(name string) (primitive, bool) {
	for _, p := range primitives {
		if p.name() == name {
			return p, true
		}
	}
	return primitive{}, false
}

// Primitive describes a built-in function, for help and completion.
type Primitive struct{ Name, Signature, Doc string }

// Primitives lists the built-in functions.
func Primitives() []Primitive {
	var list []Primitive
	for _, p := range primitives {
		list = append(list, Primitive{p.name(), p.String(), p.doc})
	}
	return list
}
