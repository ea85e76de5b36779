package eval

import (
	"context"

	"aurum/query/gindex"
	"aurum/query/internal/drs"
	"aurum/query/srql"
)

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
		if frontier, err = r.keep(call.Pos, improved(level, reached)); err != nil {
			return nil, err
		}
		if reached, err = r.unite(call.Pos, reached, level); err != nil {
			return nil, err
		}
	}
	return reached, nil
}

// nextLevel returns what lies one edge from the frontier, as columns or tables like the start, and leaves out the start.
func (r *run) nextLevel(ctx context.Context, call invocation, start, frontier *drs.Set, relation gindex.Relation) (*drs.Set, error) {
	columns, err := r.regrain(call.Pos, frontier, drs.Columns)
	if err != nil {
		return nil, err
	}
	level, err := r.stepFrom(ctx, call.Pos, columns, relation)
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

// improved returns the items that are new, or more certain than before: only they can improve what lies beyond.
func improved(level, reached *drs.Set) *drs.Set {
	if reached == nil {
		return level
	}
	return level.Filter(level.Primitive, func(item drs.Item) bool {
		earlier, found := reached.Find(item.ID)
		return !found || item.Certainty > earlier.Certainty
	})
}
