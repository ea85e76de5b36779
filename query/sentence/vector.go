package sentence

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// FewTexts is the number of texts below which they say little about what is usual among texts.
const FewTexts = 10

// Vector stands for the meaning of a text. Its length is 1.
type Vector []float32

// Likeness is the cosine of two vectors, or 0 if either is nil.
func (v Vector) Likeness(other Vector) float64 { return float64(f32.DotProduct(v, other)) }

func (v Vector) unit() Vector {
	f32.Scale(v, v, float32(1/math.Sqrt(max(v.Likeness(v), math.SmallestNonzeroFloat32))))
	return v
}

func sumOf(vectors []Vector) (sum Vector, count int) {
	for _, v := range vectors {
		if v != nil && sum == nil {
			sum = make(Vector, len(v))
		}
		if v != nil {
			f32.Add(sum, sum, v)
			count++
		}
	}
	return sum, count
}

// Mean returns the direction of some vectors together, or nil if all are nil.
func Mean(vectors []Vector) Vector {
	sum, _ := sumOf(vectors)
	return sum.unit()
}

// Centred returns each vector without what they all have in common.
func Centred(vectors []Vector) []Vector {
	sum, count := sumOf(vectors)
	centred := make([]Vector, len(vectors))
	for i, v := range vectors {
		if v != nil {
			centred[i] = append(centred[i], v...)
			f32.AddScaled(centred[i], -1/float32(count+FewTexts), sum)
			centred[i].unit()
		}
	}
	return centred
}
