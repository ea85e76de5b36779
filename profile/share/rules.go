package share

import (
	"fmt"
	"slices"
	"strings"

	"aurum/config"
	"aurum/profile/catalog"
	"aurum/profile/filetype"
	"aurum/profile/names"
	"aurum/profile/source"
)

// defaultSchema is the schema that PostgreSQL's users leave out of a name.
const defaultSchema = "public"

// fit says how a rule's pattern fits a name.
type fit uint8

const (
	noFit fit = iota
	// looseFit is any short name of a table, or a part of a nested column's name. It may fit more than the user
	// had in mind, so it only ever withholds.
	looseFit
	// shortFit is the table's name without its file endings or the default schema, or with its source.
	shortFit
	fullFit
)

// tableRule is a rule whose table part fits one table.
type tableRule struct {
	config.ColumnRule
	index  int // among the source's rules
	fit    fit
	column string // the pattern, which is * for a rule on the whole table
}

// picksColumns tells a rule on some columns from one on the whole table.
func (r tableRule) picksColumns() bool { return !config.Matches(r.column, "") }

func (r tableRule) reason() string { return fmt.Sprintf("the rule %q", r.Match) }

// rulesOn returns the rules that may cover columns of a table, in order.
// It tries every colon as the divider, and none, because names may hold colons too.
func rulesOn(own *config.Source, id catalog.TableID) (rules []tableRule) {
	for index, rule := range own.Columns {
		add := func(table, column string) {
			if fit := fitTable(table, id); fit != noFit {
				rules = append(rules, tableRule{rule, index, fit, column})
			}
		}
		for i, c := range rule.Match {
			if c == ':' {
				add(rule.Match[:i], rule.Match[i+1:])
			}
		}
		add(rule.Match, "*")
	}
	return rules
}

func fitTable(pattern string, id catalog.TableID) fit {
	if config.Matches(pattern, id.Table) {
		return fullFit
	}
	if id.Table == "" {
		return noFit
	}
	best := fitShortName(pattern, id.Table)
	for _, prefix := range []string{id.Source + "/", id.Site + "/" + id.Source + "/"} {
		if rest, found := strings.CutPrefix(strings.ToLower(pattern), strings.ToLower(prefix)); found {
			best = max(best, fitShortName(rest, id.Table))
		}
	}
	return best
}

func fitShortName(pattern, table string) fit {
	if !strings.Contains(pattern, "*") && slices.ContainsFunc(ownNames(table), func(name string) bool { return config.Matches(pattern, name) }) {
		return shortFit
	}
	// A rule on a workbook, a database file or an archive covers the tables in it.
	for end := range len(table) + 1 {
		if end < len(table) && table[end] != '#' {
			continue
		}
		for _, spelling := range names.Spellings(strings.TrimSuffix(table[:end], "/")) {
			if matchesEnding(pattern, spelling) {
				return looseFit
			}
		}
	}
	return noFit
}

// ownNames lists the names that can hardly mean another table of the source.
func ownNames(table string) []string {
	own := []string{table, filetype.Stem(table)}
	if file, inner, found := strings.Cut(table, "#"); found {
		own = append(own, filetype.Stem(file)+"#"+filetype.Stem(inner))
	} else if schema, bare := source.SplitName(table); schema == defaultSchema {
		own = append(own, bare)
	}
	return own
}

// matchesEnding tries the name, and what follows each separator in it. A file's ending alone is no name.
func matchesEnding(pattern, name string) bool {
	for start := range max(len(filetype.Stem(name)), 1) {
		if (start == 0 || strings.IndexByte("/.#:", name[start-1]) >= 0) && config.Matches(pattern, name[start:]) {
			return true
		}
	}
	return false
}

// stepMarks are what readers and exports write around the steps of a nested name.
var stepMarks = strings.NewReplacer(`"`, "", "@", "", "]", "", "[", ".", ":", ".")

// fitColumn takes any run of a nested name's steps for a loose fit, so that diagnosis covers visit.diagnosis.code.
func fitColumn(pattern, name string) fit {
	if config.Matches(pattern, name) {
		return fullFit
	}
	if name == "" {
		return noFit
	}
	pattern, name = stepsOf(pattern), stepsOf(name)
	if config.Matches(pattern, name) || config.Matches(pattern+".*", name) || config.Matches("*."+pattern, name) || config.Matches("*."+pattern+".*", name) {
		return looseFit
	}
	return noFit
}

func stepsOf(name string) string {
	return strings.Join(strings.FieldsFunc(stepMarks.Replace(name), func(r rune) bool { return r == '.' }), ".")
}

// apply returns a column's setting after one more rule.
func (r tableRule) apply(set setting, column string) setting {
	next := setting{level: r.Share, explicit: r.picksColumns()}
	next.picked, next.named = next.explicit, next.explicit && strings.EqualFold(r.column, column)
	switch min(r.fit, fitColumn(r.column, column)) {
	case noFit:
		return set
	case looseFit:
		if next.stricter(set) {
			set.level, set.reason, set.picked = r.Share, r.reason(), next.picked
		}
		return set
	case shortFit:
		// What an earlier rule withheld by name, a short name opens only by name.
		if set.picked && set.stricter(next) && !next.named {
			return set
		}
	case fullFit:
	}
	next.reason = r.reason()
	return next
}

// covers reports whether the rule has a say on a column.
func (r tableRule) covers(column string) bool {
	fit := min(r.fit, fitColumn(r.column, column))
	return fit > looseFit || (fit == looseFit && withholds(r.Share))
}

func withholds(level config.Share) bool {
	return level == config.ShareSchema || level == config.ShareNone
}

// MatchedRules returns the indexes of those of its source's rules that match anything in a table.
func (p *Policy) MatchedRules(private *catalog.Table) (matched []int) {
	own := p.byName[private.ID.Source]
	if own == nil || !own.Includes(private.ID.Table) {
		return nil
	}
	for _, id := range withPartitions(private) {
		for _, rule := range rulesOn(own, id) {
			if !slices.Contains(matched, rule.index) && (rule.covers("") || slices.ContainsFunc(private.Columns, rule.coversCellsOf)) {
				matched = append(matched, rule.index)
			}
		}
	}
	return matched
}

func (r tableRule) coversCellsOf(column catalog.Column) bool {
	from := column.Provenance
	return r.covers(column.Name) || (from != nil && (from.AnyField || slices.ContainsFunc(from.Fields, r.covers)))
}

// withPartitions returns a table's name, and then those of its partitions.
func withPartitions(private *catalog.Table) []catalog.TableID {
	ids := []catalog.TableID{private.ID}
	for _, partition := range private.Partitions {
		ids = append(ids, catalog.TableID{Site: private.ID.Site, Source: private.ID.Source, Table: partition})
	}
	return ids
}

// UnmatchedRules words a warning for each of a source's rules whose index is not among the matched.
func UnmatchedRules(own config.Source, matched []int) (warnings []string) {
	for index, rule := range own.Columns {
		if slices.Contains(matched, index) {
			continue
		}
		advice := "check its spelling"
		if !withholds(rule.Share) {
			advice += ", and give the folder or schema of a table that it should open"
		}
		warnings = append(warnings, fmt.Sprintf("the share rule %q of the source %s matches nothing: %s", rule.Match, own.Name, advice))
	}
	return warnings
}
