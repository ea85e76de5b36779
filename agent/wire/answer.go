// Package wire holds the JSON types of the HTTP API, which aurumctl prints too.
package wire

// Answer is the part that every answer has.
type Answer struct {
	// Snapshot is the number of the one snapshot that was read.
	Snapshot uint64 `json:"snapshot"`
	// Complete says that every site that the answer needed took part. Missing names those that did not.
	Complete bool     `json:"complete"`
	Missing  []string `json:"missing"`
	// Truncated says that the results stop at a limit.
	Truncated bool `json:"truncated"`
	// Warnings say why a site is missing, or what else the reader should know.
	Warnings []string `json:"warnings,omitempty"`
	// ShortNames has, by full name, the shortest unambiguous name of each table in the answer.
	ShortNames map[string]string `json:"short_names,omitempty"`
}

// Done returns the answer to a request that succeeded, and read no snapshot.
func Done() Answer { return Answer{Complete: true, Missing: []string{}} }

// Envelope gives this part of any answer that embeds it.
func (a *Answer) Envelope() *Answer { return a }
