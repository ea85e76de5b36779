package join

import (
	"context"
	"iter"
	"slices"

	"aurum/lshshard"
	"aurum/lshshard/role"
	"aurum/profile/catalog"
)

// Trial holds every tested pair of a catalog of one site, so that models can be fitted to it and tried on it.
type Trial struct {
	judge    *judge
	findings []finding
	// signals holds each finding's values of AloneSignals.
	signals map[[2]uint32][]float32
}

// Choice is a child, and the keys that compete for it. Each key has a value for each signal.
type Choice struct {
	Child   uint32
	Keys    []uint32
	Signals [][]float32
}

// NewTrial probes a catalog. It ignores declared keys.
func NewTrial(ctx context.Context, cat *catalog.Catalog, site string, index KeyIndex) (*Trial, error) {
	t := &Trial{judge: newJudge(cat, newFacts(cat), role.Judge(cat)), signals: map[[2]uint32][]float32{}}
	var err error
	if t.findings, _, err = newProber(cat, t.judge.all, t.judge.roles, site, index, nil).probe(ctx, t.judge.all.where(func(uint32) bool { return true })); err != nil {
		return nil, err
	}
	slices.SortFunc(t.findings, compareFindings)
	for _, f := range t.findings {
		p, values := t.judge.all.pair(f.child, f.key, f.contained), make([]float32, 2*len(pairSignals))
		setValues(halfFor(p, values), pairSignals, p)
		t.signals[[2]uint32{f.child, f.key}] = values
	}
	return t, nil
}

func setValues[T any](values []float32, signals []signal[T], subject T) {
	for i, s := range signals {
		values[i] = float32(s.of(subject))
	}
}

// Alone yields the choices of the first round.
func (t *Trial) Alone() iter.Seq[Choice] {
	rivals, _ := t.judge.sift(t.findings)
	return choices(rivals, func(ranked []finding) (signals [][]float32) {
		for _, f := range ranked {
			signals = append(signals, t.signals[[2]uint32{f.child, f.key}])
		}
		return signals
	})
}

// InContext yields the choices of the second round, after a first round with the model.
func (t *Trial) InContext(model *Model) iter.Seq[Choice] {
	rivals, _ := t.judge.sift(t.firstRound(model))
	survey := newSurvey(t.judge.all, rivals)
	return choices(rivals, func(ranked []finding) (signals [][]float32) {
		for _, s := range survey.settings(ranked) {
			values := make([]float32, 2*(len(pairSignals)+len(contextSignals)))
			setValues(halfFor(s.pair, values), pairSignals, s.pair)
			setValues(halfFor(s.pair, values)[len(pairSignals):], contextSignals, &s)
			signals = append(signals, values)
		}
		return signals
	})
}

// Edges returns what Edges would with the model.
func (t *Trial) Edges(model *Model) []lshshard.Edge {
	return t.judge.edges(model, t.firstRound(model), nil)
}

func (t *Trial) firstRound(model *Model) (kept []finding) {
	for _, f := range t.findings {
		sum := 0.0
		for i, value := range t.signals[[2]uint32{f.child, f.key}] {
			sum += model.Alone[i] * float64(value)
		}
		if f.score = scoreOf(sum); f.score >= hopeless || MayOverlap(t.judge.all[f.child].Column, t.judge.all[f.key].Column) {
			kept = append(kept, f)
		}
	}
	return t.judge.all.keepBest(kept, t.judge.roles)
}

func choices(findings []finding, signalsOf func([]finding) [][]float32) iter.Seq[Choice] {
	return func(yield func(Choice) bool) {
		for ranked := range byChild(findings) {
			choice := Choice{Child: ranked[0].child, Signals: signalsOf(ranked)}
			for _, f := range ranked {
				choice.Keys = append(choice.Keys, f.key)
			}
			if !yield(choice) {
				return
			}
		}
	}
}
