package api

import (
	"context"

	"aurum/agent/internal/feed"
	"aurum/agent/wire"
	"aurum/profile/catalog"
	"aurum/query"
	"aurum/query/joinsql"
	"aurum/query/knowledge"
	"aurum/query/sql"
)

// Backend is what the API needs from an agent, by job. A *wire.Error is a refusal, and reaches the caller as it is.
// The context carries the caller: see auth.From.
type Backend struct {
	Snapshots  Snapshots
	Knowledge  Knowledge
	Cluster    Cluster
	Sources    Sources
	Disclosure Disclosure
	Rows       Rows
	Views      Views
	Backups    Backups
	Rules      Rules
}

// Snapshots lends out the snapshot that is being served.
type Snapshots interface {
	// Read runs use on it, and once more on a newer one if it expires meanwhile.
	// It returns ErrNoSnapshot until the first one is built.
	Read(ctx context.Context, use func(Snapshot) error) error
}

// Knowledge is what people have written in the federation's log.
type Knowledge interface {
	// Write enters the caller's entry in the log, and returns it with its id, author and time, once this member has applied it.
	Write(ctx context.Context, entry knowledge.Entry) (knowledge.Entry, error)
	// WriteAll is Write for many entries that need no check against the log. After a failure some may have been entered.
	WriteAll(ctx context.Context, entries []knowledge.Entry) error
	// Knowledge returns what the log says now.
	Knowledge() knowledge.Base
	// CatchUp returns once this member has applied every write that any member acknowledged before the call.
	CatchUp(ctx context.Context) error
}

// Cluster is the federation's membership. Status and Members answer at once.
type Cluster interface {
	// Status takes how many members must be alive for the agent to count as ready.
	Status(ctx context.Context, members int) wire.Status
	Members(ctx context.Context) wire.Members
	ApproveMember(ctx context.Context, approval wire.Approval) (wire.Approved, error)
	RemoveMember(ctx context.Context, site string) error
	// Recover makes this member the only voter.
	Recover(ctx context.Context) error
}

// Sources follows change in the tables.
type Sources interface {
	// Refresh checks this site's sources, and returns once this member serves a snapshot of them.
	Refresh(ctx context.Context, request wire.RefreshRequest) (wire.Refreshed, error)
	// History asks a table's site how it has changed, newest first.
	History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error)
	// Changes asks one site or, if that is empty, all.
	Changes(ctx context.Context, site string, query catalog.ChangeQuery) feed.Feed
}

// Disclosure lists what this site shares, or would share.
type Disclosure interface {
	Disclosure(ctx context.Context) (wire.Disclosure, error)
	DisclosedColumns(ctx context.Context, offset, limit int) (wire.DisclosedColumns, error)
}

// Rows runs statements over this site's sources, and keeps the cached copies.
type Rows interface {
	SQL(ctx context.Context, request wire.SQLRequest, sink sql.Sink) (wire.SQLEnd, error)
	// Join streams the rows of a route, from the engine that is nearest to them. RunJoin counts them, and gives the first.
	Join(ctx context.Context, join joinsql.Join, sink sql.Sink) (wire.SQLEnd, error)
	RunJoin(ctx context.Context, join joinsql.Join) (run *wire.JoinRun, warnings []string, err error)
	Cache(ctx context.Context) (wire.Cache, error)
	AddToCache(ctx context.Context, request wire.CacheRequest) (wire.Cache, error)
	DropFromCache(ctx context.Context, request wire.CacheDrop) error
}

// Views keeps the saved statements. A change returns once this member serves a snapshot with it.
type Views interface {
	// Views returns the view with a name, or every site's views if it is empty.
	Views(ctx context.Context, name string) (*wire.Views, error)
	CreateView(ctx context.Context, request wire.ViewRequest) (*wire.Views, error)
	DropView(ctx context.Context, request wire.ViewDrop) error
}

// Backups saves and restores all that cannot be rebuilt.
type Backups interface {
	Backup(ctx context.Context) (*wire.Backup, error)
	Restore(ctx context.Context, request wire.Restoration) (*wire.Restored, error)
}

// Snapshot is one committed snapshot, with what the agent knows of its tables now.
type Snapshot interface {
	Engine() *query.Engine
	// Site is the one that answers.
	Site() string
	// Vocabulary is the glossary and the functions of the configuration in use.
	Vocabulary() query.Vocabulary
	// Stale reports whether the table's last read failed, or its site is offline.
	Stale(catalog.TableID) bool
	// WhyStale gives the cause, or nothing if it is not. Doubts says what else is unsure about how it was read.
	WhyStale(catalog.TableID) string
	Doubts(catalog.TableID) []string
	Contact(catalog.TableID) string
	// Place says how another engine reaches a table.
	Place(catalog.TableID) joinsql.Place
	Problems() []catalog.Problem
	// OtherFiles lists this site's files that are of no kind that can be read.
	OtherFiles() []catalog.TableID
	// Gaps says what every answer lacks: sites that are not in this snapshot, or the latest changes.
	Gaps() []query.Gap
	// Describe returns a table's signature, in full if it is this site's own.
	Describe(table uint32, audience Audience) (Profile, error)
	// With runs use on the snapshot that has the tables of a caller's file too. The file is deleted afterwards.
	With(ctx context.Context, file wire.Upload, use func(Snapshot, []*catalog.Table) error) error
	// Verify counts exactly, for one table or, if it is empty, for all. The result may hold this site's rows.
	Verify(ctx context.Context, table string) (*query.Verification, error)
}
