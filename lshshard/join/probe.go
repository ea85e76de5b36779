// Package join finds the columns that refer to keys. Each site probes its own keys with every column's sample
// (Probe); any member then turns all sites' findings into overlap and pkfk edges (Edges).
package join

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

const (
	// MinContained is the least share of a child that a key must hold.
	MinContained = lshshard.FullWeight / 2
	// firstHashCount is how many hashes of each child look for keys. They miss a key that holds half of the child once in 256 times.
	firstHashCount = 8
	// maxKeysPerChild is how many of its best keys a child keeps in each of its own folder, the rest of its source,
	// other sources, and copies and summaries, so that none of these can crowd out another; and as many
	// reduced keys. A key keeps all its children.
	maxKeysPerChild = 16
	// hopeless is the score below which a pair that chance explains is dropped.
	hopeless score = -6 * scoreUnit
	// childrenPerCall bounds the memory of one call to the value index.
	childrenPerCall = 1024
)

// KeyIndex is a site's private value index. It must allow concurrent calls.
type KeyIndex interface {
	// Intersect calls found, before it returns, with the index of each of sortedHashes that the column holds.
	Intersect(ctx context.Context, column catalog.ColumnID, sortedHashes []uint64, found func(index int)) error
}

// prober tests one site's keys against one catalog.
type prober struct {
	cat   *catalog.Catalog
	all   facts
	roles *role.Roles
	index KeyIndex
	// model is nil in a Trial, which keeps every pair.
	model *Model
	// declared keys are tested whatever their score, for their evidence.
	declared map[uint32][]uint32
	// groups holds the site's keys by source. Reduced keys are searched apart, so that they crowd out no other.
	groups [][]uint32
	// tokens has a random number for each column, which stays the same while it is kept.
	tokens []uint64
	// held has, by key, what it holds of the first hashes of an earlier look, which were all those of any later one.
	held [][]uint64
}

func newProber(cat *catalog.Catalog, all facts, roles *role.Roles, site string, index KeyIndex, model *Model) *prober {
	groups := map[uint32][]uint32{}
	for c := range all {
		if column := &all[c]; column.key && cat.Tables[column.table].ID.Site == site {
			group := 2*column.source + uint32(is(column.form != ""))
			groups[group] = append(groups[group], uint32(c))
		}
	}
	return &prober{cat, all, roles, index, model, declaredKeys(cat), slices.Collect(maps.Values(groups)), make([]uint64, len(all)), nil}
}

// seekers is some children, with the hashes by which they look for keys.
type seekers struct {
	children []uint32
	hashes   []uint64   // the first of each child's sample, ascending and distinct
	firsts   [][]uint32 // for each of children, as indexes into hashes
	places   map[uint64]uint32
	filter   lshshard.Filter
}

func (all facts) seekers(children []uint32) *seekers {
	s := &seekers{children: children, firsts: make([][]uint32, len(children)), places: map[uint64]uint32{}}
	count := 0
	for _, child := range children {
		for _, hash := range firstHashesOf(&all[child]) {
			s.places[hash], count = 0, count+1
		}
	}
	s.hashes, s.filter = slices.Sorted(maps.Keys(s.places)), lshshard.NewFilter(len(s.places))
	for i, hash := range s.hashes {
		s.places[hash] = uint32(i)
		s.filter.Add(hash)
	}
	firsts := make([]uint32, 0, count)
	for i, child := range children {
		start := len(firsts)
		for _, hash := range firstHashesOf(&all[child]) {
			firsts = append(firsts, s.places[hash])
		}
		s.firsts[i] = firsts[start:]
	}
	return s
}

// lookout sums up the keys that a child was compared with.
type lookout struct {
	tokens uint64
	// crowded says that they were picked from among too many, so that any change of keys may pick others.
	crowded bool
}

// look finds each child's candidates, a source at a time, and hands them to test, if there is one.
// Each source is searched on its own, so the edges do not depend on which sources share a site.
func (p *prober) look(ctx context.Context, children []uint32, test func(keys []uint32, candidates [][]uint32) error) ([]lookout, error) {
	seekers, lookouts := p.all.seekers(children), make([]lookout, len(children))
	for _, keys := range p.groups {
		if len(seekers.hashes) == 0 {
			break
		}
		source, err := p.newSourceKeys(ctx, keys, seekers)
		if err != nil {
			return nil, err
		}
		candidates, err := collect(ctx, len(children), func(i int) ([]uint32, error) {
			slots, crowded := source.candidates(children[i], seekers.firsts[i])
			declared := source.declaredBy(children[i])
			for _, slot := range slots {
				lookouts[i].tokens += p.tokens[keys[slot]]
			}
			for _, slot := range declared {
				lookouts[i].tokens += 2 * p.tokens[keys[slot]]
			}
			if lookouts[i].crowded = lookouts[i].crowded || crowded; test == nil {
				return nil, nil
			}
			return slices.Concat(slices.DeleteFunc(slots, func(slot uint32) bool { return p.isHopeless(children[i], keys[slot]) }), declared), nil
		})
		if err == nil && test != nil {
			err = test(keys, candidates)
		}
		if err != nil {
			return nil, err
		}
	}
	return lookouts, ctx.Err()
}

// probe tests some children against their candidates.
func (p *prober) probe(ctx context.Context, children []uint32) (findings []finding, _ []lookout, _ error) {
	kept := 0
	lookouts, err := p.look(ctx, children, func(keys []uint32, candidates [][]uint32) error {
		bySlot := make([][]uint32, len(keys))
		for i, slots := range candidates {
			for _, slot := range slots {
				bySlot[slot] = append(bySlot[slot], children[i])
			}
		}
		found, err := collect(ctx, len(keys), func(slot int) ([]finding, error) { return p.testKey(ctx, keys[slot], bySlot[slot]) })
		if findings = append(findings, slices.Concat(found...)...); p.model != nil && len(findings) > 2*kept {
			findings = p.all.keepBest(findings, p.roles)
			kept = len(findings)
		}
		return err
	})
	return findings, lookouts, err
}

func firstHashesOf(c *column) []uint64 {
	if !c.joinable {
		return nil
	}
	return c.Sample[:min(len(c.Sample), firstHashCount)]
}

// testKey returns the children that a key holds enough of.
func (p *prober) testKey(ctx context.Context, key uint32, children []uint32) (findings []finding, _ error) {
	err := p.measure(ctx, key, children, func(child uint32, contained lshshard.Weight) {
		if contained < MinContained {
			return
		}
		if score, kept := p.weigh(child, key, contained); kept || slices.Contains(p.declared[child], key) {
			findings = append(findings, finding{child: child, key: key, score: score, contained: contained})
		}
	})
	return findings, err
}

// measure tells how much of each child's whole sample the key holds.
func (p *prober) measure(ctx context.Context, key uint32, children []uint32, tell func(child uint32, contained lshshard.Weight)) error {
	for batch := range slices.Chunk(children, childrenPerCall) {
		held, err := p.heldHashes(ctx, key, batch)
		if err != nil {
			return err
		}
		for _, child := range batch {
			sample := p.all[child].Sample
			tell(child, lshshard.WeightOf(float64(countShared(held, sample))/float64(max(len(sample), 1))))
		}
	}
	return nil
}

// weigh scores a pair, and reports whether it may give an edge.
func (p *prober) weigh(child, key uint32, contained lshshard.Weight) (score, bool) {
	if p.model == nil {
		return 0, true
	}
	pair := p.all.pair(child, key, contained)
	if pair.child.form != "" || pair.key.form != "" {
		return p.model.reduced(pair)
	}
	weighed := p.model.alone(pair)
	return weighed, weighed >= hopeless || MayOverlap(pair.child.Column, pair.key.Column)
}

// heldHashes returns ascending hashes of the key, among them all that are in the children's samples.
func (p *prober) heldHashes(ctx context.Context, key uint32, children []uint32) ([]uint64, error) {
	if p.all[key].whollySampled() {
		return p.all[key].Sample, nil
	}
	var asked, held []uint64
	for _, child := range children {
		asked = append(asked, p.all[child].Sample...)
	}
	slices.Sort(asked)
	asked = slices.Compact(asked)
	err := p.intersect(ctx, key, asked, func(i int) { held = append(held, asked[i]) })
	slices.Sort(held)
	return held, err
}

// heldFirstHashes returns the indexes of the seekers' hashes that the key holds.
func (p *prober) heldFirstHashes(ctx context.Context, key uint32, seekers *seekers) (held []uint32, err error) {
	hashes := p.all[key].Sample
	if p.held != nil && p.held[key] != nil {
		hashes = p.held[key]
	} else if !p.all[key].whollySampled() {
		hashes, err = nil, p.intersect(ctx, key, seekers.hashes, func(i int) { held = append(held, uint32(i)) })
	}
	for _, hash := range hashes {
		if !seekers.filter.Passes(hash) {
			continue
		}
		if i, isFirst := seekers.places[hash]; isFirst {
			held = append(held, i)
		}
	}
	if p.held != nil && p.held[key] == nil {
		p.held[key] = make([]uint64, len(held))
		for at, i := range held {
			p.held[key][at] = seekers.hashes[i]
		}
	}
	return held, err
}

func (p *prober) intersect(ctx context.Context, key uint32, hashes []uint64, found func(index int)) error {
	id := p.cat.ColumnID(p.all[key].whole).Under(p.all[key].form)
	if err := p.index.Intersect(ctx, id, hashes, found); err != nil {
		return fmt.Errorf("probe key %s: %w", id, err)
	}
	return nil
}

func (c *column) whollySampled() bool { return int64(len(c.Sample)) >= c.Distinct }

// countShared counts how many of wanted are in hashes. Both ascend.
func countShared(hashes, wanted []uint64) (shared int) {
	const mergeRatio = 8 // up to this many hashes for each wanted one, stepping beats searching
	search, at := len(hashes) > mergeRatio*len(wanted), 0
	for _, hash := range wanted {
		if search {
			skipped, _ := slices.BinarySearch(hashes[at:], hash)
			at += skipped
		}
		for at < len(hashes) && hashes[at] < hash {
			at++
		}
		if at < len(hashes) && hashes[at] == hash {
			shared++
		}
	}
	return shared
}

// compareFindings is the total order of every cap: by child, then best first.
func compareFindings(a, b finding) int {
	if a.child != b.child {
		return cmp.Compare(a.child, b.child)
	}
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.key, b.key), cmp.Compare(b.contained, a.contained))
}

// keepBest sorts findings, and keeps each child's best, one for each key.
func (all facts) keepBest(findings []finding, roles *role.Roles) []finding {
	if !slices.IsSortedFunc(findings, compareFindings) {
		slices.SortFunc(findings, compareFindings)
	}
	kept := findings[:0]
	for ranked := range byChild(findings) {
		first, counts := len(kept), [2][4]int{}
		for _, f := range ranked {
			child, key := &all[f.child], &all[f.key]
			places := &counts[int(is(key.form != ""))]
			count := &places[0]
			switch {
			case child.table != key.table && roles.Derived(key.table):
				count = &places[1]
			case child.folder == key.folder:
				count = &places[2]
			case child.source == key.source:
				count = &places[3]
			}
			if *count < maxKeysPerChild && !slices.ContainsFunc(kept[first:], func(k finding) bool { return k.key == f.key }) {
				kept = append(kept, f)
				*count++
			}
		}
	}
	return kept
}

// collect returns work(0) … work(count-1), computed on all cores.
func collect[T any](ctx context.Context, count int, work func(i int) (T, error)) ([]T, error) {
	results, workers := make([]T, count), runtime.GOMAXPROCS(0)
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < count && err == nil; i += workers {
				if err = ctx.Err(); err == nil {
					results[i], err = work(i)
				}
			}
			return err
		})
	}
	return results, group.Wait()
}
