package query

import (
	"cmp"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/query/gindex"
	"aurum/query/knowledge"
)

// edgeOverlay turns corrections and decisions, which name columns, into amendments to one snapshot.
type edgeOverlay struct {
	amendedGraph
	snapshot *Snapshot
	// confirmed holds the further pairs of each confirmed join, by the pair that carries its edge.
	confirmed composite.Further
}

// overlayEdges lays the knowledge base over the graph of an engine that is not yet shared. With nothing to lay, the graph stays as it is.
func (e *Engine) overlayEdges() {
	o := edgeOverlay{amendedGraph{e.snapshot.Graph, map[lshshard.Node][]amendment{}}, &e.snapshot, composite.Further{}}
	// Of two corrections to one edge the later wins, and people's decisions lie over them all.
	corrections := e.exactCorrections()
	for _, correction := range corrections {
		if correction.Drop || !correction.EvidenceOnly {
			o.correct(correction)
		}
	}
	var links [][]composite.Pair
	for _, state := range e.base.Decisions() {
		switch pairs, found := o.resolve(state.Pairs...); {
		case !found || state.Status != knowledge.Active:
		case state.Unlink:
			o.unlink(pairs)
			o.unlink(turned(pairs))
		default:
			o.unlinkKey(turned(pairs))
			links = append(links, pairs)
		}
	}
	// The narrowest go first, since they have the fewest pairs that could carry their edge.
	slices.SortStableFunc(links, func(a, b []composite.Pair) int { return cmp.Compare(len(a), len(b)) })
	for _, pairs := range links {
		o.link(pairs)
	}
	// Evidence goes last, so that it reaches the joins that only a person made.
	for _, correction := range corrections {
		if correction.EvidenceOnly {
			correction.Drop = false
			o.correct(correction)
		}
	}
	if len(o.amendments) == 0 {
		return
	}
	if len(o.confirmed) > 0 {
		further := composite.Further{}
		maps.Copy(further, e.snapshot.Further)
		maps.Copy(further, o.confirmed)
		e.snapshot.Further = further
	}
	e.snapshot.Graph = &o.amendedGraph
	e.graph = &gindex.Graph{Catalog: e.snapshot.Catalog, Classes: e.snapshot.Classes, Reader: e.snapshot.Graph}
}

func (o *edgeOverlay) resolve(named ...knowledge.JoinPair) ([]composite.Pair, bool) {
	pairs := make([]composite.Pair, len(named))
	for i, pair := range named {
		child, hasChild := o.snapshot.Catalog.FindColumn(pair.From.ColumnID())
		key, hasKey := o.snapshot.Catalog.FindColumn(pair.To.ColumnID())
		if !hasChild || !hasKey || child == key {
			return nil, false
		}
		pairs[i] = composite.Pair{Child: child, Key: key}
	}
	return pairs, true
}

func (o *edgeOverlay) correct(c knowledge.Correction) {
	pairs, found := o.resolve(knowledge.JoinPair{From: c.From, To: c.To})
	if !found {
		return
	}
	from, link := pairs[0].Child, lshshard.Link{To: pairs[0].Key, Kind: c.Kind, Weight: c.Weight}
	if c.Kind.JoinsClasses() {
		var hasFrom, hasTo bool
		from, hasFrom = o.snapshot.Classes.Of(c.Kind, from)
		link.To, hasTo = o.snapshot.Classes.Of(c.Kind, link.To)
		if !hasFrom || !hasTo || from == link.To {
			return
		}
	} else {
		link.Contained, link.Covered, link.NameLikeness, link.Flags = c.Contained, c.Covered, c.NameLikeness, c.Flags
	}
	o.amend(from, amendment{link: link, drop: c.Drop, measure: c.EvidenceOnly})
}

func turned(pairs []composite.Pair) []composite.Pair {
	back := make([]composite.Pair, len(pairs))
	for i, pair := range pairs {
		back[i] = composite.Pair{Child: pair.Key, Key: pair.Child}
	}
	return back
}

// carrier returns the position of the pair on which the snapshot would store exactly this join, or -1.
func (o *edgeOverlay) carrier(pairs []composite.Pair) int {
	return slices.IndexFunc(pairs, func(pair composite.Pair) bool {
		further := o.snapshot.Further[pair]
		return len(further) == len(pairs)-1 && !slices.ContainsFunc(further, func(p composite.Pair) bool { return !slices.Contains(pairs, p) })
	})
}

func (o *edgeOverlay) drop(pair composite.Pair, kind lshshard.Kind) {
	o.amend(pair.Child, amendment{link: lshshard.Link{To: pair.Key, Kind: kind}, drop: true})
}

// unlinkKey drops the pkfk edge of exactly this join.
func (o *edgeOverlay) unlinkKey(pairs []composite.Pair) {
	if i := o.carrier(pairs); i >= 0 {
		o.drop(pairs[i], lshshard.PKFK)
	}
}

// unlink drops a composite join, or every join edge that a single pair carries.
func (o *edgeOverlay) unlink(pairs []composite.Pair) {
	if len(pairs) > 1 {
		o.unlinkKey(pairs)
		return
	}
	o.drop(pairs[0], lshshard.PKFK)
	o.drop(pairs[0], lshshard.Overlap)
}

func (o *edgeOverlay) link(pairs []composite.Pair) {
	free := func(pair composite.Pair) bool {
		_, taken := o.confirmed[pair]
		return !taken
	}
	at := o.carrier(pairs)
	replace := at < 0 || !free(pairs[at])
	if replace {
		at = max(0, slices.IndexFunc(pairs, free))
	}
	o.confirmed[pairs[at]] = slices.Delete(slices.Clone(pairs), at, at+1)
	link := lshshard.Link{To: pairs[at].Key, Kind: lshshard.PKFK, Weight: lshshard.FullWeight, Flags: o.flagsOf(pairs)}
	o.amend(pairs[at].Child, amendment{link: link, replace: replace})
}

// flagsOf gives what the catalog can tell of a confirmed join. Several columns are unique if one of them is.
func (o *edgeOverlay) flagsOf(pairs []composite.Pair) lshshard.Flags {
	c, flags := o.snapshot.Catalog, lshshard.Confirmed
	unique := func(number uint32) bool {
		column := c.Column(number)
		return column.Distinct > 0 && column.Distinct == column.Values
	}
	for _, pair := range pairs {
		if unique(pair.Child) {
			flags |= lshshard.ChildUnique
		}
		if unique(pair.Key) {
			flags |= lshshard.KeyUnique
		}
	}
	if child, key := c.ColumnID(pairs[0].Child), c.ColumnID(pairs[0].Key); child.Site == key.Site && child.Source == key.Source {
		flags |= lshshard.SameSource
	}
	if len(pairs) > 1 {
		flags |= lshshard.Composite
	}
	return flags
}
