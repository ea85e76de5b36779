package query

import (
	"aurum/query/internal/drs"
	"aurum/query/internal/joins"
	"aurum/query/internal/naming"
	"aurum/query/internal/related"
	"aurum/query/internal/search"
	"aurum/query/internal/snapshot"
	"aurum/query/internal/topic"
)

// What an agent gives an engine.
type (
	Snapshot   = snapshot.Snapshot
	Gap        = snapshot.Gap
	ValueHit   = snapshot.ValueHit
	OverlapHit = snapshot.OverlapHit
)

// The questions and their answers. Each is described in the package that works it out.
type (
	NameError = naming.NameError
	Ranking   = drs.Ranking

	SearchRequest = search.Request
	MatchKind     = search.MatchKind
	FoundTable    = search.FoundTable
	Topic         = topic.Topic

	Hop         = joins.Hop
	Class       = joins.Class
	Scope       = joins.Scope
	EdgeFilter  = joins.Filter
	PathRequest = joins.PathRequest
)

// The limits that callers check.
const (
	MaxRelated  = related.MaxResults
	MaxDoubtful = joins.MaxDoubtful
)

// MatchKinds lists the parts of a table that a search looks in.
func MatchKinds() []MatchKind { return search.MatchKinds }
