package wire

// Status is an agent's health.
type Status struct {
	Answer
	Site    string `json:"site"`
	Version string `json:"version"`
	// Ready is true when the served snapshot covers every site's sources. Until then Waiting says what for.
	Ready    bool      `json:"ready"`
	Waiting  string    `json:"waiting,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
	Leader   string    `json:"leader"`
	Members  int       `json:"members"` // alive
	Tables   int       `json:"tables"`
	Columns  int       `json:"columns"`
	Problems int       `json:"problems"`
	// Failure is why the agent cannot make progress, such as a full disk.
	Failure string `json:"failure,omitempty"`
}

// Progress tells how far the reading of this site's sources has come.
type Progress struct {
	TablesDone  int   `json:"tables_done"`
	TablesTotal int   `json:"tables_total"`
	Rows        int64 `json:"rows"`
}
