package wire

// AccessAsk asks the owners of some tables for access. Each owning site gets a request of its own.
type AccessAsk struct {
	// Tables names two or more, as for a join. The columns by which a route joins them are asked for.
	Tables []string `json:"tables,omitempty"`
	// Route counts from 1, the best, which is the default. Hops is as for a join.
	Route int `json:"route,omitempty"`
	Hops  int `json:"hops,omitempty"`
	// Needs names further columns, or whole tables.
	Needs  []string `json:"needs,omitempty"`
	Reason string   `json:"reason,omitempty"`
	// DryRun only says what would be asked of whom, and needs no reason.
	DryRun bool `json:"dry_run,omitempty"`
}

// AccessReply answers a request. It changes no permission.
type AccessReply struct {
	ID string `json:"id"`
	// State is approved or declined.
	State string `json:"state"`
	Text  string `json:"text,omitempty"`
}

// The states of an AccessRequest.
const (
	AccessOpen     = "open"
	AccessApproved = "approved"
	AccessDeclined = "declined"
)

// AccessRequest is what one person asks of one site.
type AccessRequest struct {
	// ID and Asked are missing in a dry run.
	ID    string `json:"id,omitempty"`
	Asked *Act   `json:"asked,omitempty"`
	// Owner is the site that is asked. Needs are its columns and whole tables, and Contacts those of their sources.
	Owner    string   `json:"owner"`
	Needs    []Place  `json:"needs"`
	Contacts []string `json:"contacts,omitempty"`
	Reason   string   `json:"reason"`
	// State is open, approved or declined. Answered and Answer are those of the owner's latest answer.
	State    string `json:"state"`
	Answered *Act   `json:"answered,omitempty"`
	Answer   string `json:"answer,omitempty"`
	// MayAnswer says that the caller is a curator of the owner. Next tells such a one how to grant the rows.
	MayAnswer bool   `json:"may_answer,omitempty"`
	Next      string `json:"next,omitempty"`
}

// AccessRequests is one page of the requests that the caller made or may answer: the open ones, oldest first, and then the
// others, latest answer first. The answer to a write holds those that it made or changed.
type AccessRequests struct {
	Answer
	Part[AccessRequest]
}
