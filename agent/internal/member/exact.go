package member

import (
	"aurum/agent/internal/blob"
	"aurum/profile/catalog"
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
