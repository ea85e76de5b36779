// Package eval runs SRQL programs. The built-in functions are the table in primitives.go.
package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/internal/naming"
	"aurum/query/internal/rank"
	"aurum/query/internal/search"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/spelling"
	"aurum/query/internal/tables"
	"aurum/query/internal/union"
	"aurum/query/sentence"
	"aurum/query/srql"
)

// Limits on running a program. Those on its text are in package srql.
const (
	MaxCallDepth  = 64         // functions calling one another
	MaxSteps      = 1_000_000  // expressions evaluated
	MaxListLength = 100_000    // items of one list
	MaxHeld       = 10_000_000 // items and origins in all the sets of one query
	MaxResults    = 100_000    // rows of an answer; the rest is cut, and the answer says so
	MaxHops       = gindex.MaxHops
)

// About what an entry of a set takes, and a result on its way out.
const heldBytes, resultBytes = 48, 4000

// Indexes are what the primitives answer from.
type Indexes struct {
	Snapshot *snapshot.Snapshot
	Names    *naming.Index
	Words    *search.Index
	Ranks    *rank.Index
	Tables   *tables.Index
	Unions   func(context.Context) (*union.Index, error)
}

// scope holds variables.
type scope map[string]value

// run is the state of one query.
type run struct {
	*snapshot.Reader
	indexes   Indexes
	program   *srql.Program
	globals   scope
	functions map[string]*srql.Function
	glossary  search.Glossary
	model     *sentence.Vectors
	// modelDoubt says why there is no model. It becomes the answer's doubt if one was wanted.
	modelDoubt, doubt string

	expect func(bytes int64) error

	depth, steps, held int
}

func newRun(indexes Indexes, program *srql.Program) *run {
	return &run{
		Reader: indexes.Snapshot.NewReader(), indexes: indexes, program: program, globals: scope{}, functions: map[string]*srql.Function{},
		expect: func(int64) error { return nil },
	}
}

// Run runs a program.
func Run(ctx context.Context, indexes Indexes, program *srql.Program, options Options) (*Result, error) {
	r := newRun(indexes, program)
	if r.learn(options.Vocabulary); options.Expect != nil {
		r.expect = options.Expect
	}
	last, err := r.block(ctx, program.Statements, r.globals)
	if err != nil {
		return nil, err
	}
	set, err := r.set(ctx, last)
	if err != nil {
		return nil, err
	}
	result, err := r.present(ctx, set, options)
	if err == nil {
		result.Doubt = cmp.Or(result.Doubt, r.doubt)
	}
	return result, r.placeRankingError(last.at, err)
}

// block runs statements, and returns the value of the last.
func (r *run) block(ctx context.Context, statements []srql.Node, locals scope) (last value, err error) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *srql.Function:
			r.functions[s.Name] = s
		case *srql.Assignment:
			last, err = r.evaluate(ctx, s.Value, locals)
			locals[s.Name] = last
		default:
			last, err = r.evaluate(ctx, s, locals)
		}
		if err != nil {
			return value{}, err
		}
	}
	return last, nil
}

func (r *run) evaluate(ctx context.Context, node srql.Node, locals scope) (result value, err error) {
	result.at = node.Position()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if r.steps++; r.steps > MaxSteps {
		return result, r.program.ErrorAt(result.at, fmt.Sprintf("the query takes more than the limit of %d steps", MaxSteps),
			"keep a result in a variable instead of computing it again")
	}
	switch n := node.(type) {
	case *srql.Variable:
		result.content, err = r.variable(n, locals)
	case *srql.List:
		result.content, err = r.list(ctx, n, locals)
	case *srql.Binary:
		result.content, err = r.binary(ctx, n, locals)
	case *srql.Call:
		result.content, err = r.call(ctx, n, locals)
	default:
		result.content = node // a literal
	}
	return result, err
}

func (r *run) variable(n *srql.Variable, locals scope) (any, error) {
	for _, variables := range []scope{locals, r.globals} {
		if v, found := variables[n.Name]; found {
			return v.content, nil
		}
	}
	suggestion := fmt.Sprintf("put a table's name or a word in double quotes: %.40q", n.Name)
	known := slices.AppendSeq(slices.Collect(maps.Keys(locals)), maps.Keys(r.globals))
	if nearest, found := spelling.Nearest(n.Name, slices.Values(known)); found {
		suggestion = "did you mean " + nearest + "?"
	} else if _, found := primitiveNamed(n.Name); found || r.functions[n.Name] != nil {
		suggestion = fmt.Sprintf("to call the function, write %.40s()", n.Name)
	}
	return nil, r.program.ErrorAt(n.Pos, fmt.Sprintf("unknown variable %.40q", n.Name), suggestion)
}

// list flattens lists inside the list.
func (r *run) list(ctx context.Context, n *srql.List, locals scope) (any, error) {
	var items []value
	for _, node := range n.Items {
		item, err := r.evaluate(ctx, node, locals)
		if err != nil {
			return nil, err
		}
		if items, err = r.appendFlat(items, item); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (r *run) appendFlat(items []value, item value) ([]value, error) {
	added := item.items()
	if len(items)+len(added) > MaxListLength {
		return nil, r.program.ErrorAt(item.at, fmt.Sprintf("the list is longer than the limit of %d items", MaxListLength), "split it over several queries")
	}
	return append(items, added...), r.hold(item.at, len(added))
}

// binary walks a chain of operators with a loop, so that a long one needs no deep stack.
func (r *run) binary(ctx context.Context, n *srql.Binary, locals scope) (any, error) {
	var chain []*srql.Binary
	for inner := n; inner != nil; inner, _ = inner.Left.(*srql.Binary) {
		chain = append(chain, inner)
	}
	left, err := r.evaluate(ctx, chain[len(chain)-1].Left, locals)
	if err != nil {
		return nil, err
	}
	for _, link := range slices.Backward(chain) {
		right, err := r.evaluate(ctx, link.Right, locals)
		if err != nil {
			return nil, err
		}
		if left.content, err = r.operate(ctx, link, left, right); err != nil {
			return nil, err
		}
	}
	return left.content, nil
}

func (r *run) operate(ctx context.Context, n *srql.Binary, left, right value) (any, error) {
	first, leftIsRelation := left.content.(gindex.Relation)
	second, rightIsRelation := right.content.(gindex.Relation)
	if leftIsRelation && rightIsRelation {
		if n.Operator != srql.Or {
			return nil, r.program.ErrorAt(n.Pos, string(n.Operator)+" does not combine relations", "use OR, or apply each relation to columns first")
		}
		return eitherRelation(first, second), nil
	}
	a, err := r.set(ctx, left)
	if err != nil {
		return nil, err
	}
	b, err := r.set(ctx, right)
	if err != nil {
		return nil, err
	}
	return r.combine(n.Pos, n.Operator, a, b)
}

func (r *run) combine(at srql.Pos, operator srql.Operator, a, b *drs.Set) (set *drs.Set, err error) {
	if a.Grain != b.Grain {
		if a, err = r.regrain(at, a, drs.Tables); err != nil {
			return nil, err
		}
		if b, err = r.regrain(at, b, drs.Tables); err != nil {
			return nil, err
		}
	}
	switch operator {
	case srql.And:
		return r.keep(at, drs.Intersection(a, b))
	case srql.Or:
		return r.keep(at, drs.Union(a, b))
	default:
		return r.keep(at, drs.Difference(a, b))
	}
}

func (r *run) regrain(at srql.Pos, set *drs.Set, grain drs.Grain) (*drs.Set, error) {
	if set.Grain == grain {
		return set, nil
	}
	return r.keep(at, set.As(grain, r.Catalog))
}

// keep counts a new set against the query's memory. Provenance keeps every set alive until the end.
func (r *run) keep(at srql.Pos, set *drs.Set) (*drs.Set, error) { return set, r.hold(at, set.Size()) }

func (r *run) hold(at srql.Pos, count int) error {
	err := r.checkRoom(at, count)
	r.held += count
	return err
}

func (r *run) checkRoom(at srql.Pos, count int) error {
	if r.held+count <= MaxHeld {
		return r.expect(int64(r.held+count) * heldBytes)
	}
	return r.program.ErrorAt(at, fmt.Sprintf("the query's results and their provenance exceed the limit of %d entries", MaxHeld),
		"start from fewer columns, or raise min=")
}
