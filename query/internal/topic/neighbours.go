package topic

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
)

const (
	// nearest is how many neighbours a dataset chooses.
	nearest = 8
	// reach is how many holders of a feature, on either side, a dataset is compared with. It keeps the work linear.
	reach = 32
	// joinShare is what a certain join adds to a similarity.
	joinShare = 0.6
	// minOfBest drops a neighbour that is much further than the nearest, so that a small group is not pulled into a large one.
	minOfBest = 0.5
)

// graph holds each node's weighted links. A link is at both of its ends.
type graph [][]link

type link struct {
	to     int
	weight float64
}

// neighbours links each of some datasets to those most like it, by the cosine of TF-IDF weights and by joins. They ascend.
func (d *Datasets) neighbours(ctx context.Context, among []int) (graph, error) {
	all := make([]dataset, len(among))
	for i, member := range among {
		all[i] = d.all[member]
		if size := d.homes[all[i].home]; size > maxOneSubject || size == len(d.all) {
			all[i].facets[homeFacet] = nil
		}
	}
	holders, places := invert(all)
	links := make(graph, len(all))
	for from := range all {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scores := map[int]float64{}
		for _, at := range places[from] {
			list := holders[at.feature]
			for _, other := range list[max(0, at.position-reach):min(len(list), at.position+reach+1)] {
				scores[other.to] += list[at.position].weight * other.weight
			}
		}
		for joined, weight := range d.joins[among[from]] {
			if to, inside := slices.BinarySearch(among, joined); inside {
				scores[to] += joinShare * weight
			}
		}
		delete(scores, from)
		maps.DeleteFunc(scores, func(_ int, score float64) bool { return score < minSimilarity })
		ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
		})
		for _, to := range ranked[:min(len(ranked), nearest)] {
			if scores[to] >= minOfBest*scores[ranked[0]] {
				links.connect(from, to, scores[to])
			}
		}
	}
	return links, nil
}

func (g graph) connect(a, b int, weight float64) {
	g[a], g[b] = append(g[a], link{b, weight}), append(g[b], link{a, weight})
}

// heart returns the node of a group that is most tied to the others.
func (g graph) heart(group []int) int {
	heart, most := group[0], 0.0
	for _, node := range group {
		ties := 0.0
		for _, l := range g[node] {
			if _, inside := slices.BinarySearch(group, l.to); inside {
				ties += l.weight
			}
		}
		if ties > most {
			heart, most = node, ties
		}
	}
	return heart
}

// place is where a dataset stands among the holders of a feature.
type place struct {
	feature  uint64
	position int
}

// invert lists the holders of each shared feature, with weights whose products add up to a similarity.
func invert(all []dataset) (holders map[uint64][]link, places [][]place) {
	counts := map[uint64]int{}
	for i := range all {
		for _, features := range all[i].facets {
			for _, f := range features {
				counts[f.key]++
			}
		}
	}
	weigh := func(f feature) float64 { return f.weight * math.Log(float64(len(all)+1)/float64(counts[f.key])) }
	holders, places = map[uint64][]link{}, make([][]place, len(all))
	for i := range all {
		for facet, features := range all[i].facets {
			squares := 0.0
			for _, f := range features {
				squares += weigh(f) * weigh(f)
			}
			for _, f := range features {
				if counts[f.key] > 1 {
					places[i] = append(places[i], place{f.key, len(holders[f.key])})
					holders[f.key] = append(holders[f.key], link{i, weigh(f) * math.Sqrt(facetShare(facet)/squares)})
				}
			}
		}
	}
	return holders, places
}
