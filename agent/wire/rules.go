package wire

import "time"

// Rules lists what holds for nearly all rows of a table: the kept rules, then those that were found.
type Rules struct {
	Answer
	Table   Table  `json:"table"`
	Results []Rule `json:"results"`
	// RowsHidden says why the caller is shown no rows that break a rule.
	RowsHidden string `json:"rows_hidden,omitempty"`
}

// Rule is a dependency or an order, with the rows that break it.
type Rule struct {
	// Kind is dependency or order.
	Kind string `json:"kind"`
	// Columns are the determining ones and then the determined, or the lesser and then the greater.
	Columns []string `json:"columns"`
	// Text says it in words.
	Text string `json:"text"`
	// Violations is how many rows break it, of the Rows that have a value in each of its columns.
	Violations int64 `json:"violations"`
	Rows       int64 `json:"rows"`
	// Sampled says that both figures are of a part of the table. Otherwise they are exact.
	Sampled bool `json:"sampled"`
	// Kept is set if each new read of the table checks it.
	Kept *KeptRule `json:"kept,omitempty"`
	// Examples, with the columns of Header, are given only to a caller who may read the table's rows.
	Header   []string    `json:"header,omitempty"`
	Examples []BrokenRow `json:"examples,omitempty"`
}

// KeptRule says who kept a rule, and when.
type KeptRule struct {
	Author string    `json:"author"`
	Time   time.Time `json:"time"`
	// Problem says why it cannot be checked now. Its figures are then the last that were counted.
	Problem string `json:"problem,omitempty"`
}

// BrokenRow is a row that breaks a rule.
type BrokenRow struct {
	// Row counts from 1, in the order in which the source gave them.
	Row   int64    `json:"row"`
	Cells []string `json:"cells"`
	// Usual is, for a dependency, the value that most rows with the same determining values have.
	Usual string `json:"usual,omitempty"`
}

// RuleRequest names a rule of a table, to keep or to drop.
type RuleRequest struct {
	Table string `json:"table"`
	// Kind is dependency or order.
	Kind string `json:"kind"`
	// Columns are the determining ones and then the determined, or the lesser and then the greater.
	Columns []string `json:"columns"`
}
