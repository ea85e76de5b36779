package query

import (
	"fmt"
	"math"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
)

// A join is worth a warning from this many rows for each that matches, or from this share of rows or values unmatched.
const (
	warnedFanOut = 1.05
	warnedLoss   = 0.01
)

// joinShape is what signatures tell of an inner join along a hop.
type joinShape struct {
	matched float64 // share of the near end's distinct values that find a row; zero if unknown
	fanOut  float64 // rows at the far end for each such value; zero if they repeat, but how often is unknown
}

// warningsFor says where a path's joins multiply or lose rows. A hop between like values counts as a join on them.
func (e *Engine) warningsFor(path []lshshard.Edge) (warnings []Warning) {
	c := e.Catalog()
	for i, hop := range path {
		near, far := c.Column(hop.From), c.Column(hop.To)
		if hop.Kind.JoinsClasses() && hop.Kind != lshshard.Jaccard || near.Distinct == 0 || far.Distinct == 0 {
			continue
		}
		shape, table := e.shapeOfJoin(hop), names.TableStem(c.ColumnID(hop.From).Table)
		if shape.fanOut == 0 {
			warnings = append(warnings, Warning{Kind: "multiplies", Hop: i + 1, Message: "a row of " + table + " may match many in " + e.farEnd(hop)})
		} else if shape.fanOut >= warnedFanOut {
			// The bound keeps a product beyond any real table inside an int64.
			rows := int64(min(math.Round(float64(near.Values)*shape.matched*shape.fanOut), 1<<62))
			message := fmt.Sprintf("a row of %s matches about %.1f in %s", table, shape.fanOut, e.farEnd(hop))
			if rows > 0 {
				message += ", which gives about " + roughly(rows) + " rows"
			}
			warnings = append(warnings, Warning{"multiplies", i + 1, rows, message})
		}
		if message := lossOf(shape, near, c.Tables[c.TableOf(hop.From)]); message != "" {
			warnings = append(warnings, Warning{Kind: "loses", Hop: i + 1, Message: message})
		}
	}
	return warnings
}

func (e *Engine) shapeOfJoin(hop lshshard.Edge) joinShape {
	c := e.Catalog()
	near, far := c.Column(hop.From), c.Column(hop.To)
	shape := joinShape{matched: hop.Contained.Float(), fanOut: float64(far.Values) / float64(far.Distinct)}
	nearUnique, farUnique := hop.Flags&lshshard.ChildUnique != 0, hop.Flags&lshshard.KeyUnique != 0
	reversed := hop.Flags&lshshard.Reversed != 0
	if reversed {
		nearUnique, farUnique, shape.matched = farUnique, nearUnique, float64(hop.Covered)/100
	}
	switch {
	case hop.Kind == lshshard.Jaccard:
		shared := hop.Weight.Float() / (1 + hop.Weight.Float()) * float64(near.Distinct+far.Distinct)
		shape.matched = min(shared, float64(near.Distinct), float64(far.Distinct)) / float64(near.Distinct)
	case hop.Flags&lshshard.Composite == 0: // otherwise one column's counts say nothing of the tuples
		if reversed { // finer than Covered, which is a whole percentage
			shape.matched = min(1, hop.Contained.Float()*float64(far.Distinct)/float64(near.Distinct))
		}
	case farUnique:
		shape.fanOut = 1
	case nearUnique && reversed && shape.matched > 0:
		shape.fanOut = float64(far.Values) * hop.Contained.Float() / (float64(near.Values) * shape.matched)
	default:
		shape.fanOut = 0
	}
	return shape
}

func lossOf(shape joinShape, near *catalog.Column, table *catalog.Table) (message string) {
	const slack = 1e-9 // so that exactly warnedLoss counts
	name := names.TableStem(table.ID.Table) + "." + near.Name
	if unmatched := 1 - shape.matched; shape.matched > 0 && unmatched >= warnedLoss-slack {
		message = fmt.Sprintf("about %.0f%% of the values of %s have no match", 100*unmatched, name)
	}
	if empty := float64(near.Nulls) / float64(max(table.Rows, 1)); empty >= warnedLoss-slack {
		if message != "" {
			message += "; "
		}
		message += fmt.Sprintf("%s is null in %.0f%% of the rows", name, 100*empty)
	}
	return message
}

// roughly writes a large estimate without false precision.
func roughly(count int64) string {
	switch {
	case count >= 1e9:
		return fmt.Sprintf("%.1f billion", float64(count)/1e9)
	case count >= 1e6:
		return fmt.Sprintf("%.1f million", float64(count)/1e6)
	default:
		return fmt.Sprint(count)
	}
}
