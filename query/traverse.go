package query

import (
	"context"

	"aurum/lshshard"
	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/srql"
)

// primitiveOf names the primitive that follows each kind of edge.
var primitiveOf = [lshshard.KindCount]string{
	lshshard.Jaccard: "jaccardContentSim", lshshard.Cosine: "cosineSim", lshshard.Range: "rangeSim",
	lshshard.Name: "attributeNameSim", lshshard.Overlap: "overlap", lshshard.PKFK: "pkfkCandidate",
}

func contentRelation() (relation gindex.Relation) {
	relation[lshshard.Jaccard].On, relation[lshshard.Cosine].On, relation[lshshard.Range].On = true, true, true
	return relation
}

// stepFrom returns the neighbours of some columns by every kind of a relation.
func (r *run) stepFrom(ctx context.Context, at srql.Pos, input *drs.Set, relation gindex.Relation) (all *drs.Set, err error) {
	for kind := range lshshard.KindCount {
		if !relation[kind].On {
			continue
		}
		var single gindex.Relation
		single[kind] = relation[kind]
		call := invocation{&srql.Call{Pos: at, Name: primitiveOf[kind]}, scope{"x": {input, at}}}
		var found *drs.Set
		if found, err = r.neighbours(ctx, call, kind, single); err != nil {
			return nil, err
		}
		if all, err = r.unite(at, all, found); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// unite is OR, where the first set may be nil.
func (r *run) unite(at srql.Pos, a, b *drs.Set) (*drs.Set, error) {
	if a == nil {
		return b, nil
	}
	return r.combine(at, srql.Or, a, b)
}

func (r *run) traverse(ctx context.Context, call invocation) (any, error) {
	start, err := r.set(ctx, call.arguments["x"])
	if err != nil {
		return nil, err
	}
	relation, err := r.relation(call.arguments["relation"])
	if err != nil {
		return nil, err
	}
	hops, err := r.count(call.arguments["hops"], MaxHops)
	if err != nil {
		return nil, err
	}
	var reached *drs.Set
	for frontier := start; hops > 0 && (reached == nil || len(frontier.Items) > 0); hops-- {
		var level *drs.Set
		if level, err = r.nextLevel(ctx, call, start, frontier, relation); err != nil {
			return nil, err
		}
		if frontier, err = r.keep(call.Pos, gains(level, reached)); err != nil {
			return nil, err
		}
		if reached, err = r.unite(call.Pos, reached, level); err != nil {
			return nil, err
		}
	}
	return reached, nil
}

// nextLevel returns what lies one edge from the frontier, in the grain of the start and without it.
func (r *run) nextLevel(ctx context.Context, call invocation, start, frontier *drs.Set, relation gindex.Relation) (*drs.Set, error) {
	level, err := r.stepFrom(ctx, call.Pos, frontier, relation)
	if err != nil {
		return nil, err
	}
	if level, err = r.regrain(call.Pos, level, start.Grain); err != nil {
		return nil, err
	}
	return r.keep(call.Pos, level.Filter(call.Name, func(item drs.Item) bool {
		_, isStart := start.Find(item.ID)
		return !isStart
	}))
}

// gains returns the items that are new, or more certain than before: only they can improve what lies beyond.
func gains(level, reached *drs.Set) *drs.Set {
	if reached == nil {
		return level
	}
	return level.Filter(level.Primitive, func(item drs.Item) bool {
		earlier, found := reached.Find(item.ID)
		return !found || item.Certainty > earlier.Certainty
	})
}
