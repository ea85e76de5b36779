// Package figure writes numbers for people to read. No figure is rounded to "all" or to "none".
package figure

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// listedNames is how many names List gives before it counts the rest.
const listedNames = 5

// Percent writes a share rounded down, so that at least so much holds: 0.996 is 99%.
func Percent(share float64) string {
	const slack = 1e-9 // 0.29 * 100 is just under 29 in floating point
	return percent(share, math.Floor(100*share+slack))
}

// NearestPercent writes a share that may as well be overstated as understated, such as that of lost rows.
func NearestPercent(share float64) string { return percent(share, math.RoundToEven(100*share)) }

func percent(share, rounded float64) string {
	switch {
	case share > 0 && rounded == 0:
		return "<1%"
	case share < 1 && rounded == 100:
		return "99%"
	}
	return strconv.Itoa(int(rounded)) + "%"
}

// Score writes a weight or a certainty with two decimals.
func Score(score float64) string {
	text := strconv.FormatFloat(score, 'f', 2, 64)
	switch {
	case score > 0 && text == "0.00":
		return "<0.01"
	case score < 1 && text == "1.00":
		return "0.99"
	}
	return text
}

// Rows writes an exact count of rows.
func Rows(count int64) string {
	return humanize.Comma(count) + Plural(count, "row")[len(fmt.Sprint(count)):]
}

// RoughRows writes an estimate without false precision.
func RoughRows(count int64) string {
	switch {
	case count >= 1e9:
		return fmt.Sprintf("%.1f billion rows", float64(count)/1e9)
	case count >= 1e6:
		return fmt.Sprintf("%.1f million rows", float64(count)/1e6)
	}
	unit := math.Pow10(max(len(fmt.Sprint(count))-2, 0))
	return Rows(int64(math.Round(float64(count)/unit) * unit))
}

// Plural writes a count with its noun.
func Plural[N int | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// List writes the first few names, and counts the rest.
func List(names []string) string {
	if len(names) <= listedNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:listedNames], ", "), len(names)-listedNames)
}
