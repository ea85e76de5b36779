package sentence

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// cachedWeights is how many weights are applied to every token before the next are read, so that they stay in the cache.
const cachedWeights = 6144

// affine is a matrix with a row for each output, and a bias. A layer norm has a scale in place of the matrix.
type affine struct{ weight, bias []float32 }

type layer struct{ query, key, value, mix, mixNorm, widen, narrow, norm affine }

// encoder is a BERT network. States are rows of one slice, a row for each token.
type encoder struct {
	width, heads             int
	epsilon                  float32
	pieces, places, segments []float32
	norm                     affine
	layers                   []layer
}

// run returns the last states of several texts' tokens, one text after another.
func (e *encoder) run(texts [][]int) (states []float32) {
	for _, tokens := range texts {
		for place, token := range tokens {
			states = append(states, e.row(e.pieces, token)...)
			state := states[len(states)-e.width:]
			f32.Add(state, state, e.row(e.places, place))
			f32.Add(state, state, e.row(e.segments, 0))
		}
	}
	e.normalise(states, e.norm)
	for _, l := range e.layers {
		queries, keys, values, heard := l.query.apply(states), l.key.apply(states), l.value.apply(states), make([]float32, len(states))
		start := 0
		for _, tokens := range texts {
			end := start + len(tokens)*e.width
			e.attend(heard[start:end], queries[start:end], keys[start:end], values[start:end])
			start = end
		}
		f32.Add(states, states, l.mix.apply(heard))
		e.normalise(states, l.mixNorm)
		wide := l.widen.apply(states)
		for i, x := range wide {
			wide[i] = x * float32(1+math.Erf(float64(x)/math.Sqrt2)) / 2
		}
		f32.Add(states, states, l.narrow.apply(wide))
		e.normalise(states, l.norm)
	}
	return states
}

func (e *encoder) row(rows []float32, i int) []float32 { return rows[i*e.width : (i+1)*e.width] }

func (a affine) apply(states []float32) []float32 {
	outputs := len(a.bias)
	inputs := len(a.weight) / outputs
	tokens, step := len(states)/inputs, max(cachedWeights/inputs, 4)
	out := make([]float32, tokens*outputs)
	for first := 0; first < outputs; first += step {
		rows := min(step, outputs-first)
		for t := range tokens {
			f32.DotProductStrided(out[t*outputs+first:], a.weight[first*inputs:], states[t*inputs:(t+1)*inputs], rows, inputs, inputs)
		}
	}
	for t := range tokens {
		f32.Add(out[t*outputs:(t+1)*outputs], out[t*outputs:(t+1)*outputs], a.bias)
	}
	return out
}

// attend lets each token of one text hear the others.
func (e *encoder) attend(heard, queries, keys, values []float32) {
	size, shares := e.width/e.heads, make([]float32, len(heard)/e.width)
	for at := 0; at < len(heard); at += size {
		head := at % e.width
		f32.DotProductStrided(shares, keys[head:], queries[at:at+size], len(shares), size, e.width)
		f32.AddScalar(shares, shares, -f32.Max(shares))
		f32.Scale(shares, shares, float32(1/math.Sqrt(float64(size))))
		f32.ExpInPlace(shares)
		sum := f32.Sum(shares)
		for other, share := range shares {
			f32.AddScaled(heard[at:at+size], share/sum, e.row(values, other)[head:head+size])
		}
	}
}

func (e *encoder) normalise(states []float32, by affine) {
	for t := range len(states) / e.width {
		state := e.row(states, t)
		f32.AddScalar(state, state, -f32.Mean(state))
		f32.Scale(state, state, float32(1/math.Sqrt(float64(f32.DotProduct(state, state)/float32(e.width)+e.epsilon))))
		f32.FMA(state, state, by.weight, by.bias)
	}
}
