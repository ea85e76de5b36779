package wire

// Overview counts what the catalog holds.
type Overview struct {
	Answer
	Counts
	// Problems counts the tables that could not be read, or were read with a doubt.
	Problems int          `json:"problems"`
	Results  []SiteCounts `json:"results"`
}

// Counts is the size of a part of the catalog.
type Counts struct {
	Sources     int   `json:"sources"`
	Tables      int   `json:"tables"`
	Columns     int   `json:"columns"`
	Rows        int64 `json:"rows"`
	StaleTables int   `json:"stale_tables"`
}

// SiteCounts is one site, with its 200 largest sources.
type SiteCounts struct {
	Site string `json:"site"`
	Counts
	Largest []SourceCount `json:"largest"`
}

// SourceCount is the number of tables in one source.
type SourceCount struct {
	Source string `json:"source"`
	Tables int    `json:"tables"`
}

// Listing is one page of tables. It is truncated if more follow.
type Listing struct {
	Answer
	Total int `json:"total"`
	// Trail lists the topic that was asked for, after the one that it is within.
	Trail   []ListedTopic `json:"trail,omitempty"`
	Results []ListedTable `json:"results"`
}

// ListedTable is a table in brief: its size does not grow with the table's width.
type ListedTable struct {
	Table
	Standing
	Rows         int64 `json:"rows"`
	RowsWithheld bool  `json:"rows_withheld,omitempty"`
	ColumnCount  int   `json:"column_count"`
	// FirstColumns are the names of the first 6 columns.
	FirstColumns []string `json:"first_columns"`
	// About is the start of the table's note, or else of its comment.
	About string `json:"about,omitempty"`
	// Tags and Owners are its own, and those of its columns, schema and source: up to 8 of each.
	Tags   []string `json:"tags,omitempty"`
	Owners []string `json:"owners,omitempty"`
	// Workbook is the name to show for a workbook's only sheet.
	Workbook string `json:"workbook,omitempty"`
}

// TopicListing is one page of topics. It is truncated if more follow.
type TopicListing struct {
	Answer
	Total int `json:"total"`
	// Trail lists the topic that was asked for, after the one that it is within.
	Trail   []ListedTopic `json:"trail,omitempty"`
	Results []ListedTopic `json:"results"`
}

// ListedTopic is a topic without its tables.
type ListedTopic struct {
	// Topic names it in a request: by a table at its heart, so it survives changes to the others.
	// A request may also give its label, after its parent's and a slash.
	Topic     string `json:"topic"`
	Label     string `json:"label"`
	Tables    int    `json:"tables"`
	Subtopics int    `json:"subtopics"`
}
