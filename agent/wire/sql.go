package wire

// SQLRequest asks for one statement to be run.
type SQLRequest struct {
	SQL string `json:"sql"`
	// NoCache reads the sources, whatever the cache holds.
	NoCache bool `json:"no_cache,omitempty"`
}

// SQLColumn is a column of a result. It has a type only if it comes straight from a table.
type SQLColumn struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
}

// A result is laid out like any streamed answer, but its first line is SQLOpening, the columns, and SQLResults.
// Each result is a row: see AppendRow.
const (
	SQLOpening = `{"columns":`
	SQLResults = `,"results":[`
)

// ResultHeader comes with rows that are sent as a file. It holds their SQLEnd, as percent-encoded JSON.
const ResultHeader = "Aurum-Result"

// SQLEnd holds the fields that follow a result's rows. With an Error, the rows stop short.
type SQLEnd struct {
	Answer
	Rows  int64     `json:"rows"`
	Scans []SQLScan `json:"scans,omitempty"`
	// Cached lists the tables whose rows came from the cache.
	Cached []CachedRead `json:"cached,omitempty"`
	Error  *Error       `json:"error,omitempty"`
	// Ran is set for the rows of a route.
	Ran
}

// SQLScan is one reading of a table.
type SQLScan struct {
	Table
	Rows int64 `json:"rows"`
}
