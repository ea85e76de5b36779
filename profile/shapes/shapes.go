// Package shapes names the kinds of value, such as email, that a column holds.
package shapes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// MinPercent is the share of a column's values that must have a shape.
	MinPercent = 80
	// version rises when the built-in shapes change, so that tables are profiled again.
	version = 1
)

// rule is one way to tell a shape. Most ask only the values; those whose values say too little also ask the name.
type rule struct {
	name string
	fits func(normalised []byte) bool
	// numbers lets the rule apply to columns of numbers, besides text. anyType lets it apply to all.
	numbers, anyType bool
	// named lists words of which the column's name must have one, and unless those of which it may have none.
	named, unless []string
	minValues     int
}

// Set is the built-in shapes and a site's own. The zero value has only the built-in ones.
type Set struct {
	own         []rule
	fingerprint uint64
}

// New adds a site's own shapes. One that has a built-in name is another way to have that shape.
func New(own []config.Shape) (Set, error) {
	var set Set
	for _, shape := range own {
		pattern, err := shape.Regexp()
		if err != nil {
			return Set{}, fmt.Errorf("shape %s: %w", shape.Name, err)
		}
		set.own = append(set.own, rule{name: shape.Name, fits: pattern.Match, anyType: true})
		set.fingerprint += xxh3.Hash(fmt.Appendf(nil, "%q", shape)) // their order means nothing
	}
	return set, nil
}

// Fingerprint differs between sets that may find different shapes.
func (s Set) Fingerprint() uint64 { return version + s.fingerprint }

// BuiltIn lists the names of the built-in shapes, sorted.
func BuiltIn() []string {
	var list []string
	for _, r := range builtIn {
		list = append(list, r.name)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// Of returns the shapes of a column, best first, from a sample of its distinct normalised values.
func (s Set) Of(name string, columnType catalog.Type, sample [][]byte) []catalog.Fraction {
	return s.Weighed(name, columnType, sample, nil)
}

// Weighed is like Of, but each value counts for a share of the rows. Without shares they count alike.
func (s Set) Weighed(name string, columnType catalog.Type, sample [][]byte, shares []float64) []catalog.Fraction {
	words := names.Tokens(name)
	for i, count := 1, len(words); i < count; i++ {
		words = append(words, words[i-1]+words[i]) // post_code is postcode
	}
	var found []catalog.Fraction
	for _, rules := range [][]rule{builtIn, s.own} {
		for i := range rules {
			if r := &rules[i]; r.applies(words, columnType, len(sample)) {
				if percent := r.percent(sample, shares); percent > 0 {
					found = append(found, catalog.Fraction{Label: r.name, Percent: percent})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b catalog.Fraction) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(b.Percent, a.Percent))
	})
	found = slices.CompactFunc(found, func(a, b catalog.Fraction) bool { return a.Label == b.Label })
	slices.SortStableFunc(found, func(a, b catalog.Fraction) int { return cmp.Compare(b.Percent, a.Percent) })
	return found
}

func (r *rule) applies(words []string, columnType catalog.Type, values int) bool {
	hasAny := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	return (r.anyType || columnType == catalog.Text || r.numbers && columnType.Numeric()) &&
		values >= max(1, r.minValues) && (r.named == nil || hasAny(r.named)) && !hasAny(r.unless)
}

// percent is zero as soon as MinPercent is out of reach, which for most columns is early.
func (r *rule) percent(sample [][]byte, shares []float64) uint8 {
	missed := 0.0
	for i, value := range sample {
		if r.fits(value) {
			continue
		}
		if shares == nil {
			missed += 1 / float64(len(sample))
		} else {
			missed += shares[i]
		}
		if catalog.PercentOf(1-missed) < MinPercent {
			return 0
		}
	}
	return catalog.PercentOf(1 - missed)
}
