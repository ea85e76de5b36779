package wire

// MaxFileBytes limits a file that is brought to a question.
const MaxFileBytes = 64 << 20

// Upload is a file of the caller's own. The ending of its name says how it is read. The agent does not keep it.
type Upload struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Brought says what the sites have for each table of a file.
type Brought struct {
	Answer
	Results []BroughtTable `json:"results"`
}

// BroughtTable is one table of a file. Each list has the best first.
type BroughtTable struct {
	Table
	Rows    int64    `json:"rows"`
	Columns []string `json:"columns"`
	// Joins has the way to each table that joins it directly, with its SQL.
	Joins []Path `json:"joins"`
	// Shares, if no key joins it, lists the columns that hold some of its values.
	Shares []ScoredColumn `json:"shares"`
	// Completes lists the tables that add columns to its rows, and Similar those that hold the same kind of rows.
	Completes []ScoredTable `json:"completes"`
	Similar   []ScoredTable `json:"similar"`
}
