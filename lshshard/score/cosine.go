package score

import (
	"math"
	"math/bits"

	"aurum/lshshard"
	"aurum/profile/catalog"
)

const (
	// LeastCosine is the least TF-IDF cosine of two columns' words that makes an edge.
	LeastCosine = 0.6
	// At that cosine, two columns whose words weigh the same agree in a row 43% of the time, and in some band 98%.
	cosineBands, cosineRows = 20, 2
	// cosineTokens is about how many tokens stand for a column's words in its bands.
	cosineTokens = 128
	// logUnit is the fixed-point 1 of log2. Weights stay under 2^16 for counts up to 2^24 and 2^32 classes.
	logUnit = 256
	// wordFilterBits sizes the filter of a column's words, so that a full list of terms leaves most of it clear.
	wordFilterBits = 2048
	// leastSharedPercent is just under the square of LeastCosine, so that rounding cannot matter.
	leastSharedPercent = 100*LeastCosine*LeastCosine - 1
)

// wordVector weighs in whole numbers, so that sums are exact.
type wordVector struct {
	terms   []catalog.Term
	weights []uint16
	square  uint64 // of its length
	filter  [wordFilterBits / 64]uint64
}

type wordVectors struct {
	of func(class uint32) *wordVector
}

func (r *Rarity) vectorOf(column *catalog.Column) *wordVector {
	v, all := &wordVector{terms: column.Terms, weights: make([]uint16, len(column.Terms))}, logUnit+log2(r.classes)
	for t, term := range column.Terms {
		weight := (logUnit + log2(term.Count)) * (all - log2(min(r.holders[term.Hash], r.classes))) / (logUnit * 4)
		v.weights[t] = uint16(min(weight, math.MaxUint16))
		v.square += uint64(v.weights[t]) * uint64(v.weights[t])
		v.filter[term.Hash%wordFilterBits/64] |= 1 << (term.Hash % 64)
	}
	return v
}

// log2 is in fixed point: exact at powers of two, and linear between them.
func log2(n uint32) uint64 {
	whole := bits.Len32(n|1) - 1
	return uint64(whole)*logUnit + uint64(max(n, 1))*logUnit>>whole - logUnit
}

func (wordVectors) Bands() int { return cosineBands }

// Keys gives each word tokens for its share of the squared length, and takes their MinHash. Unlike SimHash bits,
// which agree half the time by chance, these keys never agree for columns without a common word.
func (s wordVectors) Keys(class uint32, keys []uint64) {
	v := s.of(class)
	tokens := make([]uint64, 0, 2*cosineTokens)
	for t, term := range v.terms {
		weight := uint64(v.weights[t])
		for token := uint64(0); token*v.square < weight*weight*cosineTokens; token++ {
			tokens = append(tokens, uint64(term.Hash)<<32|token)
		}
	}
	minHashKeys(tokens, cosineRows, keys)
}

// mayResemble spares the merge for most pairs that meet by chance, of which a larger catalog has more for each class.
// The squared cosine is at most the share of v's squared length that lies in words of the other.
func (v *wordVector) mayResemble(other *wordVector) bool {
	var shared uint64
	for t, term := range v.terms {
		weight := uint64(v.weights[t])
		shared += weight * weight * (other.filter[term.Hash%wordFilterBits/64] >> (term.Hash % 64) & 1)
	}
	return 100*float64(shared) >= leastSharedPercent*float64(v.square)
}

func (s wordVectors) Weight(a, b uint32) lshshard.Weight {
	p, q, product := s.of(a), s.of(b), uint64(0)
	if !p.mayResemble(q) {
		return 0
	}
	for i, j := 0, 0; i < len(p.terms) && j < len(q.terms); {
		x, y := p.terms[i].Hash, q.terms[j].Hash
		if x == y {
			product += uint64(p.weights[i]) * uint64(q.weights[j])
		}
		i += oneIf(x <= y)
		j += oneIf(y <= x)
	}
	if product == 0 {
		return 0
	}
	return edgeWeight(float64(product)/math.Sqrt(float64(p.square)*float64(q.square)), LeastCosine)
}
