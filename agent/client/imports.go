package client

import (
	"context"
	"net/url"

	"aurum/agent/wire"
)

// Import brings in a dictionary, a dbt manifest or OpenLineage events. It needs the role curator, and is safe to repeat.
func (c *Client) Import(ctx context.Context, request wire.Import) (*wire.Imported, error) {
	return write[wire.Imported](ctx, c, "import", request)
}

// Dictionary gives a row for each table and column, to edit and import.
func (c *Client) Dictionary(ctx context.Context, scope Scope) (*wire.Dictionary, error) {
	return call[wire.Dictionary](ctx, c, "dictionary", scope.addTo(url.Values{}), nil)
}
