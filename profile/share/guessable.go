package share

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
)

const (
	// guessableBits is the size of a search that one computer finishes: about a million million guesses.
	guessableBits = 40
	// guessableLength is the length of text that holds about so many bits.
	guessableLength = 8
)

// Guessable says why a member could recover values of a column that shares its signature.
// No reason is no promise: whoever guesses a value can confirm it.
func Guessable(private *catalog.Column) (reasons []string) {
	if private.Distinct == 0 {
		return nil
	}
	if private.Distinct < MinDescribed {
		reasons = append(reasons, "small: it has few distinct values")
	}
	if int64(len(private.Sample)) >= private.Distinct {
		reasons = append(reasons, "all its hashes leave")
	}
	switch {
	case private.Type.Temporal():
		reasons = append(reasons, "dates: every one can be tried")
	case private.Type == catalog.Integer && narrow(private.Quantiles):
		reasons = append(reasons, "small integers: every one can be tried")
	case private.Type == catalog.Boolean || private.MeanLength <= guessableLength || slices.ContainsFunc(private.Patterns, fewFit):
		reasons = append(reasons, "low entropy: its values are short, or follow a pattern")
	}
	if slices.ContainsFunc(private.Terms, func(term catalog.Term) bool { return term.Count > 1 }) {
		reasons = append(reasons, "its common words can be found with a dictionary")
	}
	return reasons
}

func narrow(quantiles []float64) bool {
	return len(quantiles) > 0 && max(-quantiles[0], quantiles[len(quantiles)-1]) < 1<<guessableBits
}

// fewFit reports whether all the values that fit a pattern can be tried.
func fewFit(pattern catalog.Fraction) bool {
	count := func(mark string) float64 { return float64(strings.Count(pattern.Label, mark)) }
	return !strings.HasSuffix(pattern.Label, "…") && count("9")*math.Log2(10)+(count("A")+count("?"))*math.Log2(26) <= guessableBits
}
