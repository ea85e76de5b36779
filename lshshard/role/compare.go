package role

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
)

const (
	// minPaired is the share of the wider table's columns that a copy and its original both have.
	minPaired = 0.7
	// agreeing is the share of a column's values from which it agrees with another, and differing that below which it does not.
	agreeing, differing = 0.9, 0.5
	// minAgreement is the share of columns that must agree, and markedAgreement that if a name says that the table is a copy.
	minAgreement, markedAgreement = 0.85, 0.6
	// minRowRatio is the least size of the smaller table, unless a name says that it is a copy.
	minRowRatio = 0.5
	// fewestRows is the size below which two tables may agree by chance.
	fewestRows = 8
	// identifying is the share of a table's rows that a column must tell apart to identify them.
	identifying = 0.9
	// comparedHashes is how much of two samples is compared.
	comparedHashes = 64
)

// comparison is how one table differs from another that ranks before it.
type comparison struct {
	copy, original *contender
	// agreement is the share of their columns that agree, or zero if they have other columns.
	agreement float64
	// sameRows says that a column which identifies their rows agrees, and otherRows that one differs.
	sameRows, otherRows bool
	// evidence is the information, in bits, of the distinctive columns that agree.
	evidence  float64
	identical bool
	// nested says that one of them has all the other's columns.
	nested bool
}

// distinctive reports whether a column's values say anything about which table it is in. Counters and flags do not.
func distinctive(c *catalog.Column) bool { return !c.Withheld && c.Distinct > 2 && !c.Dense }

func compare(copied, original *contender) comparison {
	pairs := pairColumns(copied.Table, original.Table)
	c := comparison{copy: copied, original: original, identical: copied.Rows == original.Rows && len(pairs) == len(copied.Columns)}
	c.nested = len(pairs) == min(len(copied.Columns), len(original.Columns))
	compared, agreed := 0, 0
	for _, pair := range pairs {
		a, b := pair[0], pair[1]
		if a.Withheld || b.Withheld || a.Distinct+b.Distinct == 0 {
			continue
		}
		share := sharedValues(a, b)
		compared, c.identical = compared+1, c.identical && a.Content == b.Content
		if share >= agreeing {
			agreed++
		}
		if !distinctive(a) || !distinctive(b) {
			continue
		}
		if share >= agreeing {
			c.evidence += math.Log2(float64(min(a.Distinct, b.Distinct)))
		}
		// Two tables of one period share their dates, and a copy may be stamped anew.
		if float64(a.Distinct) >= identifying*float64(copied.Rows) && a.Type != catalog.Date && a.Type != catalog.Timestamp {
			c.sameRows, c.otherRows = c.sameRows || share >= agreeing, c.otherRows || share < differing
		}
	}
	c.agreement = float64(agreed) / float64(max(compared, 1))
	return c
}

// isCopy needs agreement, and a reason to think that it is no accident: the values, or the names.
func (c comparison) isCopy() bool {
	named := c.naming() > 0
	if named && c.copy.marks > c.original.marks {
		return c.agreement >= markedAgreement && (c.sameRows || !c.otherRows)
	}
	smaller, larger := float64(min(c.copy.Rows, c.original.Rows)), float64(max(c.copy.Rows, c.original.Rows))
	if c.agreement < minAgreement || !c.nested || c.otherRows || smaller < fewestRows || smaller < minRowRatio*larger {
		return false
	}
	return c.sameRows || c.identical && (named || c.evidence >= math.Log2(smaller)-1) ||
		named && c.agreement == 1 && c.copy.folder != c.original.folder
}

// naming is how many words of the copy's name are the original's name.
func (c comparison) naming() float64 {
	if containsRun(c.copy.words, c.original.words) {
		return float64(len(c.original.words))
	}
	return 0
}

func containsRun(words, run []string) bool {
	for start := 0; len(run) > 0 && start+len(run) <= len(words); start++ {
		if slices.Equal(words[start:start+len(run)], run) {
			return true
		}
	}
	return false
}

// pairColumns pairs two tables' columns by name, or returns none if too few pair up. Tables of one width may also
// pair by position, where the values show that a column was renamed.
func pairColumns(a, b *catalog.Table) (pairs [][2]*catalog.Column) {
	needed := minPaired * float64(max(len(a.Columns), len(b.Columns)))
	if float64(min(len(a.Columns), len(b.Columns))) < needed {
		return nil
	}
	byName := make(map[string]*catalog.Column, len(b.Columns))
	for i := range b.Columns {
		byName[strings.ToLower(b.Columns[i].Name)] = &b.Columns[i]
	}
	for i := range a.Columns {
		column := &a.Columns[i]
		if other := byName[strings.ToLower(column.Name)]; other != nil {
			pairs = append(pairs, [2]*catalog.Column{column, other})
		} else if len(a.Columns) == len(b.Columns) && a.Rows == b.Rows && column.Content == b.Columns[i].Content {
			pairs = append(pairs, [2]*catalog.Column{column, &b.Columns[i]})
		}
	}
	if float64(len(pairs)) < needed {
		return nil
	}
	return pairs
}

// sharedValues estimates the share of the smaller column's values that the larger holds.
func sharedValues(a, b *catalog.Column) float64 {
	if a.Content == b.Content {
		return 1
	}
	if a.Distinct > b.Distinct {
		a, b = b, a
	}
	held, witnesses := b.Holds(a.Sample[:min(len(a.Sample), comparedHashes)])
	return float64(held) / float64(max(witnesses, 1))
}
