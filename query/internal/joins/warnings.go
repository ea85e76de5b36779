package joins

import (
	"fmt"
	"math"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/figure"
)

// A join is worth a warning from this many rows for each that matches, or from this share of rows or values unmatched.
const (
	warnedFanOut = 1.05
	warnedLoss   = 0.01
)

// Warning says that a join multiplies or loses rows.
type Warning struct {
	Kind    string // "multiplies" or "loses"
	Hop     int    // counted from 1
	Rows    int64  // if not zero, an estimate of the rows that the join gives
	Message string
}

// joinShape is what signatures tell of an inner join along a hop.
type joinShape struct {
	matched float64 // share of the near end's distinct values that find a row; zero if unknown
	fanOut  float64 // rows at the far end for each such value; zero if they repeat, but how often is unknown
}

// equates reports whether the hop's two ends hold equal values, so that tables can be joined along it.
func (h *Hop) equates() bool { return !h.Kind.JoinsClasses() || h.Kind == lshshard.Jaccard }

// warningsFor says where a path's joins multiply or lose rows.
func warningsFor(c *catalog.Catalog, hops []Hop) (warnings []Warning) {
	for i, hop := range hops {
		near, far := c.Column(hop.edge.From), c.Column(hop.edge.To)
		if !hop.equates() || near.Distinct == 0 || far.Distinct == 0 {
			continue
		}
		shape, table := shapeOf(hop.edge, near, far), names.TableStem(hop.From.Table)
		if shape.fanOut == 0 {
			warnings = append(warnings, Warning{Kind: "multiplies", Hop: i + 1, Message: "a row of " + table + " may match many in " + hop.farEnd()})
		} else if shape.fanOut >= warnedFanOut {
			// The bound keeps a product beyond any real table inside an int64.
			rows := int64(min(math.Round(float64(near.Values)*shape.matched*shape.fanOut), 1<<62))
			message := fmt.Sprintf("a row of %s matches about %.1f in %s", table, shape.fanOut, hop.farEnd())
			if rows > 0 {
				message += ", which gives about " + figure.Roughly(rows) + " rows"
			}
			warnings = append(warnings, Warning{"multiplies", i + 1, rows, message})
		}
		if message := lossOf(shape, near, c.Tables[c.TableOf(hop.edge.From)]); message != "" {
			warnings = append(warnings, Warning{Kind: "loses", Hop: i + 1, Message: message})
		}
	}
	return warnings
}

func shapeOf(edge lshshard.Edge, near, far *catalog.Column) joinShape {
	shape := joinShape{matched: Reach(edge), fanOut: float64(far.Values) / float64(far.Distinct)}
	nearUnique, farUnique := uniqueEnds(edge)
	switch {
	case edge.Kind == lshshard.Jaccard:
		shared := edge.Weight.Float() / (1 + edge.Weight.Float()) * float64(near.Distinct+far.Distinct)
		shape.matched = min(shared, float64(near.Distinct), float64(far.Distinct)) / float64(near.Distinct)
	case edge.Flags&lshshard.Composite == 0: // otherwise one column's counts say nothing of the tuples
		if reversed(edge) { // finer than Reach, which is a whole percentage here
			shape.matched = min(1, edge.Contained.Float()*float64(far.Distinct)/float64(near.Distinct))
		}
	case farUnique:
		shape.fanOut = 1
	case nearUnique && reversed(edge) && shape.matched > 0:
		shape.fanOut = float64(far.Values) * edge.Contained.Float() / (float64(near.Values) * shape.matched)
	default:
		shape.fanOut = 0
	}
	return shape
}

func lossOf(shape joinShape, near *catalog.Column, table *catalog.Table) (message string) {
	const slack = 1e-9 // so that exactly warnedLoss counts
	name := names.TableStem(table.ID.Table) + "." + near.Name
	if unmatched := 1 - shape.matched; shape.matched > 0 && unmatched >= warnedLoss-slack {
		message = fmt.Sprintf("about %s of the values of %s have no match", figure.NearestPercent(unmatched), name)
	}
	if empty := float64(near.Nulls) / float64(max(table.Rows, 1)); empty >= warnedLoss-slack {
		if message != "" {
			message += "; "
		}
		message += fmt.Sprintf("%s is null in %s of the rows", name, figure.NearestPercent(empty))
	}
	return message
}
