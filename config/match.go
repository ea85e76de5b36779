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

// ShareOf returns a column's level: that of the last rule that matches, or else the source's, which may be empty.
func (s Source) ShareOf(table, column string) Share {
	for _, rule := range slices.Backward(s.Columns) {
		if rule.covers(table, column) {
			return rule.Share
		}
	}
	return s.Share
}

// covers tries every colon as the divider, and none, because names may hold colons too.
func (r ColumnRule) covers(table, column string) bool {
	for i, c := range r.Match {
		if c == ':' && matches(r.Match[:i], table) && matches(r.Match[i+1:], column) {
			return true
		}
	}
	return matches(r.Match, table)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

// matches compares whole names in any letter case; * stands for any text, and nothing else is special.
func matches(pattern, name string) bool {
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
