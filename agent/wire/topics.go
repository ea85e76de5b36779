package wire

// Family is a set of dated or numbered snapshots of one dataset. Its name is unique within its site and source,
// so items that agree in these three can be shown as one.
type Family struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// Topics is the catalog in labelled groups.
type Topics struct {
	Answer
	Results []Topic `json:"results"`
}

// Topic is a group of tables, or a group of such groups.
type Topic struct {
	Label string `json:"label"`
	// Datasets counts the tables here and below, a family as one.
	Datasets int          `json:"datasets"`
	Tables   []TopicTable `json:"tables,omitempty"`
	Topics   []Topic      `json:"topics,omitempty"`
}

// TopicTable is one table of a topic.
type TopicTable struct {
	Table
	Family *Family `json:"family,omitempty"`
}
