package wire

// SearchRequest asks in plain words. It is a body, so that no URL holds a value.
type SearchRequest struct {
	Text string `json:"text"`
	// Kind keeps the matches of one kind.
	Kind string `json:"kind,omitempty"`
	// These keep the tables of one site or source, or with one tag or owner. A table has those of its columns, schema and source too.
	Site   string `json:"site,omitempty"`
	Source string `json:"source,omitempty"`
	Tag    string `json:"tag,omitempty"`
	Owner  string `json:"owner,omitempty"`
	// TableKind is original, copy, summary, lookup, family or view.
	TableKind string `json:"table_kind,omitempty"`
	// Fold gives a family once, as its best member.
	Fold   bool `json:"fold,omitempty"`
	Offset int  `json:"offset,omitempty"`
	Limit  int  `json:"limit,omitempty"` // zero: the agent's default
}

// Search is one page of the tables that match, best first. It is truncated if more follow.
type Search struct {
	Answer
	Total int `json:"total"`
	// Unmatched lists the words that no table has.
	Unmatched []string `json:"unmatched"`
	// Together is on the first page, if tables that join answer more than the best alone.
	Together *Together `json:"together,omitempty"`
	// These count the results that each choice of a filter would give.
	Kinds      map[string]int `json:"kinds"`
	Sites      map[string]int `json:"sites"`
	Sources    map[string]int `json:"sources"`
	TableKinds map[string]int `json:"table_kinds"`
	Tags       map[string]int `json:"tags"`
	Owners     map[string]int `json:"owners"`
	Results    []FoundTable   `json:"results"`
}

// Together is some tables that answer a question between them, and the best way to join them.
type Together struct {
	Tables []Contribution `json:"tables"`
	Route  Path           `json:"route"`
}

// Contribution is a table with the words of the question that it meets best among them.
type Contribution struct {
	Table
	Words []string `json:"words"`
}

// FoundTable is a table with the best 6 of its matches.
type FoundTable struct {
	ListedTable
	Matches    []Match `json:"matches"`
	MatchCount int     `json:"match_count"`
	// Lacks lists the words of the question that this table does not have.
	Lacks []string `json:"lacks,omitempty"`
}

// Match is one place where words of the question were found.
type Match struct {
	// Kind is table, column, place (its source, folder or schema), comment, note, tag, owner or value. It is meaning if the
	// model finds the whole table close to the question, and join if the table leads from one that matches to another.
	Kind   string `json:"kind"`
	Column string `json:"column,omitempty"`
	// Text is what matched, cut if it is long, and Words are its words that did. A value has neither.
	Text  string   `json:"text,omitempty"`
	Words []string `json:"words,omitempty"`
	// Asked lists the words of the question that were found here, as typed.
	Asked []string `json:"asked,omitempty"`
	// Whole is true for a value that is a whole cell, not a word in one.
	Whole bool `json:"whole,omitempty"`
}
