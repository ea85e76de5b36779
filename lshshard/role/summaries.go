package role

import (
	"slices"
	"strings"

	"aurum/profile/catalog"
	"aurum/profile/names"
)

const (
	// maxGrouping is the most columns that a summary groups by.
	maxGrouping = 3
	// minGrouped is the least share of their values that a summary and its source have in common. It may be stale.
	minGrouped = 0.8
	// tellingValues is the number of values from which equal sets are no accident.
	tellingValues = 300
	// summariesPerClue bounds the summaries that one column is compared with.
	summariesPerClue = 64
)

// clue is something that a summary's first column shares with the column that it groups.
type clue struct {
	name string
	hash uint64
}

// summariesOf maps each summary to the table that it sums up, or to none if several fit as well. A summary has
// figures that are named as such, beside a first column with just the values that a larger table repeats.
func summariesOf(cat *catalog.Catalog, originals []uint32) map[uint32]catalog.TableID {
	sought := map[clue][]uint32{}
	for t, table := range cat.Tables {
		if originals[t] == uint32(t) && looksLikeSummary(table) {
			for _, c := range groupingClues(&table.Columns[0]) {
				if len(sought[c]) < summariesPerClue {
					sought[c] = append(sought[c], uint32(t))
				}
			}
		}
	}
	sources, fits := map[uint32]catalog.TableID{}, map[uint32]float64{}
	for t, table := range cat.Tables {
		for i := 0; len(sought) > 0 && originals[t] == uint32(t) && i < len(table.Columns); i++ {
			for _, c := range groupingClues(&table.Columns[i]) {
				for _, summary := range sought[c] {
					switch fit := fitOfSource(cat.Tables[summary], table, &table.Columns[i]); {
					case fit > fits[summary]:
						sources[summary], fits[summary] = table.ID, fit
					case fit > 0 && fit == fits[summary] && sources[summary] != table.ID:
						sources[summary] = catalog.TableID{}
					}
				}
			}
		}
	}
	return sources
}

// groupingClues finds a column by its name, and by its values unless every counter has those.
func groupingClues(c *catalog.Column) []clue {
	if c.Withheld || c.Distinct < 2 {
		return nil
	}
	clues := []clue{{name: strings.ToLower(c.Name), hash: c.Content}, {name: strings.ToLower(c.Name)}}
	if !c.Dense {
		clues = append(clues, clue{hash: c.Content})
	}
	return clues
}

// fitOfSource is zero unless the summary may group the table by that column. The table that its name speaks of fits best.
func fitOfSource(summary, table *catalog.Table, column *catalog.Column) float64 {
	grouping := &summary.Columns[0]
	if table.Rows <= summary.Rows || column.Unique() {
		return 0
	}
	fit := sharedValues(grouping, column) * float64(min(grouping.Distinct, column.Distinct)) / float64(max(grouping.Distinct, column.Distinct))
	if fit < minGrouped {
		return 0
	}
	// Many tables have all the years or all the countries, so values alone do not say which one is meant.
	if column.Dense || column.Distinct < tellingValues {
		fit = minGrouped
	}
	if words := names.Tokens(names.TableStem(table.ID.Table)); containsRun(names.Tokens(names.TableStem(summary.ID.Table)), words) {
		fit += float64(len(words))
	}
	return fit
}

func looksLikeSummary(table *catalog.Table) bool {
	figures := len(table.Columns)
	for figures > 1 && isFigure(&table.Columns[figures-1]) {
		figures--
	}
	if figures > maxGrouping || figures == len(table.Columns) {
		return false
	}
	title := names.Tokens(names.TableStem(table.ID.Table))
	if slices.ContainsFunc(title, isSummaryWord) {
		return true
	}
	// In orders(order_id, total) the first column identifies the table's own rows.
	first := slices.DeleteFunc(names.Tokens(table.Columns[0].Name), isIdentifierWord)
	if len(first) == 0 || len(title) > 0 && slices.Contains(first, title[len(title)-1]) || len(table.PrimaryKey) > 0 {
		return false
	}
	aggregates := 0
	for _, c := range table.Columns[figures:] {
		if slices.ContainsFunc(names.Tokens(c.Name), isAggregateWord) {
			aggregates++
		}
	}
	return 2*aggregates > len(table.Columns)-figures
}

func isFigure(c *catalog.Column) bool {
	if !c.Type.Numeric() && !c.Type.Temporal() {
		return false
	}
	words := names.Tokens(c.Name)
	return len(words) == 0 || !isIdentifierWord(words[len(words)-1])
}

func isIdentifierWord(word string) bool {
	return word == "id" || word == "key" || word == "code" || word == "sk"
}

func isSummaryWord(word string) bool {
	switch word {
	case "by", "per", "summary", "agg", "aggregate", "rollup", "total", "count", "stat", "statistic", "kpi",
		"pro", "nach", "summe", "par", "por", "resumen", "resumo":
		return true
	}
	return false
}

func isAggregateWord(word string) bool {
	switch word {
	case "total", "count", "sum", "average", "mean", "n", "row", "anzahl", "summe", "nombre", "cantidad", "soma", "suma":
		return true
	}
	return false
}
