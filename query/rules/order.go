package rules

import (
	"math"
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

// minOverlap is the share of rows that chance must put out of order. Below it the two ranges hardly meet.
const minOverlap = 0.1

// orders finds the pairs of like quantities of which one is nearly never above the other.
func orders(s *sample, work *effort) (found []candidate) {
	words := make([][]string, len(s.columns))
	for i := range s.columns {
		if s.columns[i].Distinct > 2 { // a flag measures nothing
			words[i] = quantityWords(s.columns[i].Name)
		}
	}
	for from := range s.columns {
		for to := range s.columns {
			a, b := &s.columns[from], &s.columns[to]
			if from == to || !orderable(a.Type, b.Type) || a.Type.Numeric() && !slices.ContainsFunc(words[from], func(word string) bool { return slices.Contains(words[to], word) }) {
				continue
			}
			if e, holds := tryOrder(a, b, s.rows, work); holds {
				found = append(found, candidate{kind: catalog.Order, from: from, to: to, evidence: e})
			}
		}
	}
	return withoutImplied(found, work)
}

// tryOrder compares ever more rows, and gives up once the order is clearly broken, or clearly no better than chance.
func tryOrder(lesser, greater *sampled, all int, work *effort) (e evidence, holds bool) {
	for rows := min(glimpse, all); work.spend(rows); rows = min(4*rows, all) {
		e = weighOrder(lesser, greater, rows)
		if rows == all {
			return e, e.convinces() && e.witnesses >= minEvidence && e.byChance >= minOverlap*float64(e.rows)
		}
		if e.rows >= glimpse && (e.violations > e.rows/4 || e.byChance < minOverlap/lift*float64(e.rows) || float64(2*e.violations) > e.byChance+lift) {
			break
		}
	}
	return e, false
}

// weighOrder compares some rows. Equal values are no witnesses, or a column would be below its copy. Chance is the
// lesser of one row against the greater of the row before, since the sample is shuffled.
func weighOrder(lesser, greater *sampled, rows int) (e evidence) {
	byDay, before := lesser.Type.Temporal() && lesser.Type != greater.Type, math.NaN()
	for row := range rows {
		a, b := lesser.magnitudes[row], greater.magnitudes[row]
		if math.IsNaN(a) || math.IsNaN(b) {
			continue
		}
		if byDay {
			a, b = math.Floor(a/secondsPerDay), math.Floor(b/secondsPerDay)
		}
		if e.rows++; a != b {
			e.witnesses++
		}
		if a > b {
			e.violations++
		}
		if a > before {
			e.byChance++
		}
		before = b
	}
	return e
}

// labels end the names of numbers that are no quantities, and fillers say nothing of a quantity.
var (
	labels  = strings.Fields("id key code no sk zip")
	fillers = strings.Fields("of per in by the and num number n")
)

// kindred lists words that name one kind of quantity, or the two ends of one.
var kindred = [][]string{
	strings.Fields("min max minimum maximum low high lowest highest lower upper mean median avg average open close"),
	strings.Fields("start end begin finish from to until first last"),
	strings.Fields("price cost amount paid total subtotal tax discount fee net gross revenue profit budget spent"),
	strings.Fields("quantity qty ordered shipped received rejected sold stock capacity"),
	strings.Fields("born birth died death"),
}

// quantityWords gives the words by which a number's name says what it measures. Two numbers are comparable if they share one.
func quantityWords(name string) (words []string) {
	tokens := names.Tokens(name)
	if len(tokens) == 0 || slices.Contains(labels, tokens[len(tokens)-1]) {
		return nil
	}
	for _, token := range tokens {
		token = names.Singular(token)
		if at := slices.IndexFunc(kindred, func(kind []string) bool { return slices.Contains(kind, token) }); at >= 0 {
			token = kindred[at][0]
		}
		if !slices.Contains(fillers, token) && strings.Trim(token, "0123456789") != "" {
			words = append(words, token)
		}
	}
	return words
}
