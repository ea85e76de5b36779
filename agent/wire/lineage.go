package wire

// The directions of lineage.
const (
	Upstream   = "upstream"
	Downstream = "downstream"
)

// Lineage lists what a table or a column is made from, and then what it goes into.
type Lineage struct {
	Answer
	Of       Place         `json:"of"`
	Results  []LineageStep `json:"results"`
	LookedAt Coverage      `json:"looked_at"`
}

// LineageStep is one line of a tree, and comes before those that lie beyond it.
type LineageStep struct {
	Direction string `json:"direction"`
	Depth     int    `json:"depth"` // counted from 1
	Place     Place  `json:"place"`
	// Via is one step nearer to where the lineage starts.
	Via Place `json:"via"`
	// Role is values, rows, table, or unknown if it is not known which of a table's columns are read.
	Role string `json:"role"`
	// Kind is what makes Place, as in Affected. It is empty for a table that is made from no other.
	Kind string `json:"kind,omitempty"`
	// Repeated says that what lies beyond Place was listed earlier.
	Repeated bool `json:"repeated,omitempty"`
	// Dormant says that Place is not in the snapshot.
	Dormant bool `json:"dormant,omitempty"`
}

// InheritedNote is the note on a column that a view's column is made from.
type InheritedNote struct {
	From Column `json:"from"`
	Note
}
