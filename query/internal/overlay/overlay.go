// Package overlay lays people's joins, curators' decisions and exact counts over a snapshot's edges, so that none needs a rebuild.
package overlay

import (
	"cmp"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/form"
	"aurum/query/internal/snapshot"
	"aurum/query/knowledge"
)

// Correction replaces what a snapshot says of an edge, or adds the edge. A join runs from the child to the key.
// An edge of likeness is corrected for all columns of its two classes.
type Correction struct {
	lshshard.Edge
	// Drop removes the edge, unless its source declares it or a curator confirmed it.
	Drop bool
	// EvidenceOnly leaves the weight as it is, and adds no edge that the snapshot lacks.
	EvidenceOnly bool
	// Forms are those under which a key was counted. It says nothing of the key under others.
	Forms form.Pair
}

// Decision is an active decision on a join, by the numbers of its columns.
type Decision struct {
	Pairs []composite.Pair
	// Forms follows Pairs, unless none has one.
	Forms  []form.Pair
	Unlink bool
}

// Decisions lists the active decisions whose columns are all in the snapshot.
func Decisions(s *snapshot.Snapshot) (decisions []Decision) {
	for _, state := range s.Knowledge().Decisions() {
		decision := Decision{Unlink: state.Unlink}
		for _, pair := range state.Pairs {
			child, hasChild := s.Catalog.FindColumn(pair.From.ColumnID())
			key, hasKey := s.Catalog.FindColumn(pair.To.ColumnID())
			if hasChild && hasKey && child != key {
				decision.Pairs = append(decision.Pairs, composite.Pair{Child: child, Key: key})
				decision.Forms = append(decision.Forms, pair.Forms)
			}
		}
		if !slices.ContainsFunc(decision.Forms, form.Pair.Reduces) {
			decision.Forms = nil
		}
		if state.Status == knowledge.Active && len(decision.Pairs) == len(state.Pairs) {
			decisions = append(decisions, decision)
		}
	}
	return decisions
}

// edgeOverlay turns corrections and decisions into amendments to one snapshot.
type edgeOverlay struct {
	amendedGraph
	snapshot *snapshot.Snapshot
	// confirmed holds the further pairs of each confirmed join, by the pair that carries its edge.
	confirmed composite.Further
	// used holds the same for the joins that only queries show.
	used composite.Further
}

// Apply returns the snapshot with its graph amended, or the snapshot itself if there is nothing to amend.
func Apply(s *snapshot.Snapshot, corrections []Correction) *snapshot.Snapshot {
	o := edgeOverlay{amendedGraph{s.Graph, map[lshshard.Node][]amendment{}}, s, composite.Further{}, composite.Further{}}
	for _, used := range s.Usage.Joins {
		o.use(used)
	}
	if len(o.used) > 0 { // so that a curator can decide on them
		maps.Copy(o.used, s.Further)
		o.snapshot = new(*s)
		o.snapshot.Further = o.used
	}
	// Of two corrections to one edge the later wins, and people's decisions lie over them all.
	for _, correction := range corrections {
		if correction.Drop || !correction.EvidenceOnly {
			o.correct(correction)
		}
	}
	var links []Decision
	for _, decision := range Decisions(s) {
		if decision.Unlink {
			o.unlink(decision.Pairs)
			o.unlink(turned(decision.Pairs))
		} else {
			o.unlinkKey(turned(decision.Pairs))
			links = append(links, decision)
		}
	}
	// A join is stored on one of its pairs. Joins with fewer pairs have less choice, so they choose first.
	slices.SortStableFunc(links, func(a, b Decision) int { return cmp.Compare(len(a.Pairs), len(b.Pairs)) })
	for _, link := range links {
		o.link(link.Pairs, link.Forms)
	}
	// Match rates go last, so that the joins that curators added get theirs too.
	for _, correction := range corrections {
		if correction.EvidenceOnly {
			correction.Drop = false
			o.correct(correction)
		}
	}
	if len(o.amendments) == 0 {
		return s
	}
	amended := *s
	amended.Graph, amended.Further = &o.amendedGraph, composite.Further{}
	maps.Copy(amended.Further, o.snapshot.Further)
	maps.Copy(amended.Further, o.confirmed)
	return &amended
}

func (o *edgeOverlay) correct(c Correction) {
	if c.Kind.JoinsClasses() {
		var hasFrom, hasTo bool
		c.From, hasFrom = o.snapshot.Classes.Of(c.Kind, c.From)
		c.To, hasTo = o.snapshot.Classes.Of(c.Kind, c.To)
		if !hasFrom || !hasTo {
			return
		}
	}
	rest, confirmed := o.confirmed[composite.Pair{Child: c.From, Key: c.To}]
	if !confirmed {
		rest = o.snapshot.Further[composite.Pair{Child: c.From, Key: c.To}]
	}
	if c.From != c.To && (c.Kind != lshshard.PKFK || c.Forms == rest.FormsAt(0)) {
		o.amend(c.From, amendment{link: c.Link, drop: c.Drop, measure: c.EvidenceOnly})
	}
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
		further := o.snapshot.Further[pair].Pairs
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

func (o *edgeOverlay) link(pairs []composite.Pair, forms []form.Pair) {
	free := func(pair composite.Pair) bool {
		_, taken := o.confirmed[pair]
		return !taken
	}
	at := o.carrier(pairs)
	replace := at < 0 || !free(pairs[at])
	if replace {
		at = max(0, slices.IndexFunc(pairs, free))
	}
	cat, stored := o.snapshot.Catalog, o.snapshot.Further[pairs[at]]
	rest, flags := composite.Rest{Pairs: slices.Delete(slices.Clone(pairs), at, at+1)}, FlagsOf(cat, pairs...)
	if forms != nil {
		rest.Forms = append([]form.Pair{forms[at]}, slices.Delete(slices.Clone(forms), at, at+1)...)
	}
	switch {
	case !replace && stored.Forms != nil && (forms == nil || sameForms(rest, stored)):
		rest = stored
	case forms != nil && len(pairs) == 1:
		rest, replace = composite.RestUnder(cat, pairs[0], forms[0]), true
	case forms != nil:
		replace = true
	case !replace:
		rest.Condition, rest.Child, rest.Key = stored.Condition, stored.Child, stored.Key
	}
	if rest.Forms != nil {
		flags = reducedFlags(flags, rest)
	}
	o.confirmed[pairs[at]] = rest
	link := lshshard.Link{To: pairs[at].Key, Kind: lshshard.PKFK, Weight: lshshard.FullWeight, Flags: lshshard.Confirmed | flags}
	o.amend(pairs[at].Child, amendment{link: link, replace: replace})
}

// sameForms compares two rests of the same pairs, which may be in different orders.
func sameForms(a, b composite.Rest) bool {
	for i, pair := range a.Pairs {
		if a.Forms[i+1] != b.Forms[slices.Index(b.Pairs, pair)+1] {
			return false
		}
	}
	return a.Forms[0] == b.Forms[0]
}

// reducedFlags goes by the reduced values, if they have been counted.
func reducedFlags(flags lshshard.Flags, rest composite.Rest) lshshard.Flags {
	for flag, size := range map[lshshard.Flags]composite.Size{lshshard.ChildUnique: rest.Child, lshshard.KeyUnique: rest.Key} {
		if size.Rows > size.Distinct {
			flags &^= flag
		} else if size.Rows > 0 {
			flags |= flag
		}
	}
	return flags | lshshard.Reduced
}

// FlagsOf gives what the catalog can tell of a join. Several columns are unique if one of them is.
func FlagsOf(c *catalog.Catalog, pairs ...composite.Pair) (flags lshshard.Flags) {
	for _, pair := range pairs {
		if c.Column(pair.Child).Unique() {
			flags |= lshshard.ChildUnique
		}
		if c.Column(pair.Key).Unique() {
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
