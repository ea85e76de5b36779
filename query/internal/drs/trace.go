package drs

import (
	"context"
	"errors"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/joins"
)

// ErrTooManyOrigins says that a walk through provenance ran out of steps.
var ErrTooManyOrigins = errors.New("too many origins")

// Input is where a chain of provenance starts: a term that was searched for, or else a column or a table.
type Input struct {
	Term     string
	Searched bool
	Grain    Grain
	ID       uint32
}

// Tracer walks provenance back to the inputs.
type Tracer struct {
	// Steps is how many origins it may still visit.
	Steps int
	// OnEdge, if set, sees every edge on the way, perhaps more than once.
	OnEdge func(lshshard.Edge)
}

// place is an item of a set. A table that was taken apart into columns remembers the column that leads on.
type place struct {
	set       *Set
	id        uint32
	column    uint32
	hasColumn bool
}

// Inputs returns the distinct inputs that lead to an item. With ErrTooManyOrigins, it returns those found so far.
func (t *Tracer) Inputs(s *Set, id uint32) (inputs []Input, err error) {
	queue := []place{{set: s, id: id}}
	seen, found := map[place]bool{}, map[Input]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, origin := range at.set.Origins(at.id) {
			if t.Steps -= 1 + len(origin.Alike); t.Steps < 0 {
				return inputs, ErrTooManyOrigins
			}
			if origin.Input == nil {
				if input := at.input(origin); !found[input] {
					found[input], inputs = true, append(inputs, input)
				}
				continue
			}
			for _, from := range origin.sources(at.id) {
				t.report(origin, from)
				if next := at.back(origin.Input, from); !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
	}
	return inputs, nil
}

func (t *Tracer) report(origin Origin, from uint32) {
	if t.OnEdge == nil {
		return
	}
	for i, hop := range origin.Hops {
		if i == 0 {
			hop.From = from
		}
		t.OnEdge(hop)
	}
}

// sources returns the items of the input that lead to id by this origin.
func (o Origin) sources(id uint32) []uint32 {
	if len(o.Alike) == 0 {
		return []uint32{o.From}
	}
	return slices.DeleteFunc(slices.Clone(o.Alike), func(member uint32) bool { return member == id })
}

func (p place) back(input *Set, from uint32) place {
	next := place{set: input, id: from}
	switch {
	case input.Grain == Columns:
	case p.set.Primitive == "columns":
		next.column, next.hasColumn = p.id, true
	case p.id == from:
		next.column, next.hasColumn = p.column, p.hasColumn
	}
	return next
}

func (p place) input(origin Origin) Input {
	switch {
	case origin.Term != "" && p.set.Primitive != "name":
		return Input{Term: origin.Term, Searched: true}
	case p.hasColumn:
		return Input{Grain: Columns, ID: p.column}
	default:
		return Input{Grain: p.set.Grain, ID: p.id}
	}
}

// MaxCoverageSteps is how many origins one ranking by coverage may visit.
const MaxCoverageSteps = 20_000_000

func (s *Set) byCoverage(ctx context.Context) ([]Scored, error) {
	tracer, counts := Tracer{Steps: MaxCoverageSteps}, make(map[uint32]int, len(s.Items))
	for _, item := range s.Items {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		inputs, err := tracer.Inputs(s, item.ID)
		if err != nil {
			return nil, err
		}
		counts[item.ID] = len(inputs)
	}
	return s.sortedBy(func(item Item) float64 { return float64(counts[item.ID]) }), nil
}

// PathOrigin returns the search that found one of the set's paths, and the origin that holds the path.
func (s *Set) PathOrigin(path joins.Chain) (search *Set, origin Origin, found bool) {
	seen := map[*Set]bool{s: true}
	for queue := []*Set{s}; len(queue) > 0; queue = queue[1:] {
		for _, o := range queue[0].Origins(path[0].From) {
			if slices.Equal(o.Hops, path) {
				return queue[0], o, true
			}
			if len(o.Hops) == 0 && o.Input != nil && o.Input.HasPaths && !seen[o.Input] {
				seen[o.Input], queue = true, append(queue, o.Input)
			}
		}
	}
	return nil, Origin{}, false
}
