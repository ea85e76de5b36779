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
	// Also holds the further pairs of a composite key.
	Also []ColumnPair `json:"also,omitempty"`
	Note *Note        `json:"note,omitempty"`
}

// ColumnPair is two columns that a join sets equal.
type ColumnPair struct {
	From Column `json:"from"`
	To   Column `json:"to"`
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
