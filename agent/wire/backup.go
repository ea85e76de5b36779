package wire

// The header with which a request waits until the agent has applied every write that was acknowledged before it.
const (
	ReadHeader = "Aurum-Read"
	ReadLatest = "latest"
)

// Backup is all that an agent cannot rebuild.
type Backup struct {
	Answer
	Entries  int      `json:"entries"`
	Sections []string `json:"sections"`
	File     []byte   `json:"file,omitempty"`
}

// Restoration asks to restore a backup's file.
type Restoration struct {
	File []byte `json:"file"`
	// Skip names sections to leave out.
	Skip []string `json:"skip,omitempty"`
}

// Restored says what became of a backup's entries, and which of its sections were restored.
type Restored struct {
	Answer
	Added    int      `json:"added"`
	Present  int      `json:"present"`
	Refused  int      `json:"refused"`
	Sections []string `json:"sections"`
}
