package profile

import (
	"math"

	"aurum/profile/source"
)

const (
	// missChance bounds the chance that a uniform sample overlooks a change of just the threshold.
	missChance = 1e-6
	// nullDeviations is how many standard errors a count of nulls must stray by to be more than chance.
	nullDeviations = 3.5
)

// shareLeft is the share of today's rows that must hold something new for a table to reach the threshold.
// It is zero if the count of rows alone may reach it.
func shareLeft(threshold float64, knownRows int64, sample source.Sample) float64 {
	growth := float64(sample.TableRows-knownRows) / float64(knownRows)
	limit := threshold
	if sample.Estimated {
		limit /= 2
	}
	if sample.TableRows <= 0 || math.Abs(growth) >= limit {
		return 0
	}
	// Lost rows add to the changed ones. Gained rows are mostly among them already.
	return (threshold + min(growth, 0)) / (1 + growth)
}

// alarmCount is how many changed rows in a sample mean that a share of the table may have changed.
// It is zero if the sample is too small to rule that out.
func alarmCount(rows int, share float64) int {
	if share <= 0 {
		return 0
	}
	// Samples of whole pages vary more than the binomial law says, so the count is at most half of what is expected.
	most := int(math.Ceil(float64(rows) * share / 2))
	logChance, tail := float64(rows)*math.Log1p(-share), 0.0
	for count := range most {
		if tail += math.Exp(logChance); tail > missChance {
			return count
		}
		logChance += math.Log(float64(rows-count) / float64(count+1) * share / (1 - share))
	}
	return most
}

// nullsJumped compares the nulls among a sample's rows with the share that the column had.
func nullsJumped(nulls, rows int, share float64, alarm int) bool {
	expected := share * float64(rows)
	return math.Abs(float64(nulls)-expected) >= max(float64(alarm), nullDeviations*math.Sqrt(expected*(1-share)))
}
