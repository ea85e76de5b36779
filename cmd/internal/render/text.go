// Package render lays answers out for terminals and spreadsheets, keeping users' text inert in both.
package render

import (
	"strings"

	"github.com/dustin/go-humanize"

	"aurum/agent/inert"
)

// Escape makes users' text safe to print.
func Escape(text string) string { return inert.Escape(text) }

// EscapeLines is Escape for a message of several lines.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n")
}

// Count writes a number with its thousands apart.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun.
func Plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}
