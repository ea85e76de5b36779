// Package member says what one member may ask of another. A member reaches itself through the same interfaces.
package member

import (
	"context"
	"errors"
	"fmt"

	"aurum/agent/internal/blob"
	"aurum/agent/internal/record"
	"aurum/lshshard"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/gindex"
)

// ErrUnavailable marks a failure that passes by itself, such as a member that is away or an election.
var ErrUnavailable = errors.New("unavailable")

// ErrNoQuorum means that no leader took a write. It is a kind of ErrUnavailable.
var ErrNoQuorum = fmt.Errorf("the log is %w: there is no quorum of voters", ErrUnavailable)

// Step is one round of an epoch. Every worker finishes a step before any starts the next.
type Step uint8

// The steps, in order.
const (
	Load  Step = iota // load the catalog, weigh the joins, and find what has changed
	Score             // compare within the worker's own shards, or else where the change touches its own classes
	Cap               // gather the offered edges, and keep each node's best
	Write             // gather the kept edges, and write partitions
	StepCount
)

func (s Step) String() string {
	return [...]string{"load", "score", "cap", "write", "unknown"}[min(s, StepCount)]
}

// Builder works on epochs. Every call can be repeated.
type Builder interface {
	// Step runs one step. The report is complete after the last.
	Step(ctx context.Context, plan record.Plan, step Step) (record.Report, error)
	// Edges returns what a finished step made for another worker.
	Edges(ctx context.Context, epoch uint64, step Step, worker string) ([]lshshard.Edge, error)
}

// Part names one member's partitions of a snapshot. The checksum tells apart the epochs of one number in two logs.
type Part struct{ Epoch, Checksum uint64 }

// GraphHolder serves the partitions that a member holds.
type GraphHolder interface {
	// Rows returns the links of nodes, where node i lies in partitions[i], or gindex.ErrExpired.
	Rows(ctx context.Context, part Part, partitions []uint32, request gindex.Request) ([][]lshshard.Link, error)
}

// ValueHolder answers from a site's private value index.
type ValueHolder interface {
	// Search finds the columns that hold the hashes, of those that the asking site may know about.
	Search(ctx context.Context, asker string, hashes []uint64) (SearchAnswer, error)
	// Overlaps finds, among those columns, the ones that share the most values with a column or a sample.
	Overlaps(ctx context.Context, asker string, request OverlapRequest) (OverlapAnswer, error)
	// Holdings returns, for each key, those of the hashes that it holds, ascending.
	Holdings(ctx context.Context, asker string, request HoldingsRequest) ([][]uint64, error)
	// Shared counts the distinct values that two of the site's columns both hold.
	Shared(ctx context.Context, asker string, request SharedRequest) (int64, error)
	// Hashes returns a page of a column's full set of hashes, which another site gets only at the level exact.
	Hashes(ctx context.Context, asker string, request HashesRequest) ([]uint64, error)
}

// SearchAnswer holds the columns that hold some values.
type SearchAnswer struct {
	Hits []query.ValueHit
	// Changed names the searched tables that are known to have changed since they were read.
	Changed []string
}

// OverlapRequest names a column of the site that is asked, or else holds the shared sample of another site's.
type OverlapRequest struct {
	Column catalog.ColumnID
	Sample []uint64
	K      int
}

// OverlapAnswer holds the K best columns, best first.
type OverlapAnswer struct {
	Hits []query.OverlapHit
	// Withheld says that the column asked about does not share its signature now.
	Withheld bool
}

// BlobHolder serves signatures, manifests and probe results.
type BlobHolder interface {
	// Blobs returns a leading part of the blobs asked for, with nil for each that it lacks or, being their
	// maker, has withdrawn.
	Blobs(ctx context.Context, maker string, digests []blob.Digest) ([][]byte, error)
	// Patch returns what turns an older blob into one that Blobs would give, or nil if it lacks either.
	Patch(ctx context.Context, maker string, old, digest blob.Digest) ([]byte, error)
}

// Health is how far a member has come.
type Health struct {
	// Applied is the index of the last record that it has both stored and applied, and Serving its snapshot.
	Applied, Serving uint64
	HasLeader        bool
	// Published is true once it has read its sources, and the log has the result.
	Published bool
	// Failure is why it cannot make progress.
	Failure string
	// CannotStore is true while it cannot store or apply the log, and so can write no record.
	CannotStore bool
}

// Member is all that a member offers.
type Member interface {
	Builder
	GraphHolder
	ValueHolder
	JoinCounter
	BlobHolder
	Historian
	Health(ctx context.Context) (Health, error)
}

// Cluster is the members, as one of them sees them now.
type Cluster interface {
	Self() string
	// Alive lists the sites that answer, by name, this one included.
	Alive() []string
	// Member reaches a site. If it is away, calls fail with ErrUnavailable.
	Member(site string) Member
	// State is the log's state, as far as this member has applied it.
	State() *record.State
	// Propose returns once a record is committed, and applied here.
	Propose(ctx context.Context, r record.Record) error
}

// HoldingsRequest looks for the values of a brought file in some of a site's keys.
type HoldingsRequest struct {
	Keys   []catalog.ColumnID
	Hashes []uint64
}
