package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"aurum/query/internal/spelling"
	"aurum/query/srql"
)

// signature is how a primitive or a function is called, such as "path(a, b, relation, hops=3)".
// A parameter is required unless it has a default, or ends in "?". One with "..." takes all further arguments.
type signature string

type parameter struct {
	name     string
	optional bool
	fallback int  // if not zero, the number that an optional parameter stands for when left out
	repeated bool // takes all further arguments without a name, as one list
}

func (s signature) name() string {
	name, _, _ := strings.Cut(string(s), "(")
	return name
}

func (s signature) parameters() (parameters []parameter) {
	list := strings.Trim(string(s[len(s.name()):]), "()")
	for _, text := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		var p parameter
		text, fallback, _ := strings.Cut(text, "=")
		p.fallback, _ = strconv.Atoi(fallback)
		text, p.optional = strings.CutSuffix(text, "?")
		p.name, p.repeated = strings.CutSuffix(text, "...")
		parameters = append(parameters, p)
	}
	return parameters
}

func (s signature) String() string { return strings.ReplaceAll(string(s), "...?", "...") }

// invocation is a call of a primitive, with its arguments by parameter name.
type invocation struct {
	*srql.Call
	arguments scope
}

// call runs a function or a primitive. A function hides the primitive of its name.
func (r *run) call(ctx context.Context, n *srql.Call, locals scope) (any, error) {
	if function := r.functions[n.Name]; function != nil {
		return r.callFunction(ctx, function, n, locals)
	}
	p, found := primitiveNamed(n.Name)
	if !found {
		return nil, r.unknownFunction(n)
	}
	arguments, err := r.bind(ctx, p.signature, n, locals)
	if err != nil {
		return nil, err
	}
	return p.run(r, ctx, invocation{n, arguments})
}

func (r *run) callFunction(ctx context.Context, function *srql.Function, n *srql.Call, locals scope) (any, error) {
	s := signature(function.Name + "(" + strings.Join(function.Parameters, ", ") + ")")
	arguments, err := r.bind(ctx, s, n, locals)
	if err != nil {
		return nil, err
	}
	if r.depth == MaxCallDepth {
		return nil, r.program.ErrorAt(n.Pos, fmt.Sprintf("functions call one another deeper than the limit of %d", MaxCallDepth),
			"a function that calls itself never ends; use path to follow edges")
	}
	r.depth++
	result, err := r.block(ctx, function.Body, arguments)
	r.depth--
	return result.content, err
}

func (r *run) unknownFunction(n *srql.Call) error {
	var known []string
	for _, p := range primitives {
		known = append(known, p.name())
	}
	slices.Sort(known)
	suggestion := "define it first, or use one of " + strings.Join(known, ", ")
	if nearest, found := spelling.Nearest(n.Name, slices.Values(slices.AppendSeq(known, maps.Keys(r.functions)))); found {
		suggestion = "did you mean " + nearest + "?"
	}
	return r.program.ErrorAt(n.Pos, fmt.Sprintf("unknown function %.40q", n.Name), suggestion)
}

// bind evaluates a call's arguments, and gives each to its parameter.
func (r *run) bind(ctx context.Context, s signature, n *srql.Call, locals scope) (scope, error) {
	bound, parameters := scope{}, s.parameters()
	for position, argument := range n.Arguments {
		p, err := r.parameterFor(s, parameters, position, argument)
		if err != nil {
			return nil, err
		}
		earlier := bound[p.name]
		if earlier.given() && argument.Name != "" {
			return nil, r.program.ErrorAt(argument.Pos, fmt.Sprintf("argument %.40q is given twice", p.name), "the call is "+s.String())
		}
		v, err := r.evaluate(ctx, argument.Value, locals)
		if err != nil {
			return nil, err
		}
		if p.repeated {
			list, _ := earlier.content.([]value)
			if v.content, err = r.appendFlat(list, v); err != nil {
				return nil, err
			}
		}
		bound[p.name] = v
	}
	for _, p := range parameters {
		switch {
		case bound[p.name].given():
		case p.fallback != 0:
			bound[p.name] = value{&srql.Number{Value: float64(p.fallback)}, n.Pos}
		case !p.optional:
			return nil, r.program.ErrorAt(n.Pos, fmt.Sprintf("argument %.40q is missing", p.name), "the call is "+s.String())
		}
	}
	return bound, nil
}

func (r *run) parameterFor(s signature, parameters []parameter, position int, argument srql.Argument) (parameter, error) {
	for i, p := range parameters {
		if argument.Name == p.name || (argument.Name == "" && (i == position || p.repeated)) {
			return p, nil
		}
	}
	suggestion := "the call is " + s.String()
	if argument.Name == "" {
		return parameter{}, r.program.ErrorAt(argument.Pos, "too many arguments", suggestion)
	}
	var names []string
	for _, p := range parameters {
		names = append(names, p.name)
	}
	if nearest, found := spelling.Nearest(argument.Name, slices.Values(names)); found {
		suggestion = "did you mean " + nearest + "?"
	}
	return parameter{}, r.program.ErrorAt(argument.Pos, fmt.Sprintf("%.40s has no argument %.40q", s.name(), argument.Name), suggestion)
}
