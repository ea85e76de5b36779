package client

import (
	"context"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Tables lists every table, and those that could not be read.
func (c *Client) Tables(ctx context.Context) (*wire.Tables, error) {
	return call[wire.Tables](ctx, c, "tables", nil, nil)
}

// Topics lists the tables in labelled groups.
func (c *Client) Topics(ctx context.Context) (*wire.Topics, error) {
	return call[wire.Topics](ctx, c, "topics", nil, nil)
}

// OtherFiles lists the agent's own files that are of no kind that can be read.
func (c *Client) OtherFiles(ctx context.Context) (*wire.Files, error) {
	return call[wire.Files](ctx, c, "other-files", nil, nil)
}

// Problems lists a page of the tables that could not be read, or were read with a doubt.
func (c *Client) Problems(ctx context.Context, page Page) (*wire.Problems, error) {
	return call[wire.Problems](ctx, c, "problems", page.addTo(url.Values{}), nil)
}

// Describe gives a table's column profiles. Any unambiguous ending of its name will do.
func (c *Client) Describe(ctx context.Context, table string) (*wire.Description, error) {
	return call[wire.Description](ctx, c, "describe", url.Values{"table": {table}}, nil)
}

// DescribeForAssistant is Describe for an answer that goes to a model. It has cells only if the table's source allows that.
func (c *Client) DescribeForAssistant(ctx context.Context, table string) (*wire.Description, error) {
	return call[wire.Description](ctx, c, "describe", url.Values{"table": {table}, "assistant": {"true"}}, nil)
}

// Query runs an SRQL program.
func (c *Client) Query(ctx context.Context, query wire.Query) (*wire.Result, error) {
	return call[wire.Result](ctx, c, "query", nil, query)
}

// Bring says what joins a file of your own, completes it or is like it. The agent does not keep the file.
func (c *Client) Bring(ctx context.Context, file wire.Upload) (*wire.Brought, error) {
	return call[wire.Brought](ctx, c, "bring", nil, file)
}

// History lists how a table has changed, newest first. Any unambiguous ending of its name will do.
func (c *Client) History(ctx context.Context, table string) (*wire.History, error) {
	return call[wire.History](ctx, c, "history", url.Values{"table": {table}}, nil)
}

// Changes lists a page of the changes at all sites, newest first. Since is a duration such as 7d, a date, a time, or empty.
func (c *Client) Changes(ctx context.Context, since string, page Page) (*wire.Changes, error) {
	return call[wire.Changes](ctx, c, "changes", page.addTo(url.Values{"since": {since}}), nil)
}

// Whereabouts says what has become of a table or, if column is not empty, of that column.
func (c *Client) Whereabouts(ctx context.Context, table, column string) (*wire.Whereabouts, error) {
	return call[wire.Whereabouts](ctx, c, "whereabouts", url.Values{"table": {table}, "column": {column}}, nil)
}

// Lineage traces a table or a column through the views: wire.Upstream, wire.Downstream or, if direction is empty, both.
func (c *Client) Lineage(ctx context.Context, target, direction string) (*wire.Lineage, error) {
	return call[wire.Lineage](ctx, c, "lineage", url.Values{"target": {target}, "direction": {direction}}, nil)
}

// Impact lists all that is made from a table or a column, or reads it.
func (c *Client) Impact(ctx context.Context, target string) (*wire.Impact, error) {
	return call[wire.Impact](ctx, c, "impact", url.Values{"target": {target}}, nil)
}

// Page is a part of a list. The zero value is the start, at the agent's default length.
type Page struct{ Offset, Limit int }

func (p Page) addTo(parameters url.Values) url.Values {
	parameters["offset"], parameters["limit"] = []string{strconv.Itoa(p.Offset)}, []string{strconv.Itoa(p.Limit)}
	return parameters
}

// TableFilter chooses tables. An empty field allows any.
type TableFilter struct {
	Site, Source string
	Topic        string // as BrowseTopics gives it
	Name         string // any part of the full name; the closest come first
	Tag, Owner   string
	TableKind    string // original, copy, summary, lookup, family or view
	Family       string // the name of a family, whose members are wanted
	Fold         bool   // gives a family once
}

// Search ranks the tables that answer a question in plain words, and says what matched.
func (c *Client) Search(ctx context.Context, request wire.SearchRequest) (*wire.Search, error) {
	return call[wire.Search](ctx, c, "search", nil, request)
}

// Overview counts the tables by site and source.
func (c *Client) Overview(ctx context.Context) (*wire.Overview, error) {
	return call[wire.Overview](ctx, c, "overview", nil, nil)
}

// Browse lists a page of tables.
func (c *Client) Browse(ctx context.Context, filter TableFilter, page Page) (*wire.Listing, error) {
	parameters := page.addTo(url.Values{
		"site": {filter.Site}, "source": {filter.Source}, "topic": {filter.Topic}, "name": {filter.Name},
		"tag": {filter.Tag}, "owner": {filter.Owner}, "table_kind": {filter.TableKind}, "family": {filter.Family},
	})
	if filter.Fold {
		parameters.Set("fold", "true")
	}
	return call[wire.Listing](ctx, c, "browse", parameters, nil)
}

// BrowseTopics lists a page of the topics within a topic or, if that is empty, at the top.
func (c *Client) BrowseTopics(ctx context.Context, topic string, page Page) (*wire.TopicListing, error) {
	return call[wire.TopicListing](ctx, c, "browse/topics", page.addTo(url.Values{"topic": {topic}}), nil)
}
