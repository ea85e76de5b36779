package member

import (
	"context"

	"aurum/profile/catalog"
)

// Historian tells how a site's own tables have changed.
type Historian interface {
	// History returns the events that the site shares now, newest first.
	History(ctx context.Context, table catalog.TableID) ([]catalog.Event, error)
	// Changes returns those of all its tables.
	Changes(ctx context.Context, query catalog.ChangeQuery) (catalog.Changes, error)
}
