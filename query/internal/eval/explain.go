package eval

import (
	"maps"
	"slices"
	"strconv"

	"aurum/lshshard"
	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
)

// Limits on explanations. A Why that meets one is marked truncated.
const (
	MaxExplained = 1000   // results of one answer
	MaxReasons   = 50     // inputs, and edges, of one Why
	MaxWhySteps  = 20_000 // origins visited for one Why
	MaxHowSteps  = 200    // steps of one How; the first and the last are kept
)

// at returns the options for the result at a position of the answer. Only the first results are explained.
func (o Options) at(position int) Options {
	o.Why, o.How = o.Why && position < MaxExplained, o.How && position < MaxExplained
	return o
}

func (r *run) explainItem(set *drs.Set, id uint32, options Options) (explanation Explanation) {
	if options.Why {
		explanation.Why = r.why(set, id)
	}
	if options.How {
		explanation.How = r.how(set, id)
	}
	return explanation
}

// explainPath gives the inputs and the chain of the path's start, and the evidence for its own hops.
func (r *run) explainPath(set *drs.Set, path joins.Chain, hops []joins.Hop, options Options) Explanation {
	if !options.Why && !options.How {
		return Explanation{}
	}
	search, origin, found := set.PathOrigin(path)
	if !found {
		return Explanation{}
	}
	explanation := r.explainItem(origin.Input, origin.From, options)
	if options.Why {
		explanation.Why.Evidence = append(explanation.Why.Evidence, hops...)
	}
	if options.How {
		explanation.How = append(explanation.How, Step{Primitive: search.Primitive, Gave: r.Catalog.ColumnID(path[len(path)-1].To)})
	}
	return explanation
}

func (r *run) explainTree(tree drs.JoinTree, options Options) (explanation Explanation) {
	if options.Why {
		explanation.Why = &Why{Evidence: joins.HopsOf(r.Snapshot, tree.Joins)}
	}
	for _, given := range tree.Gives {
		if options.Why {
			r.addInput(explanation.Why, drs.Input{Term: given.Term, Searched: true})
		}
		if options.How {
			explanation.How = append(explanation.How, Step{"viewSearch", given.Term, r.Catalog.ColumnID(given.ID)})
		}
	}
	return explanation
}

func (r *run) why(set *drs.Set, id uint32) *Why {
	seen := map[lshshard.Edge]bool{}
	tracer := drs.Tracer{Steps: MaxWhySteps, OnEdge: func(edge lshshard.Edge) { seen[edge] = true }}
	inputs, err := tracer.Inputs(set, id)
	edges := slices.SortedFunc(maps.Keys(seen), joins.StrongestFirst)
	if err != nil && len(inputs) == 0 { // the walk stopped short of every input, so give the best chain's
		best := set.BestChain(id)
		first, firstID := set, id
		if len(best) > 1 {
			first, firstID = best[1].Input, best[1].From
		}
		inputs, _ = (&drs.Tracer{Steps: MaxWhySteps}).Inputs(first, firstID)
	}
	why := &Why{
		Evidence:  joins.HopsOf(r.Snapshot, edges[:min(len(edges), MaxReasons)]),
		Truncated: err != nil || len(inputs) > MaxReasons || len(edges) > MaxReasons,
	}
	for _, input := range inputs[:min(len(inputs), MaxReasons)] {
		r.addInput(why, input)
	}
	return why
}

func (r *run) addInput(why *Why, input drs.Input) {
	full, short := strconv.Quote(input.Term), strconv.Quote(input.Term)
	if !input.Searched {
		id := r.nameOf(input.Grain, input.ID)
		full = id.TableID.String()
		if short, _ = r.indexes.Names.Short(id.TableID); input.Grain == drs.Columns {
			full, short = id.String(), short+"."+id.Column
		}
	}
	why.Inputs, why.ShortInputs = append(why.Inputs, full), append(why.ShortInputs, short)
}

func (r *run) how(set *drs.Set, id uint32) (steps []Step) {
	for _, origin := range slices.Backward(set.BestChain(id)) {
		steps = append(steps, Step{set.Primitive, origin.Term, r.nameOf(set.Grain, id)})
		set, id = origin.Input, origin.From
	}
	slices.Reverse(steps)
	if steps = slices.Compact(steps); len(steps) > MaxHowSteps {
		return slices.Concat(steps[:MaxHowSteps/2], []Step{{Primitive: "..."}}, steps[len(steps)-MaxHowSteps/2+1:])
	}
	return steps
}
