package eval

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/srql"
)

// value is what an expression gives, with the place to blame if it is of the wrong type.
type value struct {
	// content is an *srql.String, *srql.Number, *srql.Boolean, flat []value, *drs.Set or gindex.Relation.
	// It is nil for an argument that was left out.
	content any
	at      srql.Pos
}

func (v value) given() bool { return v.content != nil }

// items returns a list's items, and any other value as a list of one.
func (v value) items() []value {
	if list, ok := v.content.([]value); ok {
		return list
	}
	return []value{v}
}

func (v value) describe() string {
	switch content := v.content.(type) {
	case *srql.String:
		return "a string"
	case *srql.Number:
		return fmt.Sprintf("%.40s", content.Text)
	case *srql.Boolean:
		return strconv.FormatBool(content.Value)
	case []value:
		return "a list"
	case gindex.Relation:
		return "a relation"
	default:
		return "a result set"
	}
}

func (r *run) expected(what string, found value, suggestion string) error {
	return r.program.ErrorAt(found.at, "expected "+what+", found "+found.describe(), suggestion)
}

// set reads a value as a result set. A string is the table or column of that name, and a list is its items' union.
func (r *run) set(ctx context.Context, v value) (*drs.Set, error) {
	return r.setOfItems(ctx, v.at, v.items(), r.setOfOne)
}

// setAs reads a value as a result set of the given grain. Each item of a list is converted by itself.
func (r *run) setAs(ctx context.Context, v value, grain drs.Grain) (*drs.Set, error) {
	set, err := r.setOfItems(ctx, v.at, v.items(), func(item value) (*drs.Set, error) {
		set, err := r.setOfOne(item)
		if err != nil {
			return nil, err
		}
		return r.regrain(item.at, set, grain)
	})
	if err != nil {
		return nil, err
	}
	return r.regrain(v.at, set, grain)
}

// setOfItems unites by halves, so that a long list holds n log n entries and not n squared.
func (r *run) setOfItems(ctx context.Context, at srql.Pos, items []value, convert func(value) (*drs.Set, error)) (*drs.Set, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	switch len(items) {
	case 0:
		return drs.Lookup("name", drs.Columns, nil), nil
	case 1:
		return convert(items[0])
	}
	a, err := r.setOfItems(ctx, at, items[:len(items)/2], convert)
	if err != nil {
		return nil, err
	}
	b, err := r.setOfItems(ctx, at, items[len(items)/2:], convert)
	if err != nil {
		return nil, err
	}
	return r.combine(at, srql.Or, a, b)
}

func (r *run) setOfOne(v value) (*drs.Set, error) {
	switch content := v.content.(type) {
	case *drs.Set:
		return content, nil
	case *srql.String:
		id, isTable, err := r.indexes.Names.TableOrColumn(content.Value)
		if err != nil {
			return nil, err
		}
		grain := drs.Columns
		if isTable {
			grain = drs.Tables
		}
		return r.keep(v.at, drs.Lookup("name", grain, []drs.Match{{ID: id, Term: content.Value, Certainty: 1}}))
	case gindex.Relation:
		return nil, r.expected("columns or tables", v, `say where to start, as in pkfkCandidate("orders"), or pass the relation to path`)
	default:
		return nil, r.expected("columns or tables", v, "put a name in double quotes")
	}
}

// terms reads a value as texts to search for.
func (r *run) terms(v value) ([]string, error) {
	var terms []string
	for _, item := range v.items() {
		switch content := item.content.(type) {
		case *srql.String:
			terms = append(terms, content.Value)
		case *srql.Number:
			terms = append(terms, content.Text)
		case *srql.Boolean:
			terms = append(terms, strconv.FormatBool(content.Value))
		default:
			return nil, r.expected("something to search for", item, "write a string in double quotes; narrow a result with AND")
		}
	}
	return terms, nil
}

func (r *run) relation(v value) (gindex.Relation, error) {
	relation, ok := v.content.(gindex.Relation)
	if !ok {
		return relation, r.expected("a relation", v, "call a primitive without columns, as in pkfkCandidate()")
	}
	return relation, nil
}

// count reads a whole number from 1 to most.
func (r *run) count(v value, most int) (int, error) {
	number, ok := v.content.(*srql.Number)
	if !ok || number.Value != math.Trunc(number.Value) || number.Value < 1 || number.Value > float64(most) {
		return 0, r.expected(fmt.Sprintf("a whole number from 1 to %d", most), v, "write one in that range, without quotes")
	}
	return int(number.Value), nil
}

func (r *run) fraction(v value) (float64, error) {
	number, ok := v.content.(*srql.Number)
	if !ok || number.Value < 0 || number.Value > 1 {
		return 0, r.expected("a weight from 0 to 1", v, "write a fraction, as in min=0.8")
	}
	return number.Value, nil
}
