package wire

import "fmt"

// The codes of an Error.
const (
	CodeBadRequest   = "bad_request"
	CodeSRQL         = "srql"
	CodeSQL          = "sql"
	CodeSource       = "source"   // it could not be read
	CodeProvider     = "provider" // the sign-in provider cannot be used
	CodeBusy         = "busy"
	CodeName         = "name"         // unknown or ambiguous
	CodeUnauthorized = "unauthorized" // no token or session, or one that is wrong or has ended
	CodeRefused      = "refused"      // not in the present state
	CodeNoQuorum     = "no_quorum"
	CodeConflict     = "conflict" // the note has changed since the version given
	CodeFailing      = "failing"  // this member cannot store the log
	CodeForbidden    = "forbidden"
	CodeNoRoute      = "no_route"
	CodeMethod       = "method"
	CodeContentType  = "content_type"
	CodeTooLarge     = "too_large"
	CodeNoSnapshot   = "no_snapshot"
	CodeTimeLimit    = "time_limit"
	CodeInternal     = "internal"
)

// Failure is the body of every response whose status is not 200.
type Failure struct {
	Error *Error `json:"error"`
}

// Error is an agent's reason for not answering. Line, Column and Excerpt belong to SRQL errors.
type Error struct {
	Code       string `json:"code"`
	Message    string `json:"message"`
	Line       int    `json:"line,omitempty"`
	Column     int    `json:"column,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
	Excerpt    string `json:"excerpt,omitempty"`
	// InDoubt marks a write that may still take effect. It is safe to repeat.
	InDoubt bool `json:"in_doubt,omitempty"`
}

func (e *Error) Error() string {
	text := e.Message
	if e.Line > 0 {
		text = fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, text)
	}
	if e.Suggestion != "" {
		text += "; " + e.Suggestion
	}
	return text
}
