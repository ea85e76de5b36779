package config

import (
	"slices"
	"strings"
)

// Includes reports whether a table matches an include pattern, if there are any, and no exclude pattern.
func (s Source) Includes(table string) bool {
	return (len(s.Include) == 0 || matchesAny(s.Include, table)) && !s.Excludes(table)
}

// Excludes reports whether a name matches an exclude pattern.
func (s Source) Excludes(name string) bool { return matchesAny(s.Exclude, name) }

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, name) })
}

// Matches compares whole names in any letter case; * stands for any text, and nothing else is special.
func Matches(pattern, name string) bool {
	pieces := strings.Split(strings.ToLower(pattern), "*")
	rest, found := strings.CutPrefix(strings.ToLower(name), pieces[0])
	last := len(pieces) - 1
	if last == 0 {
		return found && rest == ""
	}
	for i := 1; found && i < last; i++ {
		_, rest, found = strings.Cut(rest, pieces[i])
	}
	return found && strings.HasSuffix(rest, pieces[last])
}
