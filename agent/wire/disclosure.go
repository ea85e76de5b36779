package wire

import "time"

// Disclosure is what a site shares with a federation, or would share if it joined one.
type Disclosure struct {
	Answer
	Site string `json:"site"`
	// Federated is false when the site has no federation block, so that nothing leaves it yet.
	Federated bool              `json:"federated"`
	Results   []DisclosedColumn `json:"results"`
	// Tables, Sources and Problems list only what leaves, as it leaves.
	Tables   []DisclosedTable  `json:"tables"`
	Sources  []DisclosedSource `json:"sources"`
	Problems []Problem         `json:"problems"`
	// Entries lists what was written at this site or about its tables, whether or not it leaves.
	Entries []DisclosedEntry `json:"entries"`
	// Uses lists what leaves of each source's views and queries.
	Uses []DisclosedUse `json:"uses"`
	// ValueSearch is true when other sites may search the columns at the level signatures.
	ValueSearch bool `json:"value_search"`
}

// DisclosedColumn is one column of the site. The fields after Reason are set only as far as they leave.
type DisclosedColumn struct {
	Column
	// SharedAs is the name that other sites see. It is empty at the level none.
	SharedAs string `json:"shared_as"`
	// Level is exact, signatures, schema or none.
	Level  string `json:"share"`
	Reason string `json:"reason"`

	Type    string           `json:"type,omitempty"`
	Comment string           `json:"comment,omitempty"`
	Counts  *DisclosedCounts `json:"counts,omitempty"`
	// Hashes and TermHashes count the keyed hashes of whole values, and of words.
	Hashes     int `json:"hashes"`
	TermHashes int `json:"term_hashes"`
	// ExactHashes counts the hashes that a member may ask for, at the level exact.
	ExactHashes int64 `json:"exact_hashes,omitempty"`
	// AskedHashes is the most hashes of its commonest values that the site of a key is asked about, for a match rate.
	AskedHashes int `json:"asked_hashes,omitempty"`
	// Spelling says whether its text has capitals, small letters or outer spaces.
	Spelling []string `json:"spelling,omitempty"`
	// Quantiles are the rounded range, from least to greatest. Points in time are Unix seconds.
	Quantiles  []float64 `json:"quantiles,omitempty"`
	Shapes     []Shape   `json:"shapes,omitempty"`
	Patterns   []Pattern `json:"patterns,omitempty"`
	MeanLength int       `json:"mean_length,omitempty"`
	// Dense marks integers that fill much of their range.
	Dense bool `json:"dense,omitempty"`
	// Forms are the reduced spellings of its values that have hashes of their own, and Codes the well-known lists whose codes it holds.
	Forms []DisclosedForm `json:"forms,omitempty"`
	Codes []string        `json:"codes,omitempty"`

	// Guessable is true when a member could recover values by testing guesses against the hashes.
	Guessable    bool     `json:"guessable"`
	GuessableWhy []string `json:"guessable_why,omitempty"`
}

// DisclosedForm is a column's values under a form. With Distinct, their counts, patterns and length leave as a column's do.
type DisclosedForm struct {
	Form      string    `json:"form"`
	Words     string    `json:"words"`
	Hashes    int       `json:"hashes"`
	Distinct  int64     `json:"distinct,omitempty"`
	Quantiles []float64 `json:"quantiles,omitempty"`
}

// DisclosedCounts are a column's exact counts.
type DisclosedCounts struct {
	Nulls    int64 `json:"nulls"`
	Values   int64 `json:"values"`
	Distinct int64 `json:"distinct"`
	// Variants counts the spellings that differ from another only in letter case or outer spaces.
	Variants int64 `json:"variants,omitempty"`
}

// DisclosedTable is what leaves of a table besides its columns. Rows is zero when it is withheld.
type DisclosedTable struct {
	Table
	Rows        int64          `json:"rows"`
	Comment     string         `json:"comment,omitempty"`
	PrimaryKey  []string       `json:"primary_key,omitempty"`
	UniqueKeys  [][]string     `json:"unique_keys,omitempty"`
	ForeignKeys []DisclosedKey `json:"foreign_keys,omitempty"`
	// Tuples are the combinations of columns that have been read in search of composite keys.
	Tuples []DisclosedTuple `json:"tuples,omitempty"`
}

// DisclosedTuple is some columns whose values are hashed together, row by row. Without Hashes it is a type and an id,
// of which only the counts of the types that name a table leave.
type DisclosedTuple struct {
	Columns   []string `json:"columns"`
	Hashes    int      `json:"hashes"`
	Guessable bool     `json:"guessable"`
}

// DisclosedKey is a declared foreign key. Parent is a table of the same source.
type DisclosedKey struct {
	Columns       []string `json:"columns"`
	Parent        string   `json:"parent"`
	ParentColumns []string `json:"parent_columns"`
}

// DisclosedSource is a source's name, and whom to ask for access to it.
type DisclosedSource struct {
	Name    string `json:"name"`
	Contact string `json:"contact,omitempty"`
}

// DisclosedEntry is one write. One that is not Shared names something that the site withholds, and stays there.
type DisclosedEntry struct {
	ID string `json:"id"`
	// Kind is note, decision, review, counts, rename, flow, claim, request, answer or view.
	Kind   string    `json:"kind"`
	Author string    `json:"author"`
	Site   string    `json:"site"`
	Time   time.Time `json:"time"`
	// Names holds the full name of each source, table and column in it.
	Names  []string `json:"names"`
	Shared bool     `json:"shared"`
}

// DisclosedUse is what leaves of how a source is used. No statement does.
type DisclosedUse struct {
	Source string `json:"source"`
	// Views leave with the names of their columns, and of those that they are made from.
	Views []string `json:"views,omitempty"`
	// Reads and Joins count the queries that read a table or a column, or that make a join.
	Reads map[string]int `json:"reads,omitempty"`
	Joins map[string]int `json:"joins,omitempty"`
}
