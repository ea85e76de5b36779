package keyfit

import (
	"math"
	"slices"

	"aurum/lshshard/join"
)

const (
	// ridge pulls every weight towards zero, so that none rests on a few examples.
	ridge = 0.5
	// undeclared is the share of true keys that a database's authors are taken to have left out.
	undeclared = 0.05
	// The fit ends when a step gains less than settled, or after maxSteps.
	settled  = 1e-3
	maxSteps = 50
	// negligible is the chance below which an option is left out of the curvature, which only steers the search.
	negligible = 1e-4
)

// example is a choice of one option, or of none if chosen is negative.
type example struct {
	options [][]term
	chosen  int
	weight  float64
	// certain says that no key was forgotten.
	certain bool
}

// term is a signal that is not zero.
type term struct {
	signal uint8
	value  float32
}

func sparseOf(values []float32) (terms []term) {
	for i, value := range values {
		if value != 0 {
			terms = append(terms, term{uint8(i), value})
		}
	}
	return slices.Clone(terms)
}

// chances returns the chance of each option, in the room given, and the example's loss.
func (e *example) chances(weights, room []float64) (chances []float64, loss float64) {
	chances, top := room[:0], 0.0
	for _, option := range e.options {
		score := 0.0
		for _, t := range option {
			score += weights[t.signal] * float64(t.value)
		}
		chances, top = append(chances, score), max(top, score)
	}
	if loss = top; e.chosen >= 0 {
		loss -= chances[e.chosen]
	}
	sum := math.Exp(-top)
	for i := range chances {
		chances[i] = math.Exp(chances[i] - top)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances, loss + math.Log(sum)
}

func lossOf(examples []example, weights []float64) (sum float64) {
	var room []float64
	for i := range examples {
		var loss float64
		room, loss = examples[i].chances(weights, room)
		sum += examples[i].weight * loss
	}
	for _, w := range weights {
		sum += ridge * w * w / 2
	}
	return sum
}

// derivatives returns the gradient and the curvature of lossOf.
func derivatives(examples []example, weights []float64) (gradient []float64, curvature [][]float64) {
	gradient, curvature = make([]float64, len(weights)), make([][]float64, len(weights))
	for i, w := range weights {
		curvature[i] = make([]float64, len(weights))
		gradient[i], curvature[i][i] = ridge*w, ridge
	}
	var chances []float64
	mean := make([]float64, len(weights))
	for _, e := range examples {
		chances, _ = e.chances(weights, chances)
		clear(mean)
		for i, option := range e.options {
			pull := chances[i]
			if i == e.chosen {
				pull--
			}
			for _, t := range option {
				gradient[t.signal] += e.weight * pull * float64(t.value)
			}
			if chances[i] < negligible {
				continue
			}
			for _, t := range option {
				share := chances[i] * float64(t.value)
				mean[t.signal] += share
				for _, u := range option {
					curvature[t.signal][u.signal] += e.weight * share * float64(u.value)
				}
			}
		}
		for i, a := range mean {
			for j := 0; a != 0 && j < len(mean); j++ {
				curvature[i][j] -= e.weight * a * mean[j]
			}
		}
	}
	return gradient, curvature
}

// fitWeights fits twice. The second time a column without a declared key counts only as far as the first fit doubts
// that its authors forgot one, since such columns would teach that even the plainest key is none.
func fitWeights(examples []example, signals []join.Signal, start []float64) []float64 {
	weights, trusted := minimise(examples, signals, start), slices.Clone(examples)
	var room []float64
	for i := range trusted {
		if e := &trusted[i]; e.chosen < 0 && !e.certain {
			var loss float64
			room, loss = e.chances(weights, room)
			none := math.Exp(-loss)
			e.weight *= none / (none + undeclared*(1-none))
		}
	}
	return minimise(trusted, signals, weights)
}

// minimise uses Newton's method, with each weight held to its signal's lean.
// The loss is convex, so the start, which may be nil, only saves time.
func minimise(examples []example, signals []join.Signal, start []float64) []float64 {
	weights := make([]float64, len(signals))
	copy(weights, start)
	loss := lossOf(examples, weights)
	for range maxSteps {
		target := newtonStep(examples, signals, weights)
		next := lossOf(examples, target)
		for halvings := 0; next > loss && halvings < maxSteps; halvings++ {
			for i := range target {
				target[i] = (target[i] + weights[i]) / 2
			}
			next = lossOf(examples, target)
		}
		gain := loss - next
		if weights, loss = target, next; gain < settled {
			break
		}
	}
	return weights
}

// newtonStep finds the least of the loss's quadratic approximation within the leans, one weight at a time.
func newtonStep(examples []example, signals []join.Signal, weights []float64) []float64 {
	const sweeps = 2000
	gradient, curvature := derivatives(examples, weights)
	target := slices.Clone(weights)
	for range sweeps {
		for i, signal := range signals {
			best := target[i] - gradient[i]/curvature[i][i]
			if best*float64(signal.Lean) < 0 {
				best = 0
			}
			for j := 0; best != target[i] && j < len(gradient); j++ {
				gradient[j] += curvature[i][j] * (best - target[i])
			}
			target[i] = best
		}
	}
	return target
}
