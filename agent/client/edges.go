package client

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// EdgeFilter chooses the edges to list. The zero value lists all but the weak guesses at foreign keys.
type EdgeFilter struct {
	Kinds []string // such as "pkfk"; none: every kind
	Min   *float64 // the least weight
	// Classes lists each class of equal columns once, in place of its pairs.
	Classes bool
	// Scope narrows the list. With Classes, an edge between classes counts as one between their first columns.
	Scope Scope
	// Labels asks for the words, figures and short names to show.
	Labels bool
}

// EdgeItem is one result of Edges: an edge or, only if the filter asks for classes, a class.
type EdgeItem struct {
	wire.Edge
	wire.StreamLabels
	// Columns are the members of a class. Its only other field is Kind.
	Columns []wire.Column `json:"columns"`
}

// Joins lists a page of the keys that join a table, with or without the guesses.
func (c *Client) Joins(ctx context.Context, table string, guesses bool, page Page) (*wire.Joins, error) {
	return call[wire.Joins](ctx, c, "joins", page.addTo(url.Values{"table": {table}, "guesses": {strconv.FormatBool(guesses)}}), nil)
}

// Join gives the ways that a person would join some tables, best first.
func (c *Client) Join(ctx context.Context, request wire.RouteRequest) (*wire.Routes, error) {
	return call[wire.Routes](ctx, c, "join", nil, request)
}

// Edges calls visit with each edge as it arrives, and stops at visit's first error.
// After any error, the edges seen so far are only a part of the answer.
func (c *Client) Edges(ctx context.Context, filter EdgeFilter, visit func(EdgeItem) error) (*wire.Answer, error) {
	decoder := newEdgeDecoder()
	return c.streamEdges(ctx, filter, func(line []byte, first, last bool) error {
		if first || last {
			return nil
		}
		item, err := decoder.decode(bytes.TrimSuffix(line, []byte(",")))
		if err != nil {
			return c.unreadable(err)
		}
		return visit(item)
	})
}

// CopyEdges writes the API's JSON object as it arrives, which is faster than decoding it. Give it a buffered writer.
func (c *Client) CopyEdges(ctx context.Context, filter EdgeFilter, to io.Writer) (*wire.Answer, error) {
	return c.streamEdges(ctx, filter, copyLines(to))
}

func (c *Client) streamEdges(ctx context.Context, filter EdgeFilter, visit lineVisitor) (*wire.Answer, error) {
	parameters := filter.Scope.addTo(url.Values{"kind": filter.Kinds, "classes": {strconv.FormatBool(filter.Classes)}, "min": weight(filter.Min)})
	parameters.Set("labels", strconv.FormatBool(filter.Labels))
	response, err := c.open(ctx, "edges", parameters, nil)
	if err != nil {
		return nil, err
	}
	var end wire.StreamEnd
	if err := c.readStream(response, opensResults, visit, &end); err != nil {
		return nil, err
	}
	if end.Error != nil {
		return nil, end.Error
	}
	return &end.Answer, nil
}

func opensResults(line []byte) error {
	if string(line) != wire.StreamOpening {
		return errors.New("it is not a stream of results")
	}
	return nil
}
