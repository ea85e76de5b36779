package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// RuleKind says how a rule ties its columns.
type RuleKind string

const (
	// Dependency says that the other columns fix the last.
	Dependency RuleKind = "dependency"
	// Order says that the first column is not above the second.
	Order RuleKind = "order"
)

// MaxRuleColumns is the most that one dependency names.
const MaxRuleColumns = 8

// Rule is something that should hold in every row of a table.
type Rule struct {
	Kind    RuleKind `msgpack:"Kind"`
	Columns []string `msgpack:"Columns"`
}

// RuleCount is how many rows break a rule, of the Rows that have a value in each of its columns.
type RuleCount struct {
	Violations int64 `msgpack:"Violations"`
	Rows       int64 `msgpack:"Rows"`
	// Sampled says that both figures are of a part of the table.
	Sampled bool `msgpack:"Sampled"`
}

// Check refuses what is no rule in any table.
func (r Rule) Check() error {
	switch count := len(r.Columns); {
	case r.Kind != Dependency && r.Kind != Order:
		return fmt.Errorf("a rule's kind is dependency or order, not %.40q", r.Kind)
	case r.Kind == Order && count != 2:
		return fmt.Errorf("an order names two columns, the lesser and then the greater, not %d", count)
	case count < 2 || count > MaxRuleColumns:
		return fmt.Errorf("a dependency names from 2 to %d columns, with the determined one last, not %d", MaxRuleColumns, count)
	case len(slices.Compact(slices.Sorted(slices.Values(r.Columns)))) < count:
		return errors.New("a rule names each column once")
	}
	return nil
}

// Same reports whether two rules say the same.
func (r Rule) Same(other Rule) bool {
	return r.Kind == other.Kind && slices.Equal(r.Columns, other.Columns)
}

// String words a rule that passes Check.
func (r Rule) String() string {
	last, verb := len(r.Columns)-1, " fixes "
	if r.Kind == Order {
		verb = " ≤ "
	} else if last > 1 {
		verb = " fix "
	}
	return strings.Join(r.Columns[:last], " and ") + verb + r.Columns[last]
}

// WorseThan reports that more rows break the rule. Samples differ in size, so there their share must rise too.
func (c RuleCount) WorseThan(before RuleCount) bool {
	return c.Violations > before.Violations && (!c.Sampled && !before.Sampled || c.Violations*before.Rows >= before.Violations*c.Rows)
}

// String words the violations.
func (c RuleCount) String() string {
	if c.Sampled {
		return fmt.Sprintf("%d in a sample of %d", c.Violations, c.Rows)
	}
	return fmt.Sprintf("%d of %d", c.Violations, c.Rows)
}
