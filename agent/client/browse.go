package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Page is a part of a list. The zero value is the start, at the agent's default length.
type Page struct{ Offset, Limit int }

func (p Page) parameters() url.Values {
	return url.Values{"offset": {strconv.Itoa(p.Offset)}, "limit": {strconv.Itoa(p.Limit)}}
}

// TableFilter chooses tables. An empty field allows any.
type TableFilter struct {
	Site, Source string
	Topic        string // as BrowseTopics gives it
	Name         string // any part of the full name; the closest come first
}

// Search finds tables by their names, notes and values, and says what matched.
func (c *Client) Search(ctx context.Context, request wire.SearchRequest) (*wire.Search, error) {
	return call[wire.Search](ctx, c, "search", nil, request)
}

// Overview counts the tables by site and source.
func (c *Client) Overview(ctx context.Context) (*wire.Overview, error) {
	return call[wire.Overview](ctx, c, "overview", nil, nil)
}

// Browse lists a page of tables.
func (c *Client) Browse(ctx context.Context, filter TableFilter, page Page) (*wire.Listing, error) {
	parameters := page.parameters()
	parameters.Set("site", filter.Site)
	parameters.Set("source", filter.Source)
	parameters.Set("topic", filter.Topic)
	parameters.Set("name", filter.Name)
	return call[wire.Listing](ctx, c, "browse", parameters, nil)
}

// BrowseTopics lists a page of the topics within a topic or, if that is empty, at the top.
func (c *Client) BrowseTopics(ctx context.Context, topic string, page Page) (*wire.TopicListing, error) {
	parameters := page.parameters()
	parameters.Set("topic", topic)
	return call[wire.TopicListing](ctx, c, "browse/topics", parameters, nil)
}
