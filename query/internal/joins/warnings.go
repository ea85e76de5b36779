package joins

import (
	"fmt"
	"strings"

	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/profile/names"
	"aurum/query/internal/figure"
)

// A join is worth a warning from this many rows for each that matches, or from this share of rows unmatched.
const (
	warnedFanOut = 1.05
	warnedLoss   = 0.01
)

// The kinds of warning.
const (
	Multiplies = "multiplies"
	Loses      = "loses"
	Crosses    = "crosses" // two branches multiply each other's rows
	Folds      = "folds"   // letter case and outer spaces are disregarded
)

// Warning says what a person should know before trusting a join's rows.
type Warning struct {
	Kind    string
	Hop     int   // counted from 1
	Rows    int64 // for Multiplies, the rows of the whole join, if they are known
	Message string
}

// equates reports whether the hop's two ends hold equal values, so that tables can be joined along it.
func (h *Hop) equates() bool { return !h.Kind.JoinsClasses() || h.Kind == lshshard.Jaccard }

func stem(table catalog.TableID) string { return names.TableStem(table.Table) }

// fanOut is how many rows of the join there are for each row of one end that finds a match.
func (s Size) fanOut(end End) float64 { return s.Rows / max(end.Matched, 1) }

func (p *Path) warn(sizes []Size) {
	add := func(kind string, hop int, message string) {
		warning := Warning{Kind: kind, Hop: hop + 1, Message: message}
		if kind == Multiplies && p.Rows != nil {
			warning.Rows = *p.Rows
		}
		p.Warnings = append(p.Warnings, warning)
	}
	for i, size := range sizes {
		hop := &p.Hops[i]
		if size.From.Filled == 0 || size.To.Filled == 0 {
			continue
		}
		if _, unique := uniqueEnds(hop.edge); !size.Known && !unique && !hop.isPlain() {
			add(Multiplies, i, "a row of "+stem(hop.From.TableID)+" may match many in "+hop.farEnd())
		} else if fanOut := size.fanOut(size.From); fanOut >= warnedFanOut {
			add(Multiplies, i, fmt.Sprintf("a row of %s matches about %.1f in %s", stem(hop.From.TableID), fanOut, hop.farEnd()))
		}
		if message := hop.loss(size); message != "" {
			add(Loses, i, message)
		}
		if hop.IgnoresCase() {
			add(Folds, i, hop.folding())
		}
	}
	if len(p.Hops) < 2 {
		return
	}
	for _, branches := range usesOf(p.Hops) {
		var many []string
		for _, b := range branches {
			hop, size := &p.Hops[b.hop], sizes[b.hop]
			here, there, end := hop.From.TableID, hop.To.TableID, size.From
			if b.arrives {
				here, there, end = there, here, size.To
			}
			if size.fanOut(end) < warnedFanOut {
				continue
			}
			if many = append(many, stem(there)); len(many) > 1 {
				add(Crosses, b.hop, fmt.Sprintf("%s multiply each other's rows for each row of %s: add up each by itself first", strings.Join(many, " and "), stem(here)))
			}
		}
	}
}

func (h *Hop) folding() string {
	verb := "may hold"
	if h.count != nil && h.count.Spelled || len(h.Also) > 0 && h.From.Site == h.To.Site {
		verb = "holds"
	}
	return "the join " + verb + " only without regard to letter case and outer spaces, which its SQL disregards"
}

// loss speaks of the rows that the hop leaves, and of a child that it reaches: a parent without children is no surprise,
// but a child without a parent is.
func (h *Hop) loss(size Size) string {
	const slack = 1e-9 // so that exactly warnedLoss counts
	var parts []string
	unmatched := func(end End, column catalog.ColumnID) {
		if share := 1 - end.Matched/end.Filled; size.Known && share >= warnedLoss-slack {
			form := "about %s of the values of %s.%s have no match"
			if h.count != nil && h.count.Exact {
				form = "%s of the rows with a value in %s.%s have no match"
			} else if h.count != nil {
				form = "about %s of the rows with a value in %s.%s have no match"
			}
			parts = append(parts, fmt.Sprintf(form, figure.NearestPercent(share), stem(column.TableID), column.Column))
		}
	}
	unmatched(size.From, h.From)
	if empty := 1 - size.From.Filled/max(size.From.Rows, 1); empty >= warnedLoss-slack && h.Condition != nil && !h.Reversed {
		parts = append(parts, fmt.Sprintf("%s of the rows of %s are of another type", figure.NearestPercent(empty), stem(h.From.TableID)))
	} else if empty >= warnedLoss-slack {
		parts = append(parts, fmt.Sprintf("%s.%s is null in %s of the rows", stem(h.From.TableID), h.From.Column, figure.NearestPercent(empty)))
	}
	if h.Reversed {
		unmatched(size.To, h.To)
	}
	return strings.Join(parts, "; ")
}
