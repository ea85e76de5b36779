package wire

import "time"

// Caller is who the agent takes the sender of a request to be.
type Caller struct {
	Answer
	Name string `json:"name"`
	Role string `json:"role"`
	// SQL says that it may read rows: of SQLSources if there are any, and else of every source.
	SQL        bool     `json:"sql"`
	SQLSources []string `json:"sql_sources,omitempty"`
	// Person says that it has signed in, and is not a token or the agent's own user.
	Person bool `json:"person,omitempty"`
	// Expires is when its token or session ends, if ever.
	Expires time.Time `json:"expires,omitzero"`
}

// Part is one page of a list of Total items. An offset beyond the end gives the last page.
type Part[Item any] struct {
	Offset  int    `json:"offset"`
	Limit   int    `json:"limit"`
	Total   int    `json:"total"`
	Results []Item `json:"results"`
}

// Problems is one page of the tables that could not be read, or were read with a doubt.
type Problems struct {
	Answer
	Part[Problem]
}

// DisclosedColumns is one page of a Disclosure's columns, with counts over all of them.
type DisclosedColumns struct {
	Answer
	Part[DisclosedColumn]
	Federated   bool           `json:"federated"`
	ValueSearch bool           `json:"value_search"`
	Levels      map[string]int `json:"levels"`
	Guessable   int            `json:"guessable"`
}

// ReviewQueue is what awaits a curator, and what has been decided.
type ReviewQueue struct {
	Answer
	Proposals DecisionPart   `json:"proposals"` // oldest first
	Doubtful  []DoubtfulJoin `json:"doubtful"`
	Decisions DecisionPart   `json:"decisions"` // the latest to change first
}

// DecisionPart is one page of proposals or decisions.
type DecisionPart struct{ Part[Decision] }

// DoubtfulJoin is an inferred join, with its grounds in words.
type DoubtfulJoin struct {
	Hop
	Evidence string `json:"evidence"`
	// Decides says that the caller's decision on it would take effect at once, and not be a proposal.
	Decides bool `json:"decides"`
}
