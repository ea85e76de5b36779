package join

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// Probed is what a site keeps of probing one catalog, so that the next probe tests only the children that a change
// touches. It is never changed.
type Probed struct {
	cat     *catalog.Catalog
	columns []probedColumn // with their forms, as in facts
	// tested holds each child's best keys, and kept those that remain after the choice among forms.
	tested, kept []finding
}

type probedColumn struct {
	// digest covers all that is known of the column beyond its table's signature.
	digest, token uint64
	lookout
	ownKey bool
	whole  uint32
}

// Probe tests the keys of one site against every column of the catalog. Last is what an earlier Probe gave, or nil.
// The result does not depend on it.
func Probe(ctx context.Context, columns *Columns, roles *role.Roles, site string, index KeyIndex, last *Probed) (*Probes, *Probed, error) {
	if last == nil {
		last = &Probed{}
	}
	p := newProber(columns.cat, columns.all, roles, site, index, fitted)
	next, now := last.carryOver(p)
	redone, err := p.touched(ctx, last, next, now)
	if err != nil {
		return nil, nil, err
	}
	children := p.all.where(func(c uint32) bool { return redone[p.all[c].whole] })
	findings, lookouts, err := p.probe(ctx, children)
	if err != nil {
		return nil, nil, err
	}
	for i, child := range children {
		next.columns[child].lookout = lookouts[i]
	}
	merge := func(old, fresh []finding) []finding {
		slices.SortFunc(fresh, compareFindings)
		merged := make([]finding, 0, len(old)+len(fresh))
		for _, f := range old {
			if f.child, f.key = now[f.child], now[f.key]; f.child != catalog.None && !redone[p.all[f.child].whole] {
				for ; len(fresh) > 0 && fresh[0].child < f.child; fresh = fresh[1:] {
					merged = append(merged, fresh[0])
				}
				merged = append(merged, f)
			}
		}
		return append(merged, fresh...)
	}
	findings = p.all.keepBest(findings, roles)
	next.tested = merge(last.tested, findings)
	if findings, err = p.bestForms(ctx, findings); err != nil {
		return nil, nil, err
	}
	next.kept = merge(last.kept, findings)
	probes := columns.newProbes(site, next.kept)
	probes.Derived = roles.At(site)
	return probes, next, nil
}

// where lists the columns that pass a test.
func (all facts) where(passes func(column uint32) bool) (columns []uint32) {
	for c := range uint32(len(all)) {
		if passes(c) {
			columns = append(columns, c)
		}
	}
	return columns
}

var digestSeed = maphash.MakeSeed()

// digest leaves out only what differs between two catalogs in which the column is the same.
func (c column) digest(roles *role.Roles) uint64 {
	labels := c.label.digest + 3*c.tableLabel.digest + uint64(is(roles.Derived(c.table)))
	c.Column, c.label, c.tableLabel, c.labels, c.whole, c.table, c.source, c.folder = nil, nil, nil, nil, 0, 0, 0, 0
	return labels ^ maphash.Comparable(digestSeed, c)
}

// carryOver starts the next state from the columns that are kept, and returns the new number of each old one.
func (last *Probed) carryOver(p *prober) (next *Probed, now []uint32) {
	next, now = &Probed{cat: p.cat, columns: make([]probedColumn, len(p.all))}, catalog.Nones(len(last.columns))
	for c := range p.all {
		next.columns[c] = probedColumn{digest: p.all[c].digest(p.roles), token: rand.Uint64(), whole: p.all[c].whole} //nolint:gosec // tokens only tell columns apart
	}
	change := p.cat.Since(last.cat)
	form := p.cat.ColumnCount() // forms follow the order of their columns, in both catalogs
	for old, was := range last.columns {
		number := change.ColumnNow(was.whole)
		if number != catalog.None && uint32(old) != was.whole {
			for p.all[form].whole < number {
				form++
			}
			number, form = form, form+1
		}
		if number != catalog.None && next.columns[number].digest == was.digest {
			now[old], next.columns[number].token, next.columns[number].lookout = number, was.token, was.lookout
		}
	}
	for c := range next.columns {
		p.tokens[c] = next.columns[c].token
	}
	for _, key := range slices.Concat(p.groups...) {
		next.columns[key].ownKey = true
	}
	return next, now
}

// touched reports, by column of the catalog, whether it or one of its forms must be tested again.
func (p *prober) touched(ctx context.Context, last, next *Probed, now []uint32) ([]bool, error) {
	redone, kept, keysMoved := make([]bool, p.cat.ColumnCount()), make([]bool, len(p.all)), false
	for old, number := range now {
		if number != catalog.None {
			kept[number] = true
		} else if last.columns[old].ownKey {
			keysMoved = true
		}
	}
	var freshKeys []uint32
	for c := range uint32(len(p.all)) {
		if !kept[c] {
			if redone[p.all[c].whole] = true; next.columns[c].ownKey {
				freshKeys = append(freshKeys, c)
			}
		}
	}
	for _, f := range last.tested {
		if now[f.child] != catalog.None && now[f.key] == catalog.None {
			redone[p.all[now[f.child]].whole] = true
		}
	}
	others := p.all.where(func(c uint32) bool { return !redone[p.all[c].whole] })
	if len(others) == 0 || !keysMoved && len(freshKeys) == 0 {
		return redone, nil
	}
	held, err := p.heldByAny(ctx, freshKeys, others)
	if err != nil {
		return nil, err
	}
	suspect := slices.Clone(redone)
	for _, c := range others {
		if next.columns[c].crowded || p.declared[c] != nil || slices.ContainsFunc(firstHashesOf(&p.all[c]), held.Passes) {
			suspect[p.all[c].whole] = true
		}
	}
	suspects := p.all.where(func(c uint32) bool { return suspect[p.all[c].whole] })
	p.held = make([][]uint64, len(p.all))
	lookouts, err := p.look(ctx, suspects, nil)
	for i, lookout := range lookouts {
		if child := suspects[i]; lookout.tokens != next.columns[child].tokens {
			redone[p.all[child].whole] = true
		} else {
			next.columns[child].lookout = lookout
		}
	}
	return redone, err
}

// heldByAny lets pass those of the children's first hashes that one of the keys holds.
func (p *prober) heldByAny(ctx context.Context, keys, children []uint32) (lshshard.Filter, error) {
	held := lshshard.NewFilter(len(keys) * catalog.SampleSize)
	var asked []uint64
	for _, key := range keys {
		if p.all[key].whollySampled() {
			for _, hash := range p.all[key].Sample {
				held.Add(hash)
			}
			continue
		}
		if asked == nil {
			for _, child := range children {
				asked = append(asked, firstHashesOf(&p.all[child])...)
			}
			slices.Sort(asked)
			asked = slices.Compact(asked)
		}
		if err := p.intersect(ctx, key, asked, func(i int) { held.Add(asked[i]) }); err != nil {
			return nil, err
		}
	}
	return held, nil
}
