package client

import (
	"context"
	"errors"
	"net/url"
	"strconv"

	"aurum/agent/wire"
)

// Scope chooses a part of the graph. The zero value is all of it.
type Scope struct {
	// Tables keeps these tables, and the edges with an end in one of them.
	Tables []string
	// Sources and Sites keep only what lies wholly inside them. A source is SOURCE or SITE/SOURCE.
	Sources, Sites []string
}

func (s Scope) addTo(parameters url.Values) url.Values {
	parameters["table"], parameters["source"], parameters["site"] = s.Tables, s.Sources, s.Sites
	return parameters
}

// weight spells an optional weight as a parameter.
func weight(least *float64) []string {
	if least == nil {
		return nil
	}
	return []string{strconv.FormatFloat(*least, 'f', -1, 64)}
}

// ExportOptions are the settings of Export. The zero value will do.
type ExportOptions struct {
	Scope
	Min     *float64 // the least weight of a join
	Dialect string   // for sql and dbt: postgres or mysql
}

// Export writes tables and their joins as mermaid, dbml, dbt or sql.
func (c *Client) Export(ctx context.Context, format string, options ExportOptions) (*wire.Export, error) {
	parameters := options.addTo(url.Values{"format": {format}, "dialect": {options.Dialect}, "min": weight(options.Min)})
	return call[wire.Export](ctx, c, "export", parameters, nil)
}

// Nodes calls visit with each column of one snapshot, a page at a time, and stops at visit's first error.
func (c *Client) Nodes(ctx context.Context, scope Scope, visit func(wire.Node) error) (*wire.Answer, error) {
	var snapshot uint64
	for offset := 0; ; {
		page, err := call[wire.Nodes](ctx, c, "nodes", scope.addTo(url.Values{"offset": {strconv.Itoa(offset)}}), nil)
		if err != nil {
			return nil, err
		}
		if offset > 0 && page.Snapshot != snapshot {
			return nil, errors.New("the graph changed while its columns were being listed: ask again")
		}
		for _, node := range page.Results {
			if err := visit(node); err != nil {
				return nil, err
			}
		}
		if page.Next <= offset {
			return &page.Answer, nil
		}
		snapshot, offset = page.Snapshot, page.Next
	}
}
