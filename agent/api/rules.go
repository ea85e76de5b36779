package api

import (
	"context"

	"aurum/agent/auth"
	"aurum/agent/wire"
)

// Rules finds the rules of this site's tables, and keeps those that curators choose.
type Rules interface {
	Find(ctx context.Context, table string) (*wire.Rules, error)
	Kept(ctx context.Context, table string) (*wire.Rules, error)
	Keep(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error)
	Drop(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error)
}

func ruleRoutes(rules Rules) []route {
	list := func(ctx context.Context, values params) (*wire.Rules, error) {
		if values.Bool("kept") {
			return rules.Kept(ctx, values.Get("table"))
		}
		return rules.Find(ctx, values.Get("table"))
	}
	keep := func(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error) { return rules.Keep(ctx, rule) }
	drop := func(ctx context.Context, rule wire.RuleRequest) (*wire.Rules, error) { return rules.Drop(ctx, rule) }
	subject := func(rule wire.RuleRequest) string { return rule.Table }
	return []route{
		get("/v1/rules", auth.Reader, "Find the rules that nearly hold in a table of this site; example rows need the permission sql", answers(list),
			tableParam, optional("kept", "boolean", "List only the kept rules, as last checked, without reading the table.")),
		write("/v1/rules/keep", auth.Curator, "Keep a rule, so that each new read of its table checks it", answers(keep), subject),
		write("/v1/rules/drop", auth.Curator, "Drop a kept rule", answers(drop), subject),
	}
}
