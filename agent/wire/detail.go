package wire

// Detail is what a primitive says of one result, beyond its score.
type Detail struct {
	// Estimated marks a score that is a count from samples.
	Estimated bool     `json:"estimated,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	Matched   []string `json:"matched,omitempty"`
	Aligned   []Pair   `json:"aligned,omitempty"`
	// Adds names the columns of the result's table that the asked table lacks.
	Adds []string `json:"adds,omitempty"`
}

// Pair is a column of the asked table, and the result's column that holds the same kind of thing.
type Pair struct {
	From   Column  `json:"from"`
	To     Column  `json:"to"`
	Weight float64 `json:"weight"`
}

// Given is the column by which a view meets a name or a value that was asked for.
type Given struct {
	Term string `json:"term"`
	Column
}

// Warning says what to know before trusting a join's rows.
type Warning struct {
	Kind    string `json:"kind"`           // multiplies, loses, crosses (two branches multiply each other) or folds (letter case is disregarded)
	Hop     int    `json:"hop"`            // counted from 1
	Rows    int64  `json:"rows,omitempty"` // the size of the whole join, if it can be estimated
	Message string `json:"message"`
}

// Title says the warning's kind in two words.
func (w Warning) Title() string {
	if w.Kind == "folds" {
		return "ignores case"
	}
	return w.Kind + " rows"
}

// Explanation holds the answers to a query's Why and How.
type Explanation struct {
	Why *Why   `json:"why,omitempty"`
	How []Step `json:"how,omitempty"`
}

// Why lists the inputs that led to a result, and the edges on the way, best first.
type Why struct {
	Inputs []string `json:"inputs"` // full names, and searched terms in quotes
	// ShortInputs are the same, with short names.
	ShortInputs []string   `json:"short_inputs,omitempty"`
	Evidence    []Evidence `json:"evidence,omitempty"`
	Truncated   bool       `json:"truncated,omitempty"`
}

// Evidence is an edge in the direction of travel, with its grounds in words.
type Evidence struct {
	Edge
	Text string `json:"text"`
}

// Step is a primitive on a result's best chain, with the term that it looked up and the table or column that it gave.
type Step struct {
	Primitive string  `json:"primitive"`
	Term      string  `json:"term,omitempty"`
	Table     *Table  `json:"table,omitempty"`
	Column    *Column `json:"column,omitempty"`
}
