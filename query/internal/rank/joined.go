package rank

import (
	"cmp"
	"context"
	"math"
	"slices"

	"aurum/lshshard"
	"aurum/query/internal/snapshot"
)

// link is a believed key from one of the best tables to any other.
type link struct {
	from, to uint32
	weight   float64
}

func (s *searcher) linksOf(ctx context.Context, tables []uint32) (links []link, _ error) {
	err := s.Expand(ctx, s.Columns(tables...), snapshot.Relation(nil, lshshard.PKFK), func(edge lshshard.Edge) error {
		if l := (link{s.Catalog.TableOf(edge.From), s.Catalog.TableOf(edge.To), edge.Weight.Float()}); l.from != l.to {
			links = append(links, l)
		}
		return nil
	})
	return links, err
}

// adds is how much better a question is met with a table than by some others alone.
func (s *searcher) adds(table uint32, to ...uint32) (gain float64) {
	for _, c := range s.clues {
		if own := c.scores[table]; own > 0 {
			met := float32(0)
			for _, other := range to {
				met = max(met, c.scores[other])
			}
			gain += float64(max(own-met, 0))
		}
	}
	return gain
}

// liftNeighbours gives a table a share of what the others in its folder or schema add to it. A large one says less.
func (s *searcher) liftNeighbours() {
	homes, sizes := s.index.homes()
	best, lifts := make([]float32, len(sizes)), make([]float32, len(sizes))
	for _, c := range s.clues {
		for _, table := range c.tables {
			best[homes[table]] = max(best[homes[table]], c.scores[table])
		}
		for _, table := range c.tables {
			lifts[homes[table]] += best[homes[table]]
			best[homes[table]] = 0
		}
	}
	for _, table := range s.tables {
		home := homes[table]
		s.scores[table] += homeShare * math.Sqrt(min(1, smallHome/float64(sizes[home]))) * (float64(lifts[home]) - s.scores[table])
	}
}

// liftJoined gives a table a share of what the best table that it joins adds to it.
func (s *searcher) liftJoined(links []link) {
	lifts := map[uint32]float64{}
	for _, l := range links {
		if s.found[l.to] != 0 {
			lifts[l.to] = max(lifts[l.to], l.weight*s.adds(l.from, l.to))
			lifts[l.from] = max(lifts[l.from], l.weight*s.adds(l.to, l.from))
		}
	}
	for table, lift := range lifts {
		s.scores[table] += joinShare * lift
	}
}

// MaxTogether is the most tables that are offered as one answer, without those between them.
const MaxTogether = 4

// together starts from the best table, and adds each that joins those so far and meets much that they do not.
// It also returns the tables through which they join.
func (s *searcher) together(best []uint32, links []link) (set, between []uint32) {
	joined := map[uint32][]uint32{}
	for _, l := range links {
		joined[l.from], joined[l.to] = append(joined[l.from], l.to), append(joined[l.to], l.from)
	}
	set = []uint32{best[0]}
	for least := leastGain * s.adds(best[0]); len(set) < MaxTogether; {
		type step struct {
			to, via uint32
			gain    float64
		}
		var steps []step
		held := slices.Concat(set, between)
		offer := func(to, via uint32, share float64) {
			if gain := share * s.adds(to, set...) * worthOf(s.facts.standings[to]); gain > least && s.passes(to) {
				steps = append(steps, step{to, via, gain})
			}
		}
		for _, from := range held {
			for _, next := range joined[from] {
				offer(next, next, 1)
			}
		}
		for _, far := range best {
			for _, via := range joined[far] {
				if slices.ContainsFunc(joined[via], func(table uint32) bool { return slices.Contains(held, table) }) {
					offer(far, via, detourShare*worthOf(s.facts.standings[via]))
				}
			}
		}
		if steps == nil {
			break
		}
		next := slices.MinFunc(steps, func(a, b step) int {
			return cmp.Or(cmp.Compare(b.gain, a.gain), s.better(a.to, b.to), s.better(a.via, b.via))
		})
		if set = append(set, next.to); next.via != next.to {
			between = append(between, next.via)
		}
	}
	return set, slices.DeleteFunc(between, func(table uint32) bool { return slices.Contains(set, table) })
}
