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

type prober struct {
	cat   *catalog.Catalog
	all   facts
	index KeyIndex
	// model is nil in a Trial, which keeps every pair.
	model *Model
	// declared keys are tested whatever their score, for their evidence.
	declared map[uint32][]uint32
	// firstHashes holds the first hashes of every child's sample, ascending and distinct.
	firstHashes []uint64
	firstHashAt map[uint64]uint32
	firstsOf    [][]uint32 // by child, as indexes into firstHashes
}

// Probe tests the keys of one site against every column of the catalog, which must still have its samples.
// Each source is searched on its own, so the edges do not depend on which sources share a site.
func Probe(ctx context.Context, cat *catalog.Catalog, roles *role.Roles, site string, index KeyIndex) (*Probes, error) {
	p := &prober{cat: cat, all: newFacts(cat, roles).withForms(cat), index: index, model: fitted}
	findings, err := p.probe(ctx, site)
	if err == nil {
		findings, err = p.bestForms(ctx, p.all.keepBest(findings))
	}
	if err != nil {
		return nil, err
	}
	probes := p.all.newProbes(cat, site, findings)
	probes.Derived = roles.At(site)
	return probes, nil
}

func (p *prober) probe(ctx context.Context, site string) ([]finding, error) {
	cat := p.cat
	p.declared = declaredKeys(cat, p.all.newFinder(cat))
	keysBySource := map[uint32][]uint32{}
	for c := range uint32(len(p.all)) {
		column := &p.all[c]
		p.firstHashes = append(p.firstHashes, firstHashesOf(column)...)
		if column.key && cat.Tables[column.table].ID.Site == site {
			// Reduced keys are searched apart, so that they crowd out no other.
			group := 2*column.source + uint32(is(column.form != ""))
			keysBySource[group] = append(keysBySource[group], c)
		}
	}
	slices.Sort(p.firstHashes)
	p.firstHashes = slices.Compact(p.firstHashes)
	p.firstHashAt = make(map[uint64]uint32, len(p.firstHashes))
	for i, hash := range p.firstHashes {
		p.firstHashAt[hash] = uint32(i)
	}
	p.firstsOf = make([][]uint32, len(p.all))
	for c := range p.all {
		for _, hash := range firstHashesOf(&p.all[c]) {
			p.firstsOf[c] = append(p.firstsOf[c], p.firstHashAt[hash])
		}
	}

	var findings []finding
	kept := 0
	for _, source := range slices.Sorted(maps.Keys(keysBySource)) {
		found, err := p.probeSource(ctx, keysBySource[source])
		if err != nil {
			return nil, err
		}
		if findings = append(findings, found...); p.model != nil && len(findings) > 2*kept {
			findings = p.all.keepBest(findings)
			kept = len(findings)
		}
	}
	return findings, ctx.Err()
}

func firstHashesOf(c *column) []uint64 {
	if !c.joinable {
		return nil
	}
	return c.Sample[:min(len(c.Sample), firstHashCount)]
}

func (p *prober) probeSource(ctx context.Context, keys []uint32) ([]finding, error) {
	source, err := p.newSourceKeys(ctx, keys)
	if err != nil {
		return nil, err
	}
	candidates, err := collect(ctx, len(p.all), func(child int) ([]uint32, error) {
		return source.candidates(uint32(child)), nil
	})
	if err != nil {
		return nil, err
	}
	children := make([][]uint32, len(keys))
	for child, slots := range candidates {
		for _, slot := range slots {
			children[slot] = append(children[slot], uint32(child))
		}
	}
	found, err := collect(ctx, len(keys), func(slot int) ([]finding, error) {
		return p.testKey(ctx, keys[slot], children[slot])
	})
	return slices.Concat(found...), err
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

// heldFirstHashes returns the indexes of the first hashes that the key holds.
func (p *prober) heldFirstHashes(ctx context.Context, key uint32) (held []uint32, err error) {
	if !p.all[key].whollySampled() {
		err = p.intersect(ctx, key, p.firstHashes, func(i int) { held = append(held, uint32(i)) })
		return held, err
	}
	for _, hash := range p.all[key].Sample {
		if i, isFirst := p.firstHashAt[hash]; isFirst {
			held = append(held, i)
		}
	}
	return held, nil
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
	return cmp.Or(cmp.Compare(a.child, b.child), cmp.Compare(b.score, a.score), cmp.Compare(a.key, b.key),
		cmp.Compare(b.contained, a.contained))
}

// keepBest sorts findings, and keeps each child's best, one for each key.
func (all facts) keepBest(findings []finding) []finding {
	slices.SortFunc(findings, compareFindings)
	kept := findings[:0]
	for ranked := range byChild(findings) {
		first, counts := len(kept), [2][4]int{}
		for _, f := range ranked {
			child, key := &all[f.child], &all[f.key]
			places := &counts[int(is(key.form != ""))]
			count := &places[0]
			switch {
			case key.derived && child.table != key.table:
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
