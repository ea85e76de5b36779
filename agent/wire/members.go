package wire

// Members lists the federation's sites. Its warnings say what puts the federation at risk.
type Members struct {
	Answer
	Results []Member `json:"results"`
}

// Member is one site, with its share of the served snapshot's work.
type Member struct {
	Site    string `json:"site"`
	Address string `json:"address,omitempty"`
	Alive   bool   `json:"alive"`
	Leader  bool   `json:"leader"`
	Voter   bool   `json:"voter"`
	Tables  int    `json:"tables"`

	Shards      int   `json:"shards"`
	Postings    int64 `json:"postings"`
	Comparisons int64 `json:"comparisons"`
	// BuiltOn is the earlier snapshot that it brought up to date, whose work the counts include. Zero is a build from nothing.
	BuiltOn    uint64 `json:"built_on,omitempty"`
	Partitions int    `json:"partitions"`
}

// Removal asks for a site to be retired, with its tables.
type Removal struct {
	Site string `json:"site"`
}
