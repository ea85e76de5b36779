package join

import (
	"math"
	"slices"

	"aurum/lshshard"
)

// Model weighs a child's keys in two rounds: each pair alone, and then again in the light of all the first choices.
// A round sums its signals into log-odds against "no key", so a child's chances are a softmax that adds up to one.
type Model struct {
	// Alone follows AloneSignals, and InContext follows ContextSignals. The second half of each is for the pairs whose
	// names say nothing, where values must decide by themselves.
	Alone, InContext []float64
}

// AloneSignals lists what the first round weighs.
func AloneSignals() []Signal { return slices.Repeat(namesOf(pairSignals), 2) }

// ContextSignals lists what the second round weighs: those of the first, and more.
func ContextSignals() []Signal {
	return slices.Repeat(append(namesOf(pairSignals), namesOf(contextSignals)...), 2)
}

func namesOf[T any](signals []signal[T]) []Signal {
	all := make([]Signal, len(signals))
	for i, s := range signals {
		all[i] = s.Signal
	}
	return all
}

// Fitted returns the model that agents use. It must not be changed.
func Fitted() *Model { return fitted }

var fitted = func() *Model {
	weights := func(signals []Signal, round int) (all []float64) {
		for i, s := range signals {
			all = append(all, fittedWeights[s.Name][round+2*(2*i/len(signals))])
		}
		return all
	}
	return &Model{weights(AloneSignals(), 0), weights(ContextSignals(), 1)}
}()

// score is log-odds in hundredths. Whole numbers give every machine the same order.
type score int32

const scoreUnit = 100

func scoreOf(logOdds float64) score { return score(math.Round(logOdds * scoreUnit)) }

func (s score) logOdds() float64 { return float64(s) / scoreUnit }

// halfFor returns the half of a round's weights, or of its signals' values, that applies to a pair.
func halfFor[T any](p *pair, both []T) []T {
	if p.naming == unnamed && !p.child.hasMeaningfulName() {
		return both[len(both)/2:]
	}
	return both[:len(both)/2]
}

// weigh sums the signals of one subject.
func weigh[T any](signals []signal[T], weights []float64, subject T) (sum float64) {
	for i, s := range signals {
		if weights[i] != 0 {
			// The conversion forbids a fused multiply-add, which only some processors have.
			sum += float64(weights[i] * s.of(subject))
		}
	}
	return sum
}

func (m *Model) alone(p *pair) score { return scoreOf(weigh(pairSignals, halfFor(p, m.Alone), p)) }

func (m *Model) inContext(s *setting) score {
	weights := halfFor(s.pair, m.InContext)
	return scoreOf(weigh(pairSignals, weights, s.pair) + weigh(contextSignals, weights[len(pairSignals):], s))
}

// doubt returns what counts most against a key in the second round.
func (m *Model) doubt(s *setting) lshshard.Doubt {
	against, worst, weights := map[lshshard.Doubt]float64{}, lshshard.NoDoubt, halfFor(s.pair, m.InContext)
	add := func(doubt lshshard.Doubt, term float64) {
		if doubt == lshshard.NoDoubt || term >= 0 {
			return
		}
		if against[doubt] -= term; against[doubt] > against[worst] {
			worst = doubt
		}
	}
	for i, signal := range pairSignals {
		add(signal.doubt, weights[i]*signal.of(s.pair))
	}
	for i, signal := range contextSignals {
		add(signal.doubt, weights[len(pairSignals)+i]*signal.of(s))
	}
	return worst
}

// setChances turns one child's scores into the chance of each key.
func setChances(ranked []finding) {
	top := max(ranked[0].score, 0)
	sum := math.Exp(-top.logOdds())
	for i := range ranked {
		ranked[i].chance = math.Exp((ranked[i].score - top).logOdds())
		sum += ranked[i].chance
	}
	for i := range ranked {
		ranked[i].chance /= sum
	}
}
