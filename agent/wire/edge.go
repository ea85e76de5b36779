package wire

// Edge is a relation between two columns. For pkfk and overlap, To is the key.
type Edge struct {
	From     Column  `json:"from"`
	To       Column  `json:"to"`
	Kind     string  `json:"kind"`
	Weight   float64 `json:"weight"`
	Declared bool    `json:"declared"`
	// Confirmed marks a join that a curator vouches for.
	Confirmed bool `json:"confirmed,omitempty"`
	// Used counts the known queries that make the join.
	Used int `json:"used,omitempty"`
	// Also holds the further pairs of a composite key.
	Also []ColumnPair `json:"also,omitempty"`
	// Condition is set for a polymorphic key. Only the referring table's rows that meet it take part in the join.
	Condition string `json:"condition,omitempty"`
	Forms
	// Spelling says in words what the forms of all its pairs do.
	Spelling string `json:"spelling,omitempty"`
	Note     *Note  `json:"note,omitempty"`
}

// Forms reduce two columns before they are compared, as "drop 5, integer" makes 1042 of CUST-001042.
type Forms struct {
	FromForm string `json:"from_form,omitempty"`
	ToForm   string `json:"to_form,omitempty"`
}

// Labels are the words and figures to show for an edge, so that no client rounds or judges for itself.
type Labels struct {
	// Basis is confirmed, declared, used, inferred or guess.
	Basis      string `json:"basis,omitempty"`
	WeightText string `json:"weight_text,omitempty"`
	// MatchText is the match rate as a percentage, rounded down. It is that of the rows, unless it ends in "of values".
	MatchText string `json:"match_text,omitempty"`
}

// StreamLabels are added to an edge or a class of a stream on request. A table's short name comes with its first mention.
type StreamLabels struct {
	Labels
	ShortNames map[string]string `json:"short_names,omitempty"`
}

// ColumnPair is two columns that a join sets equal.
type ColumnPair struct {
	From Column `json:"from"`
	To   Column `json:"to"`
	Forms
}

// Class is a set of columns that are equal in what one kind scores.
type Class struct {
	Kind    string   `json:"kind"`
	Columns []Column `json:"columns"`
}

// A streamed answer is one JSON object laid out in lines, so that it can be read without holding it: StreamOpening,
// then one result a line, then StreamClosing followed by the fields of a StreamEnd.
const (
	StreamOpening = `{"results":[`
	StreamClosing = `],`
)

// StreamEnd holds the fields that follow a streamed answer's results. With an Error, the results stop short.
type StreamEnd struct {
	Answer
	Error *Error `json:"error,omitempty"`
}
