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
	// Action is link or unlink; in a review it may also be accept, reject or undo.
	Action string    `json:"action"`
	Author string    `json:"author"`
	Site   string    `json:"site"`
	Time   time.Time `json:"time"`
}

// Decision is a proposal or a decision on a join.
type Decision struct {
	ID string `json:"id"`
	Act
	// State is proposed, active, superseded, rejected or undone.
	State string `json:"state"`
	From  Column `json:"from"`
	To    Column `json:"to"`
	Forms
	Also []ColumnPair `json:"also,omitempty"`
	// Spelling says in words what the forms do.
	Spelling string `json:"spelling,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Dormant says that one of its columns is not in the snapshot.
	Dormant bool `json:"dormant,omitempty"`
	// Reviews also lists those who made the same proposal or decision, since equal ones are one.
	Reviews []Act `json:"reviews,omitempty"`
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
