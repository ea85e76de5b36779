package join

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/composite"
	"aurum/profile/catalog"
	"aurum/profile/form"
)

const (
	// minReduced is the least share of a child that a key must hold when either is reduced. A form brings many more
	// columns together, so it is held to more.
	minReduced = lshshard.FullWeight / 10 * 7
	// A form must make the key hold this much more than it does as written: more if both sides take the same one,
	// since two samples alone differ a little.
	minGain, minGainOfBoth = lshshard.FullWeight / 100, lshshard.FullWeight / 10
	// strongestReduced is the greatest weight of a reduced key.
	strongestReduced = lshshard.FullWeight / 10 * 9
	// keptApart is the share of a key's values that must stay distinct under its form.
	keptApart = 0.98
)

// withForms adds, after the catalog's columns, one for each of their forms. It has its column's name and place,
// and its own values.
func (all facts) withForms(cat *catalog.Catalog) facts {
	for c := range cat.ColumnCount() {
		whole := &all[c]
		for i := range whole.Forms {
			reduced, under := &whole.Forms[i], *whole
			if !reduced.Form.Valid() || slices.ContainsFunc(cat.Tables[whole.table].Columns, func(c catalog.Column) bool {
				return c.Content == reduced.Content && c.Name != whole.Name
			}) {
				continue // its table has that spelling too
			}
			signature := &reduced.Column
			under.Column, under.form, under.domain, under.joinable = signature, reduced.Form, domainOf(signature), canJoin(signature)
			under.key = whole.key && isKey(signature) && float64(signature.Distinct) >= keptApart*float64(whole.Distinct)
			if field := reduced.Form.Field(); field != "" {
				under.label, under.primary, under.key = whole.labels.of(field), false, isKey(signature)
				under.own, under.secondary = under.label.mentions(under.tableLabel, nil, nil), !under.label.identifier
			}
			all = append(all, under)
		}
	}
	return all
}

// misleads reports text whose hashes are those of numbers that it does not spell, as 7.0 has that of 7. Only its form joins.
func (c *column) misleads() bool {
	return slices.ContainsFunc(c.Forms, func(r catalog.Reduced) bool { return r.Content == c.Content })
}

func (all facts) reduces(f finding) bool { return all[f.child].form != "" || all[f.key].form != "" }

// ends returns the catalog's columns behind a finding.
func (all facts) ends(f finding) composite.Pair {
	return composite.Pair{Child: all[f.child].whole, Key: all[f.key].whole}
}

// reduced scores a pair with a form, and reports whether it may give an edge.
func (m *Model) reduced(p *pair) (score, bool) {
	if !p.mayReduce() {
		return 0, false
	}
	weighed := m.alone(p)
	return weighed, weighed >= hopeless
}

// mayReduce holds a pair with a form to what no weight may outvote.
func (p *pair) mayReduce() bool {
	child, key := p.child, p.key
	childList, keyList := child.form.List(), key.form.List()
	switch {
	case child.whole == key.whole || p.sameTable() && (child.key || !p.named()) || p.contained < minReduced.Float() || p.matches < form.MinValues:
		return false
	case child.misleads() || key.misleads():
		return false
	case key.CaseMatters() || child.Type == catalog.Number || key.Type == catalog.Number || child.Type == catalog.Binary || key.Type == catalog.Binary:
		return false // a form folds letter case, and gives text
	case (child.Type.Temporal() || key.Type.Temporal()) && (child.Type != catalog.Date || key.Type != catalog.Date):
		return false
	case childList != "" || keyList != "":
		return childList == keyList || slices.Contains(key.Codes, childList) || slices.Contains(child.Codes, keyList)
	}
	// SH-0007 is in every counter, and so is a count.
	return p.named() && !child.label.measure || !p.byChance && !child.Dense
}

// bestForms leaves two columns one reduced finding, and only if it holds more than they do as written.
func (p *prober) bestForms(ctx context.Context, findings []finding) ([]finding, error) {
	best := map[composite.Pair]finding{}
	findings = slices.DeleteFunc(findings, func(f finding) bool {
		if !p.all.reduces(f) {
			return false
		}
		if other, found := best[p.all.ends(f)]; !found || p.all.compareForms(f, other) > 0 {
			best[p.all.ends(f)] = f
		}
		return true
	})
	children := map[uint32][]uint32{}
	for ends := range best {
		children[ends.Key] = append(children[ends.Key], ends.Child)
	}
	keys := slices.Sorted(maps.Keys(children))
	kept, err := collect(ctx, len(keys), func(i int) (kept []finding, _ error) {
		slices.Sort(children[keys[i]])
		err := p.measure(ctx, keys[i], children[keys[i]], func(child uint32, written lshshard.Weight) {
			f, gain := best[composite.Pair{Child: child, Key: keys[i]}], minGain
			if p.all[f.child].form == p.all[f.key].form {
				gain = minGainOfBoth
			}
			if f.contained >= written+gain || p.all[child].misleads() || p.all[keys[i]].misleads() {
				kept = append(kept, f)
			}
		})
		return kept, err
	})
	return append(findings, slices.Concat(kept...)...), err
}

// compareForms prefers the forms under which more values match.
func (all facts) compareForms(a, b finding) int {
	matches := func(f finding) int64 { return int64(f.contained) * all[f.child].Distinct }
	return cmp.Or(cmp.Compare(matches(a), matches(b)), cmp.Compare(a.contained, b.contained), cmp.Compare(a.score, b.score), cmp.Compare(b.child, a.child), cmp.Compare(b.key, a.key))
}

// addReduced adds the keys that need a form to the sorted edges of those that do not. A column that has a believed key
// as it is written gets no other, so a form only ever adds to what is known.
func (j *judge) addReduced(model *Model, edges []lshshard.Edge, exact, reduced []finding) []lshshard.Edge {
	if len(reduced) == 0 {
		return edges
	}
	all, at, settled := j.all, map[composite.Pair]int{}, map[uint32]bool{}
	for i, e := range edges {
		if e.Kind == lshshard.PKFK {
			at[composite.Pair{Child: e.From, Key: e.To}], settled[e.From] = i, settled[e.From] || e.Weight >= lshshard.BelievedKey
		}
	}
	for _, f := range reduced {
		if i, found := at[all.ends(f)]; found && edges[i].Flags&lshshard.Declared == 0 {
			f.grounds = edges[i].Grounds
			edges[i] = all.edge(f, lshshard.PKFK, edges[i].Weight)
		}
	}
	rivals, standIns := j.sift(slices.DeleteFunc(reduced, func(f finding) bool {
		ends := all.ends(f)
		back, opposed := at[composite.Pair{Child: ends.Key, Key: ends.Child}]
		return settled[ends.Child] || opposed && edges[back].Weight >= lshshard.BelievedKey
	}))
	model.reweigh(newSurvey(all, all.keepBest(slices.Concat(exact, rivals), j.roles)), rivals)
	weighed := j.weigh(dropBackwards(rivals), standIns)
	// A column's forms are one child, but each of its JSON fields is its own.
	field := func(f finding) string { return all[f.child].form.Field() }
	slices.SortStableFunc(weighed, func(a, b finding) int {
		return cmp.Or(cmp.Compare(all[a.child].whole, all[b.child].whole), cmp.Compare(field(a), field(b)), cmp.Compare(lshshard.WeightOf(b.chance), lshshard.WeightOf(a.chance)))
	})
	for ranked := range runs(weighed, func(a, b finding) bool { return all[a.child].whole == all[b.child].whole && field(a) == field(b) }) {
		for _, e := range all.appendKeys(nil, ranked, nil) {
			if i, found := at[composite.Pair{Child: e.From, Key: e.To}]; !found {
				edges = append(edges, e)
			} else if e.Weight > edges[i].Weight {
				edges[i] = e
			}
		}
	}
	all.putBelowExact(edges)
	slices.SortFunc(edges, compareEdges)
	return edges
}

// putBelowExact makes each reduced key weigh less than any believed key that joins its two tables as they are written.
func (all facts) putBelowExact(edges []lshshard.Edge) {
	tables := func(e lshshard.Edge) tablePair {
		return tablePair{min(all[e.From].table, all[e.To].table), max(all[e.From].table, all[e.To].table)}
	}
	most := map[tablePair]lshshard.Weight{}
	for _, e := range edges {
		if e.Kind == lshshard.PKFK && e.Flags&lshshard.Reduced == 0 && e.Weight >= lshshard.BelievedKey {
			most[tables(e)] = min(cmp.Or(most[tables(e)], strongestReduced), e.Weight-lshshard.FullWeight/100)
		}
	}
	for i, e := range edges {
		if e.Flags&lshshard.Reduced != 0 {
			edges[i].Weight = min(e.Weight, cmp.Or(most[tables(e)], strongestReduced))
		}
	}
}

// Reduced returns what completes the edges of the reduced keys that valid probes show.
func Reduced(columns *Columns, probes []*Probes) composite.Further {
	further, all := composite.Further{}, columns.all
	for _, p := range probes {
		for f := range p.findings(columns) {
			if all.reduces(f) {
				further[all.ends(f)] = composite.RestUnder(columns.cat, all.ends(f), form.Pair{Child: all[f.child].form, Key: all[f.key].form})
			}
		}
	}
	return further
}
