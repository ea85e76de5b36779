package wire

import "time"

// NoteTarget names what a note is on, as a query would.
type NoteTarget struct {
	// Target is a table, or else a column, or else a source.
	Target string `json:"target"`
	// Source says that Target is a source, even if a table or a column has that name.
	Source bool `json:"source,omitempty"`
	// To makes it the edge between the columns Target and To.
	To string `json:"to,omitempty"`
}

// NoteChange changes the parts of a note that it gives. An empty text, owner or value removes that part.
type NoteChange struct {
	NoteTarget
	Text     *string           `json:"text,omitempty"`
	Owner    *string           `json:"owner,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Untag    []string          `json:"untag,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	// Remove removes the whole note, before any other part of the change.
	Remove bool `json:"remove,omitempty"`
	// Version is that of the note which the change started from, or empty if there was none. With it, the change fails
	// with CodeConflict rather than erase what someone has written since.
	Version *string `json:"version,omitempty"`
}

// Note is what people say of something. Author changed it last, through the agent of Site.
type Note struct {
	Text     string            `json:"text,omitempty"`
	Owner    string            `json:"owner,omitempty"`
	Tags     []string          `json:"tags,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
	Author   string            `json:"author"`
	Site     string            `json:"site"`
	Time     time.Time         `json:"time"`
	Version  string            `json:"version,omitempty"`
}

// NoteRevision is one change of a note: the parts that it set, and those that it removed. An empty value removed its key.
type NoteRevision struct {
	Note
	Removed      bool     `json:"removed,omitempty"`
	RemovedText  bool     `json:"removed_text,omitempty"`
	RemovedOwner bool     `json:"removed_owner,omitempty"`
	Untag        []string `json:"untag,omitempty"`
}

// Place names a source, a table or a column.
type Place struct {
	Site   string `json:"site"`
	Source string `json:"source"`
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`
}

// PlacedNote is a note with what it is on.
type PlacedNote struct {
	// Kind is source, table, column or edge. Only an edge has To.
	Kind string `json:"kind"`
	On   Place  `json:"on"`
	To   *Place `json:"to,omitempty"`
	Note
	// InheritedFrom is what the note was written on: On's family, or a column that On is made from.
	InheritedFrom *Place `json:"inherited_from,omitempty"`
	// Dormant says that On or To is not in the snapshot.
	Dormant bool `json:"dormant,omitempty"`
}

// Notes lists notes. The answer to a change holds the note as it then stands, or nothing if it is gone.
type Notes struct {
	Answer
	Results []PlacedNote `json:"results"`
	// History lists every change of one target's note, newest first, if that was asked for.
	History []NoteRevision `json:"history,omitempty"`
	// Proposal is set if a change waits for the site that curates its target. The note is then as it was.
	Proposal *Decision `json:"proposal,omitempty"`
}
