package names

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A prefix marks a table's columns if it has at most longestPrefix letters, and at least fewestPrefixed columns and
// prefixedShare of all have it. Audit columns often lack it.
const (
	longestPrefix  = 4
	fewestPrefixed = 3
	prefixedShare  = 0.75
)

// WithoutPrefix returns the names of one table's columns without the short mark that they share, as ss_ in ss_item_sk.
// A name that lacks the mark, or is nothing else, stays whole.
func WithoutPrefix(columns []string) []string {
	bare := slices.Clone(columns)
	if len(columns) < fewestPrefixed {
		return bare
	}
	counts, prefix := map[string]int{}, ""
	for _, name := range columns {
		if mark := markOf(name); mark != "" {
			if counts[mark]++; counts[mark] > counts[prefix] {
				prefix = mark
			}
		}
	}
	if counts[prefix] < fewestPrefixed || float64(counts[prefix]) < prefixedShare*float64(len(columns)) {
		return bare
	}
	for i, name := range columns {
		if markOf(name) == prefix {
			bare[i] = name[strings.IndexByte(name, '_')+1:]
		}
	}
	return bare
}

// markOf returns what stands before a name's first underscore, if that is short and says nothing of keys.
func markOf(name string) string {
	mark, rest, _ := strings.Cut(strings.ToLower(name), "_")
	if rest == "" || utf8.RuneCountInString(mark) > longestPrefix || slices.Contains([]string{"id", "fk", "pk", "key", "cod", "code"}, mark) {
		return ""
	}
	return mark
}
