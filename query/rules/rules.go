// Package rules finds and counts the dependencies and orders that hold for nearly all rows of one table.
// A sample proposes them, and a second read counts them.
package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"aurum/profile/catalog"
	"aurum/profile/source"
)

// The limits on what is looked at.
const (
	// MaxColumns is how many columns are compared, and MaxRules how many rules are listed.
	MaxColumns = 1024
	MaxRules   = 30
	// A sample has at most SampleRows rows and SampleCells cells.
	SampleRows  = 50_000
	SampleCells = 4_000_000
	// MaxComparisons bounds each step of the work on the sample.
	MaxComparisons = 200_000_000
	// A read stops after MaxRows rows or MaxCells cells.
	MaxRows  = 50_000_000
	MaxCells = 500_000_000
	// MaxMemoryBytes is the most that counting asks for.
	MaxMemoryBytes = 256 << 20
	// MaxExamples rows are shown for a rule, with ContextColumns columns beside its own, and MaxCellBytes of each cell.
	MaxExamples    = 5
	ContextColumns = 3
	MaxCellBytes   = 200
)

// Table is what rules are sought in.
type Table struct {
	Columns []catalog.Column
	// Read streams rows as profile.Rows does.
	Read func(context.Context, source.Selection, source.Emit) error
	// MemoryBytes bounds the counting of dependencies.
	MemoryBytes int64
}

// Counted is a rule with its figures.
type Counted struct {
	catalog.Rule
	catalog.RuleCount
	// Examples are rows that break it, with the columns of Header. Only Illustrate sets them.
	Header   []string
	Examples []Example

	suspects []suspect
}

// Found is the result of a search.
type Found struct {
	Rules []Counted
	// Truncated says that there may be more, and Omissions what was not looked at.
	Truncated bool
	Omissions []string
}

// Find counts some known rules, and those that it finds. Rules that some rows break come first, then the best supported.
func Find(ctx context.Context, table Table, known []catalog.Rule) (found Found, err error) {
	proposed, err := found.propose(ctx, table)
	if err != nil {
		return found, err
	}
	isKnown := func(rule catalog.Rule) bool { return slices.ContainsFunc(known, rule.Same) }
	if found.Rules, err = Count(ctx, table, slices.Concat(known, slices.DeleteFunc(proposed, isKnown))); err != nil {
		return found, err
	}
	found.Rules = slices.DeleteFunc(found.Rules, func(c Counted) bool { return float64(c.Violations) > Tolerance*float64(c.Rows) && !isKnown(c.Rule) })
	slices.SortStableFunc(found.Rules, func(a, b Counted) int { return int(min(b.Violations, 1) - min(a.Violations, 1)) })
	return found, nil
}

// propose gives the rules that hold in a sample, and notes what it leaves out.
func (f *Found) propose(ctx context.Context, table Table) (proposed []catalog.Rule, err error) {
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c catalog.Column) bool {
		return c.Distinct < 2 || c.Values < minEvidence || c.Type == catalog.Binary
	})
	if len(columns) > MaxColumns {
		f.omit("only the first %d of its %d columns that vary were compared", MaxColumns, len(columns))
		columns = columns[:MaxColumns]
	}
	if len(columns) < 2 {
		return nil, nil
	}
	drawn, err := draw(ctx, table, columns)
	if err != nil {
		return nil, err
	}
	if drawn.cut {
		f.omit("rules were sought only in its first %d rows", drawn.seen)
	}
	var candidates []candidate
	for _, kind := range []struct {
		name   string
		search func(*sample, *effort) []candidate
	}{{"dependencies", dependencies}, {"orders", orders}} {
		work := &effort{ctx: ctx, left: MaxComparisons}
		if candidates = append(candidates, kind.search(drawn, work)...); work.stopped {
			f.omit("the search for %s stopped at its limit of work, before it had compared all columns", kind.name)
		}
	}
	slices.SortStableFunc(candidates, compareCandidates)
	if len(candidates) > MaxRules {
		f.omit("only the best %d of %d rules are listed", MaxRules, len(candidates))
		candidates = candidates[:MaxRules]
	}
	for _, c := range candidates {
		rule := catalog.Rule{Kind: c.kind}
		for _, at := range c.columns() {
			rule.Columns = append(rule.Columns, columns[at].Name)
		}
		proposed = append(proposed, rule)
	}
	return proposed, ctx.Err()
}

func (f *Found) omit(format string, args ...any) {
	f.Truncated, f.Omissions = true, append(f.Omissions, fmt.Sprintf(format, args...))
}

// Check says why a rule cannot be counted in a table.
func (t Table) Check(rule catalog.Rule) error {
	if err := rule.Check(); err != nil {
		return err
	}
	var types []catalog.Type
	for _, name := range rule.Columns {
		at := t.index(name)
		if at < 0 {
			return fmt.Errorf("the table has no column %q", name)
		}
		types = append(types, t.Columns[at].Type)
	}
	if rule.Kind == catalog.Order && !orderable(types[0], types[1]) {
		return fmt.Errorf("an order needs two numbers or two dates, but %s is %s and %s is %s", rule.Columns[0], types[0], rule.Columns[1], types[1])
	}
	return nil
}

func (t Table) index(name string) int {
	return slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return c.Name == name })
}

var errEnough = errors.New("enough rows were read")

// scan visits rows until visit returns false. Cut says that a limit stopped it first.
func (t Table) scan(ctx context.Context, columns []string, visit func(batch *source.Batch, row int) bool) (cut bool, err error) {
	left := min(MaxRows, MaxCells/len(columns))
	err = t.Read(ctx, source.Selection{Columns: columns}, func(batch *source.Batch) error {
		defer batch.Release()
		for row := range batch.Rows {
			left--
			if cut = left < 0; cut || !visit(batch, row) {
				return errEnough
			}
		}
		return ctx.Err()
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return cut, err
}
