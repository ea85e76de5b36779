package query

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query/internal/drs"
)

// Limits on explanations. A Why that meets one is marked truncated.
const (
	MaxExplained = 1000   // results of one answer
	MaxReasons   = 50     // inputs, and edges, of one Why
	MaxWhySteps  = 20_000 // origins visited for one Why
	MaxHowSteps  = 200    // steps of one How; the first and the last are kept
)

// explainItem explains the result at a position of the answer, if the options ask for it.
func (e *Engine) explainItem(set *drs.Set, id uint32, position int, options Options) (explanation Explanation) {
	if position >= MaxExplained {
		return explanation
	}
	if options.Why {
		explanation.Why = e.why(set, id)
	}
	if options.How {
		explanation.How = e.how(set, id)
	}
	return explanation
}

// explainPath gives the inputs and the chain of the path's start, and the evidence for its own hops.
func (e *Engine) explainPath(set *drs.Set, path drs.Path, position int, options Options) Explanation {
	if position >= MaxExplained || !options.Why && !options.How {
		return Explanation{}
	}
	search, origin, found := set.PathOrigin(path)
	if !found {
		return Explanation{}
	}
	explanation := e.explainItem(origin.Input, origin.From, position, options)
	if options.Why {
		explanation.Why.Evidence = append(explanation.Why.Evidence, e.evidenceFor(path)...)
	}
	if options.How {
		explanation.How = append(explanation.How, Step{Primitive: search.Primitive, Gave: e.Catalog().ColumnID(path[len(path)-1].To)})
	}
	return explanation
}

func (e *Engine) explainTree(view drs.JoinTree, position int, options Options) (explanation Explanation) {
	if position >= MaxExplained {
		return explanation
	}
	if options.Why {
		explanation.Why = &Why{Evidence: e.evidenceFor(view.Joins)}
	}
	for _, given := range view.Gives {
		if options.Why {
			explanation.Why.Inputs = append(explanation.Why.Inputs, strconv.Quote(given.Term))
		}
		if options.How {
			explanation.How = append(explanation.How, Step{"viewSearch", given.Term, e.Catalog().ColumnID(given.ID)})
		}
	}
	return explanation
}

func (e *Engine) why(set *drs.Set, id uint32) *Why {
	seen := map[lshshard.Edge]bool{}
	tracer := drs.Tracer{Steps: MaxWhySteps, OnEdge: func(edge lshshard.Edge) { seen[edge] = true }}
	inputs, err := tracer.Inputs(set, id)
	edges := slices.SortedFunc(maps.Keys(seen), func(a, b lshshard.Edge) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Flags, b.Flags))
	})
	if err != nil && len(inputs) == 0 { // the walk stopped short of every input, so give the best chain's
		best := set.BestChain(id)
		first, firstID := set, id
		if len(best) > 1 {
			first, firstID = best[1].Input, best[1].From
		}
		inputs, _ = (&drs.Tracer{Steps: MaxWhySteps}).Inputs(first, firstID)
	}
	why := &Why{
		Evidence:  e.evidenceFor(edges[:min(len(edges), MaxReasons)]),
		Truncated: err != nil || len(inputs) > MaxReasons || len(edges) > MaxReasons,
	}
	for _, input := range inputs[:min(len(inputs), MaxReasons)] {
		why.Inputs = append(why.Inputs, e.nameInput(input))
	}
	return why
}

func (e *Engine) nameInput(input drs.Input) string {
	switch {
	case input.Searched:
		return strconv.Quote(input.Term)
	case input.Grain == drs.Tables:
		return e.Catalog().Tables[input.ID].ID.String()
	default:
		return e.Catalog().ColumnID(input.ID).String()
	}
}

func (e *Engine) how(set *drs.Set, id uint32) (steps []Step) {
	for _, origin := range slices.Backward(set.BestChain(id)) {
		step := Step{Primitive: set.Primitive, Term: origin.Term}
		if set.Grain == drs.Tables {
			step.Gave = catalog.ColumnID{TableID: e.Catalog().Tables[id].ID}
		} else {
			step.Gave = e.Catalog().ColumnID(id)
		}
		steps = append(steps, step)
		set, id = origin.Input, origin.From
	}
	slices.Reverse(steps)
	if steps = slices.Compact(steps); len(steps) > MaxHowSteps {
		return slices.Concat(steps[:MaxHowSteps/2], []Step{{Primitive: "..."}}, steps[len(steps)-MaxHowSteps/2+1:])
	}
	return steps
}
