package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"aurum/agent/auth"
	"aurum/agent/wire"
	"aurum/config"
	"aurum/profile"
	"aurum/profile/catalog"
	"aurum/profile/history"
	"aurum/query/rules"
)

// Rules finds, keeps and checks the rules of a site's tables.
type Rules struct {
	service *Service
	// turn lets one caller read at a time, so that those without the permission sql cannot take every statement's place.
	turn   chan struct{}
	failed sync.Map // history.Name → failedCheck
}

// NewRules returns the rules of a service's site.
func NewRules(service *Service) *Rules {
	return &Rules{service: service, turn: make(chan struct{}, 1)}
}

// ruledTable is a table with the columns whose rules one caller may know, under the catalog's names.
type ruledTable struct {
	rules.Table
	id    catalog.TableID
	own   config.Source
	scope *Scope
	// private gives the columns' names at this site.
	private map[string]string
	// hidden says why the caller may not read its rows, and withheld counts the columns that this costs.
	hidden   error
	withheld int
	readAt   int64
}

func historyName(id catalog.TableID) history.Name {
	return history.Name{Source: id.Source, Table: id.Table}
}

// named finds a table for the caller.
func (r *Rules) named(ctx context.Context, name string) (*ruledTable, error) {
	names, err := r.service.options.Names(ctx)
	if err != nil {
		return nil, err
	}
	id, err := names.Resolve(name)
	if err != nil {
		return nil, err
	}
	scope := r.service.NewScope(auth.From(ctx), names)
	if id.Site != scope.settings.Site {
		return nil, refuse(wire.CodeForbidden, "%s is at the site %s, and only that site can read it for rules: ask %s",
			id, id.Site, cmp.Or(names.Contact(id), "its owner, who has named no contact"))
	}
	if scope.view(id) != nil {
		return nil, refuse(wire.CodeRefused, "%s is a view: ask for the rules of the tables that it reads", id)
	}
	_, hidden := scope.readableSource(id)
	return r.table(scope, id, hidden)
}

// table does not touch the source. One who may not read rows learns nothing of a column that shares only its name.
func (r *Rules) table(scope *Scope, id catalog.TableID, hidden error) (*ruledTable, error) {
	home := r.service.options.Site
	own, found := scope.settings.Source(id.Source)
	if !found || home.Hides(id) {
		return nil, unknownTable(id)
	}
	t := &ruledTable{id: id, own: own, scope: scope, hidden: hidden, private: map[string]string{}, readAt: r.readAt(historyName(id))}
	decisions, err := home.Decisions(id)
	if err != nil {
		return nil, unreadable(id, err)
	}
	stored, err := home.Store.Rows(profile.Source{Name: id.Source}, id.Table)
	if err != nil {
		return nil, unreadable(id, err)
	}
	for _, column := range stored.Columns {
		switch decision, decided := decisions[column.Name]; {
		case !decided || decision.Level == config.ShareNone:
		case decision.Level == config.ShareSchema && hidden != nil:
			t.withheld++
		default:
			t.private[decision.SharedAs], column.Name = column.Name, decision.SharedAs
			t.Columns = append(t.Columns, column)
		}
	}
	return t, nil
}

func (r *Rules) readAt(name history.Name) int64 {
	return r.service.options.Site.Store.Storage(name.Source, name.Table).ReadAt.UnixMilli()
}

// reading lets use read the table as a statement would: in the source's hours, and within the limits on SQL.
func (r *Rules) reading(ctx context.Context, t *ruledTable, use func(context.Context) error) error {
	if err := checkHours(t.own); err != nil {
		return err
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	s, limits := r.service, t.scope.limits
	running, leave, err := s.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	granted, giveBack, err := s.options.Budget.ForStatement(running, min(limits.MemoryBytes, rules.MaxMemoryBytes))
	if err != nil {
		return err
	}
	defer giveBack()
	defer t.scope.Close()
	opened, err := t.scope.open(t.own)
	if err != nil {
		return unreadable(t.id, err)
	}
	stored, err := s.options.Site.Store.Rows(opened, t.id.Table)
	if err != nil {
		return unreadable(t.id, err)
	}
	t.MemoryBytes, t.Read = granted, renamed(t.id, t.private, t.scope.whileUnchanged(t.own, fromSource(t.own, t.id, stored)))
	limited, cancel := context.WithTimeout(running, limits.Time)
	defer cancel()
	if err = use(limited); err != nil && running.Err() == nil && limited.Err() != nil {
		return refuse(wire.CodeTimeLimit, "reading %s for its rules took over %v: raise sql.time_limit", t.id, limits.Time)
	}
	return err
}

// shown gives a kept rule under the catalog's names, unless the caller may not know of one of its columns.
func (t *ruledTable) shown(rule catalog.Rule) (catalog.Rule, bool) {
	shown := catalog.Rule{Kind: rule.Kind}
	for _, name := range rule.Columns {
		if at := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return t.private[c.Name] == name }); at >= 0 {
			shown.Columns = append(shown.Columns, t.Columns[at].Name)
		} else if t.scope.service.options.Site.ShowsFormerColumn(t.id, name) {
			shown.Columns = append(shown.Columns, name)
		} else {
			return shown, false
		}
	}
	return shown, true
}

// answer lists the kept rules as they were last checked.
func (r *Rules) answer(t *ruledTable) *wire.Rules {
	answer := &wire.Rules{Answer: wire.Done(), Table: wire.Table(t.id)}
	if answer.Snapshot = t.scope.names.SnapshotNumber(); t.hidden != nil {
		answer.RowsHidden = t.hidden.Error()
	}
	for _, kept := range r.service.options.Site.Journal.Rules(historyName(t.id)) {
		rule, ok := t.shown(kept.Rule)
		if !ok {
			continue
		}
		result := ruleOf(rules.Counted{Rule: rule, RuleCount: kept.Count})
		result.Kept = &wire.KeptRule{Author: kept.Author, Time: time.UnixMilli(kept.Time).UTC()}
		if err := t.Check(rule); err != nil {
			result.Kept.Problem = err.Error()
		} else if kept.ReadAt != t.readAt {
			result.Kept.Problem = "the table's last read has not been checked yet"
		}
		answer.Results = append(answer.Results, result)
	}
	return answer
}

func ruleOf(c rules.Counted) wire.Rule {
	rule := wire.Rule{Kind: string(c.Kind), Columns: c.Columns, Text: c.Rule.String(), Violations: c.Violations, Rows: c.Rows, Sampled: c.Sampled, Header: c.Header}
	for _, example := range c.Examples {
		rule.Examples = append(rule.Examples, wire.BrokenRow(example))
	}
	return rule
}

func ruleIn(result wire.Rule) catalog.Rule {
	return catalog.Rule{Kind: catalog.RuleKind(result.Kind), Columns: result.Columns}
}

// Kept lists a table's kept rules without reading it.
func (r *Rules) Kept(ctx context.Context, name string) (*wire.Rules, error) {
	t, err := r.named(ctx, name)
	if err != nil {
		return nil, err
	}
	return r.answer(t), nil
}

// Find reads a table, counts its kept rules afresh, and adds those that it finds.
func (r *Rules) Find(ctx context.Context, name string) (*wire.Rules, error) {
	t, err := r.named(ctx, name)
	if err != nil {
		return nil, err
	}
	answer := r.answer(t)
	var kept []catalog.Rule
	for _, result := range answer.Results {
		if t.Check(ruleIn(result)) == nil {
			kept = append(kept, ruleIn(result))
		}
	}
	var found rules.Found
	err = r.reading(ctx, t, func(ctx context.Context) (err error) {
		if found, err = rules.Find(ctx, t.Table, kept); err != nil || t.hidden != nil {
			return err
		}
		return rules.Illustrate(ctx, t.Table, found.Rules)
	})
	if err != nil {
		return nil, err
	}
	for _, counted := range found.Rules {
		result := ruleOf(counted)
		if at := slices.IndexFunc(answer.Results, func(kept wire.Rule) bool { return ruleIn(kept).Same(counted.Rule) }); at >= 0 {
			result.Kept = answer.Results[at].Kept
			result.Kept.Problem, answer.Results[at] = "", result
		} else {
			answer.Results = append(answer.Results, result)
		}
	}
	if answer.Truncated, answer.Warnings = found.Truncated, found.Omissions; t.withheld > 0 {
		answer.Warnings = append(answer.Warnings, fmt.Sprintf("columns that share only their names were not looked at, since you may not read their rows: %d", t.withheld))
	}
	r.service.options.Logger.Info("rules", "by", t.scope.reader.Name, "table", t.id, "examples", t.hidden == nil)
	return answer, nil
}

// Keep counts a rule, and stores it with that count.
func (r *Rules) Keep(ctx context.Context, request wire.RuleRequest) (*wire.Rules, error) {
	t, err := r.named(ctx, request.Table)
	if err != nil {
		return nil, err
	}
	journal, rule := r.service.options.Site.Journal, catalog.Rule{Kind: catalog.RuleKind(request.Kind), Columns: request.Columns}
	if journal == nil {
		return nil, refuse(wire.CodeRefused, "this agent keeps no history, and so no rules")
	}
	if err := t.Check(rule); err != nil {
		if t.withheld > 0 {
			err = fmt.Errorf("%w (a column that shares only its name counts only for one who may read its rows)", err)
		}
		return nil, refuse(wire.CodeBadRequest, "cannot keep that rule of %s: %v", t.id, err)
	}
	kept := history.KeptRule{Rule: catalog.Rule{Kind: rule.Kind}, Author: t.scope.reader.Name, Time: time.Now().UnixMilli(), ReadAt: t.readAt}
	for _, name := range rule.Columns {
		kept.Rule.Columns = append(kept.Rule.Columns, t.private[name])
	}
	err = r.reading(ctx, t, func(ctx context.Context) error {
		counted, err := rules.Count(ctx, t.Table, []catalog.Rule{rule})
		if err != nil {
			return err
		}
		kept.Count = counted[0].RuleCount
		return journal.SetRule(historyName(t.id), kept)
	})
	if errors.Is(err, history.ErrTooManyRules) {
		return nil, refuse(wire.CodeRefused, "%v", err)
	} else if err != nil {
		return nil, err
	}
	answer := r.answer(t)
	if !r.service.options.Site.ReportsRule(t.id, kept.Rule) {
		answer.Warnings = append(answer.Warnings, "the rule is checked, but changes will not report it: all sites read those, and the share policy holds back counts of one of its columns")
	}
	return answer, nil
}

// Drop ends a kept rule that the caller can see.
func (r *Rules) Drop(ctx context.Context, request wire.RuleRequest) (*wire.Rules, error) {
	t, err := r.named(ctx, request.Table)
	if err != nil {
		return nil, err
	}
	journal, asked := r.service.options.Site.Journal, catalog.Rule{Kind: catalog.RuleKind(request.Kind), Columns: request.Columns}
	if err := asked.Check(); err != nil {
		return nil, refuse(wire.CodeBadRequest, "%v", err)
	}
	for _, kept := range journal.Rules(historyName(t.id)) {
		if rule, ok := t.shown(kept.Rule); ok && rule.Same(asked) {
			if err := journal.SetRule(historyName(t.id), history.KeptRule{Rule: kept.Rule, Author: t.scope.reader.Name, Time: time.Now().UnixMilli(), Dropped: true}); err != nil {
				return nil, err
			}
			return r.answer(t), nil
		}
	}
	return nil, refuse(wire.CodeName, "%s has no kept rule %q", t.id, asked.String())
}
