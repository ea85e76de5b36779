package topic

import "slices"

// Bounds on the Louvain method, which settles well within them.
const (
	maxSweeps = 20
	maxLevels = 8
)

// communities partitions a graph by modularity, with the Louvain method. Nodes are visited in order, so the result is fixed.
// It starts from so many seeds, given by node.
func communities(g graph, home []int, count int) [][]int {
	groups := make([][]int, len(g))
	for node := range groups {
		groups[node] = []int{node}
	}
	for range maxLevels {
		coarse, joined := make(graph, count), make([][]int, count)
		for node, links := range g {
			joined[home[node]] = append(joined[home[node]], groups[node]...)
			for _, l := range links {
				coarse[home[node]] = append(coarse[home[node]], link{home[l.to], l.weight})
			}
		}
		g, groups = coarse, joined
		if home, count = g.settle(); count == len(g) {
			break
		}
	}
	for _, group := range groups {
		slices.Sort(group)
	}
	return groups
}

// settle moves each node to the community that gains most by it, until none moves. Communities are numbered from 0.
func (g graph) settle() (home []int, count int) {
	home = make([]int, len(g))
	degree, total := make([]float64, len(g)), 0.0
	for node, links := range g {
		home[node] = node
		for _, l := range links {
			degree[node] += l.weight
		}
		total += degree[node]
	}
	volume, pull := slices.Clone(degree), make([]float64, len(g))
	for sweep, moved := 0, true; moved && sweep < maxSweeps; sweep++ {
		moved = false
		for node, links := range g {
			for _, l := range links {
				if l.to != node {
					pull[home[l.to]] += l.weight
				}
			}
			best := home[node]
			volume[best] -= degree[node]
			gain := func(community int) float64 { return pull[community]*total - volume[community]*degree[node] }
			for _, l := range links {
				if gain(home[l.to]) > gain(best) {
					best = home[l.to]
				}
			}
			for _, l := range links {
				pull[home[l.to]] = 0
			}
			volume[best] += degree[node]
			moved, home[node] = moved || best != home[node], best
		}
	}
	numbers := map[int]int{}
	for node, community := range home {
		if _, seen := numbers[community]; !seen {
			numbers[community] = len(numbers)
		}
		home[node] = numbers[community]
	}
	return home, len(numbers)
}
