package wire

import "time"

// ViewRequest asks for a statement to be saved as a view.
type ViewRequest struct {
	Name string `json:"name"`
	SQL  string `json:"sql"`
}

// ViewDrop asks for one of this site's views to be dropped.
type ViewDrop struct {
	Name string `json:"name"`
}

// Views lists views.
type Views struct {
	Answer
	Results []View `json:"results"`
}

// The states of a view.
const (
	ViewOK        = "ok"
	ViewBroken    = "broken"
	ViewElsewhere = "elsewhere" // only its own site can tell
)

// View is a virtual dataset.
type View struct {
	Table
	Author string    `json:"author"`
	Time   time.Time `json:"time"`
	State  string    `json:"state"` // ok, broken, or elsewhere for another site's view
	// Reason says why it is broken.
	Reason  string       `json:"reason,omitempty"`
	Columns []ViewColumn `json:"columns"`
	// Conditions filter, join, group or order its rows.
	Conditions []Column `json:"conditions"`
	Uses       []Table  `json:"uses"`
	// SQL is given only by the view's own site, to a caller with the permission sql.
	SQL string `json:"sql,omitempty"`
}

// ViewColumn is a column of a view. Only the view's own site gives its share level.
type ViewColumn struct {
	Name    string   `json:"name"`
	Share   string   `json:"share,omitempty"`
	Origins []Column `json:"origins"`
}
