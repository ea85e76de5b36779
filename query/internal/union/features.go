// Package union finds the tables that hold the same kind of rows as another, and pairs their columns.
package union

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"aurum/lshshard/score"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/sentence"
)

// facet is a kind of feature that tables are indexed by.
type facet int

const (
	byName facet = iota
	byWord
	facets
)

// features holds, for each facet, an ascending set of hashes. How often one occurs is left out: it says more about
// a table's size and its filler words than about its kind.
type features [facets][]uint32

func featuresOfColumn(column *catalog.Column) (found features) {
	tokens := names.Tokens(column.Name)
	for _, token := range append(tokens, cmp.Or(strings.Join(tokens, ""), column.Name)) {
		found[byName] = append(found[byName], uint32(xxh3.HashString(token)))
	}
	found[byName] = distinct(found[byName])
	for _, term := range column.Terms {
		found[byWord] = append(found[byWord], term.Hash)
	}
	return found
}

func featuresOf(table *catalog.Table) (columns []features, whole features) {
	columns = make([]features, len(table.Columns))
	for i := range columns {
		columns[i] = featuresOfColumn(&table.Columns[i])
		for f, keys := range columns[i] {
			whole[f] = append(whole[f], keys...)
		}
	}
	for f, keys := range whole {
		whole[f] = distinct(keys)
	}
	return columns, whole
}

func distinct(keys []uint32) []uint32 {
	slices.Sort(keys)
	return slices.Compact(keys)
}

// rarity weighs a feature from above 0, if every table has it, to 1.
type rarity func(key uint32) float64

// vector is a set of features, weighted by their rarity.
type vector struct {
	keys    []uint32
	weights []float32
	length  float64
}

func newVector(keys []uint32, rarityOf rarity) vector {
	v := vector{keys: keys, weights: make([]float32, len(keys))}
	for i, key := range keys {
		v.weights[i] = float32(rarityOf(key))
		v.length += square(v.weights[i])
	}
	v.length = math.Sqrt(v.length)
	return v
}

// square is exact, so that it is the same whether or not a processor fuses it with a sum.
func square(weight float32) float64 { return float64(weight) * float64(weight) }

// normalise turns the product of two vectors into their cosine.
func (v *vector) normalise(product float64, other *vector) float64 {
	if product == 0 {
		return 0
	}
	return min(1, product/(v.length*other.length))
}

func (v *vector) cosine(other *vector) float64 {
	product := 0.0
	for i, j := 0, 0; i < len(v.keys) && j < len(other.keys); {
		switch a, b := v.keys[i], other.keys[j]; {
		case a < b:
			i++
		case a > b:
			j++
		default:
			product += square(v.weights[i])
			i, j = i+1, j+1
		}
	}
	return v.normalise(product, other)
}

type vectors [facets]vector

func newVectors(found features, rarityOf rarity) (v vectors) {
	for f, keys := range found {
		v[f] = newVector(keys, rarityOf)
	}
	return v
}

// likeness is the mean cosine over the facets that either table has.
func (v *vectors) likeness(other *vectors) float64 {
	sum, count := 0.0, 0.0
	for f := range v {
		if len(v[f].keys)+len(other[f].keys) > 0 {
			sum, count = sum+v[f].cosine(&other[f]), count+1
		}
	}
	return sum / max(1, count)
}

// prepared is a table made ready for comparisons.
type prepared struct {
	whole   vectors
	heading sentence.Vector
	columns []column
}

type column struct {
	*catalog.Column
	// evidence holds the facets' vectors, and then that of the sampled values.
	evidence [facets + 1]vector
	meaning  sentence.Vector
}

const byValue = facets

func evenly(uint32) float64 { return 1 }

func prepare(table *catalog.Table, rarityOf rarity) *prepared {
	columns, whole := featuresOf(table)
	p := &prepared{whole: newVectors(whole, rarityOf), columns: make([]column, len(columns))}
	for i := range columns {
		c := &p.columns[i]
		c.Column = &table.Columns[i]
		for f, keys := range columns[i] {
			c.evidence[f] = newVector(keys, rarityOf)
		}
		sampled := make([]uint32, len(c.Sample))
		for s, hash := range c.Sample {
			sampled[s] = uint32(score.Mix(hash))
		}
		c.evidence[byValue] = newVector(sampled, evenly)
	}
	return p
}

// distinctiveness is how much a column says about the kind of its table: little for an id, much for a rare name or rare words.
func (c *column) distinctiveness() (most float64) {
	for _, v := range c.evidence[:facets] {
		most = max(most, v.length/math.Sqrt(float64(max(1, len(v.keys)))))
	}
	return most
}
