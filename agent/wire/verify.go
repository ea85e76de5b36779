package wire

// VerifyRequest asks for exact figures on one table's edges or, without a table, on all.
type VerifyRequest struct {
	Table string `json:"table,omitempty"`
}

// Verification is the report of a verification.
type Verification struct {
	Answer
	// Confirmed counts the edges whose estimate was right. Results lists the others.
	Confirmed int            `json:"confirmed"`
	Results   []VerifiedEdge `json:"results"`
	// Recorded counts the figures that were new to the log.
	Recorded   int      `json:"recorded"`
	Orphans    []Breach `json:"orphans"`
	Duplicates []Breach `json:"duplicates"`
}

// VerifiedEdge has figures that are Jaccard, or for overlap and pkfk the share of From's values that To holds.
type VerifiedEdge struct {
	From Column `json:"from"`
	To   Column `json:"to"`
	Kind string `json:"kind"`
	// Outcome is corrected, dropped, found or unverified. The last has a Reason, and neither Exact nor Shared.
	Outcome string `json:"outcome"`
	// Estimate is zero if the graph had none.
	Estimate float64  `json:"estimate"`
	Exact    *float64 `json:"exact,omitempty"`
	Shared   *int64   `json:"shared,omitempty"` // how many distinct values both columns hold
	Reason   string   `json:"reason,omitempty"`
}

// Breach says that Count of a column's Of distinct values are not in Key or, without a Key, that Count of its
// Of values repeat an earlier one.
type Breach struct {
	Column Column  `json:"column"`
	Key    *Column `json:"key,omitempty"`
	Count  int64   `json:"count"`
	Of     int64   `json:"of"`
	// Examples, with the columns of Header, are given only of the named table, and only where SQL may read it.
	Header   []string     `json:"header,omitempty"`
	Examples []ExampleRow `json:"examples,omitempty"`
}

// ExampleRow is a row with its place in the table as it was read, from 1.
type ExampleRow struct {
	Row   int64    `json:"row"`
	Cells []string `json:"cells"`
}
