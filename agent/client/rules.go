package client

import (
	"context"
	"net/url"

	"aurum/agent/wire"
)

// Rules reads one of the site's tables, and lists the dependencies and orders that hold for nearly all its rows.
func (c *Client) Rules(ctx context.Context, table string) (*wire.Rules, error) {
	return call[wire.Rules](ctx, c, "rules", url.Values{"table": {table}}, nil)
}

// KeptRules lists a table's kept rules as they were last checked. It reads no source.
func (c *Client) KeptRules(ctx context.Context, table string) (*wire.Rules, error) {
	return call[wire.Rules](ctx, c, "rules", url.Values{"table": {table}, "kept": {"true"}}, nil)
}

// KeepRule counts a rule, and has each new read of its table check it. It answers as KeptRules does.
func (c *Client) KeepRule(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error) {
	return call[wire.Rules](ctx, c, "rules/keep", nil, rule)
}

// DropRule ends the checks of a kept rule. It answers as KeptRules does.
func (c *Client) DropRule(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error) {
	return call[wire.Rules](ctx, c, "rules/drop", nil, rule)
}
