package wire

// SearchRequest seeks one text in names, notes and values. It is a body, so that no URL holds a value.
type SearchRequest struct {
	Text string `json:"text"`
	// Kind keeps the matches of one kind, and Site the tables of one site.
	Kind   string `json:"kind,omitempty"`
	Site   string `json:"site,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"` // zero: the agent's default
}

// Search is one page of the tables that match, best first. It is truncated if more follow.
type Search struct {
	Answer
	Total int `json:"total"`
	// Kinds and Sites count the tables that each choice of that filter would give.
	Kinds   map[string]int `json:"kinds"`
	Sites   map[string]int `json:"sites"`
	Results []FoundTable   `json:"results"`
}

// FoundTable is a table with the best 6 of its matches.
type FoundTable struct {
	ListedTable
	Matches    []Match `json:"matches"`
	MatchCount int     `json:"match_count"`
}

// Match is one place where the text was found.
type Match struct {
	// Kind is table, column, comment, note, tag, owner or value.
	Kind   string `json:"kind"`
	Column string `json:"column,omitempty"`
	// Text is what matched, cut if it is long, and Words are its words that did. A value has neither.
	Text  string   `json:"text,omitempty"`
	Words []string `json:"words,omitempty"`
	// Whole is true for a value that is a whole cell, not a word in one.
	Whole bool `json:"whole,omitempty"`
}
