package wire

import "time"

// JoinRequest asks to link or unlink a join. A composite key has several pairs.
type JoinRequest struct {
	Pairs  []JoinNames `json:"pairs"`
	Reason string      `json:"reason,omitempty"`
}

// JoinNames names a column that refers to a key, and the key, as a query would.
type JoinNames struct {
	From string `json:"from"`
	To   string `json:"to"`
	Forms
}

// ReviewRequest names the proposal or decision to accept, reject or undo.
type ReviewRequest struct {
	ID string `json:"id"`
}

// Act is what someone did, through the agent of a site.
type Act struct {
	// Action is link, unlink or note; in a review it may also be accept, reject or undo; of access it is request or answer.
	Action string    `json:"action"`
	Author string    `json:"author"`
	Site   string    `json:"site"`
	Time   time.Time `json:"time"`
}

// Decision is a proposal or a decision on a join or, with the action note, a change of a note that had to wait for an owner.
type Decision struct {
	ID string `json:"id"`
	Act
	// State is proposed, active, superseded, rejected or undone.
	State string `json:"state"`
	// From is, for a note, what it is on: a source has no table, and a table no column. To is then only that of an edge.
	From Column `json:"from"`
	To   Column `json:"to,omitzero"`
	Forms
	Also []ColumnPair `json:"also,omitempty"`
	// Spelling says in words what the forms do.
	Spelling string `json:"spelling,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Dormant says that one of its columns is not in the snapshot.
	Dormant bool `json:"dormant,omitempty"`
	// Reviews also lists those who made the same proposal or decision, since equal ones are one.
	Reviews []Act `json:"reviews,omitempty"`
	// Awaits lists the owning sites that have yet to accept a proposal.
	Awaits []string `json:"awaits,omitempty"`
	// May lists what the caller may do to it: accept, reject or undo.
	May  []string      `json:"may,omitempty"`
	Note *ProposedNote `json:"note,omitempty"`
}

// ProposedNote is a change of a note, as another site's curator wrote it.
type ProposedNote struct {
	// Kind is source, schema, table, column or edge.
	Kind   string       `json:"kind"`
	Change NoteRevision `json:"change"`
	// Present is the note as it stands, if there is one, and Proposed as the change would leave it. Only an open proposal has them.
	Present  *Note `json:"present,omitempty"`
	Proposed *Note `json:"proposed,omitempty"`
}

// Decisions lists decisions, oldest first. The answer to a write holds the one that it made or changed.
type Decisions struct {
	Answer
	Results []Decision `json:"results"`
}

// Proposals lists the open proposals, and the inferred joins that most need a person's eye.
type Proposals struct {
	Decisions
	Doubtful []Hop `json:"doubtful"`
}
