package member

import (
	"context"

	"aurum/agent/internal/blob"
	"aurum/profile/catalog"
	"aurum/query"
)

// Signed is a column in the version of its table that has a signature.
type Signed struct {
	Column    catalog.ColumnID
	Signature blob.Digest
}

// SharedRequest names two columns of the site that is asked.
type SharedRequest struct{ A, B Signed }

// HashesRequest asks for a page of a column's ascending hashes, after its first Skip.
type HashesRequest struct {
	Of   Signed
	Skip int64
}

// JoinQuestion names a join whose child is at the site that is asked. The rest is what the snapshot says of it.
type JoinQuestion struct {
	Child, Key             Signed
	Contained              float64
	KeyValues, KeyDistinct int64
}

// JoinCounter counts the rows of joins.
type JoinCounter interface {
	// Count returns an answer for each question, which is nil if the site cannot or will not give it.
	Count(ctx context.Context, asker string, questions []JoinQuestion) ([]*query.JoinCount, error)
}
