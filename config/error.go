package config

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Error is a fault in the settings, for which the commands exit 2. It never holds a secret.
type Error struct {
	File    string // empty without a configuration file
	Key     string // such as sources[1].name; empty if the fault is not one key's
	Message string
}

func (e *Error) Error() string {
	var text strings.Builder
	for _, place := range []string{e.File, e.Key} {
		if place != "" {
			text.WriteString(place + ": ")
		}
	}
	return text.String() + e.Message
}

func keyError(key, format string, args ...any) *Error {
	return &Error{Key: key, Message: fmt.Sprintf(format, args...)}
}

// maxTypos is how many edits may lie between a word and its suggestion.
const maxTypos = 2

// suggest offers the nearest choice, or else all of them.
func suggest(word string, choices []string) string {
	nearest, fewest := "", maxTypos+1
	for _, choice := range choices {
		if edits := levenshtein.ComputeDistance(strings.ToLower(word), choice); edits < fewest {
			nearest, fewest = choice, edits
		}
	}
	if nearest == "" {
		return "choose from " + strings.Join(choices, ", ")
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}
