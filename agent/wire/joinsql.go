package wire

// JoinSQL is a path or a view in the dialect that the query asked for. It has either a Statement or a Problem.
type JoinSQL struct {
	Dialect   string `json:"dialect"`
	Statement string `json:"statement,omitempty"`
	// Notes say where and how to run the statement.
	Notes    []string  `json:"notes,omitempty"`
	Extracts []Extract `json:"extracts,omitempty"`
	// Problem says why the dialect cannot run the join, and Instead which ones can.
	Problem string   `json:"problem,omitempty"`
	Instead []string `json:"instead,omitempty"`
}

// Extract is a CSV file to ask of a table's owner, whose agent makes it with Statement.
type Extract struct {
	Table
	Contact   string   `json:"contact,omitempty"`
	Columns   []string `json:"columns"`
	File      string   `json:"file"`
	Statement string   `json:"statement"`
}
