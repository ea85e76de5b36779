package figure

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"aurum/profile/catalog"
)

// shownDigits hides the error of adding floats.
const shownDigits = 15

// Range is a column's least, greatest and median value.
type Range struct {
	// Min, Max and Median are as they are shown. Text says all of it, and whether it is rounded.
	Min, Max, Median, Text string
	// Values holds the same three for JSON, if they are exact.
	Values [3]any
}

// ExactRange writes the range of a column's rows.
func ExactRange(columnType catalog.Type, figures *catalog.Figures) (r Range) {
	r.Min, r.Max, r.Median = figures.Min, figures.Max, Size(columnType, figures.Quantiles[catalog.QuantileCount/2])
	if r.Min == r.Max {
		r.Median = r.Min
	}
	for i, text := range []*string{&r.Min, &r.Max, &r.Median} {
		if columnType == catalog.Timestamp && len(*text) == len(time.DateOnly) {
			*text += " 00:00:00"
		}
		if r.Values[i] = json.Number(*text); columnType.Temporal() {
			r.Values[i] = strings.Replace(*text, " ", "T", 1)
		}
	}
	if figures.Sampled {
		r.Median = "about " + r.Median
	}
	if r.Text = r.Min + " to " + r.Max + ", median " + r.Median; r.Min == r.Max {
		r.Text = "always " + r.Min
	}
	return r
}

// RoundedRange writes the range of a signature, which has no median: its quantiles are those of distinct values.
func RoundedRange(columnType catalog.Type, quantiles []float64) (r Range) {
	if columnType == catalog.Timestamp {
		columnType = catalog.Date
	}
	r.Min, r.Max = Size(columnType, quantiles[0]), Size(columnType, quantiles[len(quantiles)-1])
	if r.Text = r.Min + " to " + r.Max + " (rounded)"; r.Min == r.Max {
		r.Text = "near " + r.Min + " (rounded)"
	}
	return r
}

// Size writes a number, or the Unix seconds of a time.
func Size(columnType catalog.Type, size float64) string {
	switch columnType {
	case catalog.Date:
		return time.Unix(int64(size), 0).UTC().Format(time.DateOnly)
	case catalog.Timestamp:
		return time.Unix(int64(size), 0).UTC().Format(time.DateTime)
	default:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'g', shownDigits, 64), 64)
		if text := strconv.FormatFloat(rounded, 'f', -1, 64); len(text) <= 2*shownDigits {
			return text
		}
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
}

// Bin says what one bar of a histogram counts.
func Bin(columnType catalog.Type, bin catalog.Bin, sampled bool) string {
	rows := Rows(bin.Rows)
	if sampled {
		rows = "about " + RoughRows(bin.Rows)
	}
	return rows + " from " + Size(columnType, bin.From)
}
