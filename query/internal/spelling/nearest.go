// Package spelling finds what a mistyped word was meant to be.
package spelling

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxWordLength = 256 // bytes; comparing longer words is slow, and nobody types them
	minEdits      = 2   // allowed however short the word
	minPrefix     = 3   // bytes from which a word may be the start of what was meant
)

// Nearest returns the candidate that the fewest edits reach, whatever the letter case, if any is close.
// Of equally near ones it returns the first in sorted order.
func Nearest(word string, candidates iter.Seq[string]) (nearest string, found bool) {
	if len(word) > maxWordLength {
		return "", false
	}
	word = strings.ToLower(word)
	allowed := min(max(minEdits, len(word)/2), len(word)-1)
	least := allowed
	for candidate := range candidates {
		lower := strings.ToLower(candidate)
		edits := max(len(lower)-len(word), len(word)-len(lower))
		if edits <= least {
			edits = levenshtein.ComputeDistance(word, lower)
		}
		if len(word) >= minPrefix && strings.HasPrefix(lower, word) {
			edits = min(edits, allowed)
		}
		if edits < least || edits == least && (!found || candidate < nearest) {
			nearest, least, found = candidate, edits, true
		}
	}
	return nearest, found
}
