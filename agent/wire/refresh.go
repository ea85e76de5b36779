package wire

// RefreshRequest asks a site to check its sources for change.
type RefreshRequest struct {
	// Full reads every table, whatever the evidence that it is unchanged.
	Full bool `json:"full,omitempty"`
}

// Refreshed is what a refresh found, by source and table.
type Refreshed struct {
	Answer
	Results []RefreshedTable `json:"results"`
}

// RefreshedTable is what a refresh found of one table.
type RefreshedTable struct {
	Source string `json:"source"`
	Table  string `json:"table"`
	// Changed marks a table that is new, is gone, or has another profile.
	Changed bool `json:"changed"`
	// Rows is the size of the table when it was last profiled, and zero if it is gone.
	Rows int64 `json:"rows"`
	// RowsSampled counts the rows that were read to decide, apart from any new profile.
	RowsSampled int64 `json:"rows_sampled"`
}
