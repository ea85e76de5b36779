package wire

// DictionaryRow describes a table or a column. With Site and Source it may also describe that source, or a schema.
type DictionaryRow struct {
	// Site and Source together say where the table is. Source alone only decides between tables of one name.
	Site   string `json:"site,omitempty"`
	Source string `json:"source,omitempty"`
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`

	Description string `json:"description,omitempty"`
	Owner       string `json:"owner,omitempty"`
	// Tags have commas or semicolons between them.
	Tags     string            `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Version comes from an export. With it an empty part removes that part of the note; without it, it changes nothing.
	Version string `json:"version,omitempty"`
	// Type and Comment are the source's own. An import ignores them.
	Type    string `json:"type,omitempty"`
	Comment string `json:"comment,omitempty"`
}

// Dictionary has a row for each table and column.
type Dictionary struct {
	Answer
	Results []DictionaryRow `json:"results"`
}

// The kinds of import.
const (
	ImportDictionary  = "dictionary"
	ImportDBT         = "dbt"
	ImportOpenLineage = "openlineage"
)

// Import brings in what another tool knows.
type Import struct {
	Kind string `json:"kind"`
	// Rows are for a dictionary. File is a dbt manifest, or OpenLineage events.
	Rows []DictionaryRow `json:"rows,omitempty"`
	File []byte          `json:"file,omitempty"`
	// Source, if given, holds all the tables that are named.
	Source string `json:"source,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Imported lists what an import wrote or, in a dry run, would write.
type Imported struct {
	Answer
	DryRun  bool      `json:"dry_run"`
	Results []Written `json:"results"`
	// Unchanged counts what was known already.
	Unchanged int     `json:"unchanged"`
	Unfit     []Unfit `json:"unfit"`
}

// Written is one note, join or lineage of an import.
type Written struct {
	Place
	// Kind is note, join, proposal or lineage.
	Kind string `json:"kind"`
	// Awaits lists the owning sites that must accept a proposal, of a note or a join.
	Awaits []string `json:"awaits,omitempty"`
	// To is the key of a join.
	To *Place `json:"to,omitempty"`
	// Replaces says that an earlier text or owner goes; the note's history keeps it. Removed marks lineage that has ended.
	Replaces bool `json:"replaces,omitempty"`
	Removed  bool `json:"removed,omitempty"`
}

// Unfit is a row, a node or a dataset that was left out.
type Unfit struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}
