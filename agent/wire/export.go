package wire

// Export is tables and their joins in another tool's language.
type Export struct {
	Answer
	Format string `json:"format"`
	Text   string `json:"text"`
}

// Nodes lists up to 10,000 columns.
type Nodes struct {
	Answer
	Results []Node `json:"results"`
	// Next is the offset of the next page, if there is one.
	Next int `json:"next,omitempty"`
}

// Node is a column of the graph. A withheld one has no counts.
type Node struct {
	Column
	Type       string `json:"type"`
	Rows       int64  `json:"rows"`
	Nulls      int64  `json:"nulls"`
	Distinct   int64  `json:"distinct"`
	PrimaryKey bool   `json:"primary_key,omitempty"`
	Withheld   bool   `json:"withheld,omitempty"`
	Stale      bool   `json:"stale,omitempty"`
	Comment    string `json:"comment,omitempty"`
	Note       *Note  `json:"note,omitempty"`
}
