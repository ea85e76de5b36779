package wire

// Members lists the federation's sites. Its warnings say what puts the federation at risk.
type Members struct {
	Answer
	Results []Member `json:"results"`
	// Waiting lists the sites that wait for approval.
	Waiting []Applicant `json:"waiting"`
}

// Member is one site, with its share of the served snapshot's work.
type Member struct {
	Site    string `json:"site"`
	Address string `json:"address,omitempty"`
	Alive   bool   `json:"alive"`
	Leader  bool   `json:"leader"`
	Voter   bool   `json:"voter"`
	Tables  int    `json:"tables"`
	// Key is the fingerprint of the site's own key, and ApprovedAt the site whose admin approved it, if one had to.
	Key        string `json:"key,omitempty"`
	ApprovedAt string `json:"approved_at,omitempty"`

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

// Applicant is an agent that holds the secret, and waits for its key to be approved.
type Applicant struct {
	Site    string `json:"site"`
	Key     string `json:"key"`
	Address string `json:"address"`
	// Replaces is true if a member has that name, and would lose its place to this key.
	Replaces bool `json:"replaces"`
}

// Approval asks for a waiting site to be let in. With a key, only the holder of that key is.
type Approval struct {
	Site string `json:"site"`
	Key  string `json:"key,omitempty"`
}

// Approved names the site and the key that were approved.
type Approved struct {
	Answer
	Results []Applicant `json:"results"`
}
