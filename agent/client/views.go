package client

import (
	"context"
	"net/url"

	"aurum/agent/wire"
)

// Views returns the view with a name. An empty name lists every site's views.
func (c *Client) Views(ctx context.Context, name string) (*wire.Views, error) {
	parameters := url.Values{}
	if name != "" {
		parameters.Set("name", name)
	}
	return call[wire.Views](ctx, c, "views", parameters, nil)
}

// CreateView saves a statement, and returns once the snapshot shows it. It needs the role curator and the permission sql.
func (c *Client) CreateView(ctx context.Context, request wire.ViewRequest) (*wire.Views, error) {
	return call[wire.Views](ctx, c, "views/create", nil, request)
}

// DropView removes a view. It needs the role curator and the permission sql.
func (c *Client) DropView(ctx context.Context, name string) (*wire.Answer, error) {
	return call[wire.Answer](ctx, c, "views/drop", nil, wire.ViewDrop{Name: name})
}
